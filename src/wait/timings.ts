// Every duration that a verdict depends on, in milliseconds, with its reason.
// "Calm" is the time since the last byte in either direction.

export const NEVER = Number.POSITIVE_INFINITY;

/** How long it must have been calm before a picture is taken for a finished one. */
export const CALM = {
  /** An editor has drawn its file, and the one child that it has started is its own, as Neovim's server is. */
  editorStart: 500,
  /** The same for a prompt beside children that are idle. */
  besideHelpers: 500,
  /** A line editor may still be redrawing the prompt that it has just marked. */
  markedPrompt: 2,
  /** A marked prompt whose shell the kernel does not show listening, as where it reads through a helper. */
  unheardMarkedPrompt: 250,
  /** No guess is made sooner, so there is no point in asking for the terminal's mode before. */
  earliestGuess: 10,
  /** The same prompt again: only a pause in the middle of a burst could forge it. */
  knownPrompt: 15,
  /** A line editor has just started, or echo has gone off: the rest of the prompt follows at once. */
  lineEditor: 30,
  /** An event loop may take a few turns to finish what it prints. */
  eventLoop: 50,
  /** The same while one of its threads runs, which may be housekeeping or the work. */
  busyEventLoop: 100,
  /** The same when it has shown no reaction to a key. */
  silentEventLoop: 150,
  /** After the reaction to a key that asks for no work. */
  key: 60,
  /** The same where the reaction comes over a network, perhaps in several packets. */
  relayedKey: 150,
  /** A key that has had no reaction will have none. */
  ignoredKey: 500,
  /** Text that ends like a prompt, in raw mode: programs seldom set that for anything else. */
  rawPrompt: 80,
  /** The same in canonical mode, where it may as well be a label in front of a result. */
  plainPrompt: 300,
  /** A screen that has changed after Enter. Longer than the 80 to 130 ms between a spinner's frames. */
  screen: 200,
  /** The same around an input box, which is emptied some time before anything shows that work has begun. */
  inputBox: 1500,
  /** An input box that has not taken its line, or is said to be busy. A spinner stalls for seconds on a loaded machine. */
  busyInputBox: 8000,
  /** A program with no prompt has answered with whole lines. */
  filter: 1000,
  /** Nothing speaks for an end but the silence. Longer than the silent second or two of an ordinary step. */
  long: 2500,
  /** A label that names work or is padded to a column, and that its result is to follow. An answer that is typed there goes astray. */
  workLabel: 5000,
  /** A whole line that asks, where nobody is seen to read. A compiler's `did you mean x?` does too. */
  lineQuestion: 5000,
  /** Text that has been taken for a prompt before, and was none. Below the usual timeout, in case that it is one now. */
  falsePrompt: 8000,
  /** A debugger's program has not come to a stop, and may be a server that never does. Below the usual timeout. */
  debuggee: 8000,
  /** A progress gauge that has stopped moving may be a program's way to show a level. */
  gauge: 8000,
  /** A frame that was begun (mode 2026) and never ended is given up on. */
  openFrame: 8000,
  /** The picture follows a program's report, and a dialog may come a few frames after the rest. */
  afterReport: 300,
  /** Silent work that ends with nothing to show is often followed by more. */
  afterWork: 500,
  /** Longer than watchers hold a change back to see whether more follow (tsc: 250), so a second run is not missed. */
  watcher: 500,
  /** A watcher that is idle, but with a timer that may be its work or without its usual closing line. */
  doubtfulWatcher: 5000,
} as const;

/** How long after the input something is still taken for its effect. */
export const SINCE_INPUT = {
  /** Work that a mere key set off, such as a preview, is in the background after this. */
  keyWork: 500,
  /** A screen that keeps moving this long after a mere key is an animation. */
  animation: 1000,
  /** A short timer that keeps coming back beside a prompt or a screen is a clock. */
  timer: 2500,
  /** A child or a request that is idle beside a prompt or a screen is in the background. */
  idleWork: 5000,
  /** Either of those, on a screen that says `Loading…`. */
  declaredWork: 10_000,
  /** A program that reports its state says `working` within this, if the input gave it any. */
  report: 1500,
  /** A shell has acted on an Enter within this, even on a loaded machine. One that only picks a completion begins no new line. */
  enter: 2500,
  /** A splash screen is given up on. A first start may install things behind it. */
  splash: 30_000,
  /** A program gets this long to show what a signal did to it. */
  signal: 100,
} as const;

/** What the timeout of a program's own wait says about it. */
export const TIMER = {
  /** vim's wait for the rest of a key sequence. A plain wait with a longer timeout is an idle one. */
  keySequence: 1000,
  /** Loops that draw a spinner wake at least this often. */
  frame: 250,
  /** Behind a known prompt, only a timer this short may be the work; a longer one is the runtime's housekeeping. */
  atKnownPrompt: 100,
  /** A timer too long to wait for may still be the work. V8's own, which comes after any burst of it, is 8 s. */
  housekeeping: 6000,
  /** A loop that polls files sleeps no longer. */
  filePoll: 1000,
} as const;

/** Added to a program's own timeout, for it to wake and draw. */
export const MARGIN = { wake: 30, unseenWake: 200 } as const;

/** By then a program has let a lone Escape go, though nothing may show it. */
export const ESCAPE_HELD_MS = TIMER.keySequence + MARGIN.unseenWake;

/** How long input may stay unread before a program that is seen waiting is believed. */
export const UNREAD = {
  /** Ample for the kernel's hand-over once the program has been seen to stir. */
  stirred: 20,
  /** An unfinished line stays in the kernel, and wakes nobody. */
  unfinishedLine: 50,
  /** Input that ought to be read. This is long even for a badly overloaded machine. */
  ignored: 1000,
} as const;

export const TICKS = {
  /** Digits that have been all the change for this long are a clock. */
  clock: 1500,
  /** Reading the screen costs more than a tick does, so it is not done for each. */
  check: 100,
  /** Output after this much silence begins a new picture, so the last is complete. */
  betweenPictures: 10,
} as const;

/** What keeps a wait going past its default time. */
export const HEADWAY = {
  /** A compiler beside other work runs at least this share of the time, and a server or a log's ticker far less. */
  load: 0.5,
  /** The load is that of about this long, so that a pause between two steps of a build ends nothing. */
  memoryMs: 2000,
  /** A counter may be this much behind its pace, and a summary follows its end. */
  lateMs: 2500,
} as const;

/** An idle program that goes on drawing, as a blinking cursor does, is believed this long after its report. */
export const AFTER_REPORT_MS = 1500;

/** An edit made just before a call has set its run off within this. */
export const EDIT_MS = 700;

/** An edit that a file's time shows gets this long to set a run off. The slowest common poll, esbuild's, takes 2 s. */
export const LATE_RUN_MS = 2500;

/** A run that says nothing for this long leaves room for another edit. Longer than a runtime's start on a loaded machine. */
export const SILENT_RUN_MS = 800;

/** A file's time is that of the kernel's last tick, and an edit can follow a reply at once. */
export const FILE_CLOCK_MS = 30;

/** A run may clear the screen this long before its first words. */
export const OPENING_MS = 100;

/** How long a wait goes on after `until` has matched. A screen may be only half drawn at the match. */
export const AFTER_MATCH = { log: { calmMs: 25, mostMs: 150 }, screen: { calmMs: 150, mostMs: 1000 } } as const;

export const SERVER = {
  /** How long a server must be idle. */
  newPortMs: 300,
  /** The words after a port has opened get this long, as a server that logs steadily is never idle again. */
  bannerMs: 1000,
  /** A port that the caller knows of may just be a test suite between tests. */
  knownPortMs: 1000,
  /** A reloader keeps the port while its new server starts. A process that has said nothing for this long is none. */
  restartMs: 5000,
  /** A program that has outlived a signal by this long has dealt with it, or is slow to end. */
  shutdownMs: 5000,
  /** The kernel gives a process's age in hundredths of a second. */
  ageErrorMs: 20,
  /** Listing a job's sockets costs too much for every sample. */
  checkMs: 500,
  /** Two samples in a row are no further apart. */
  twiceMs: 100,
} as const;
