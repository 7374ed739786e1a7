// What a system can tell about a terminal's foreground job. Linux fills this in; another system could too.

/** A thread that is blocked waiting for the terminal. */
export interface Listener {
  pid: number;
  /** `read`: on the terminal alone. `poll`: among a few descriptors. `event loop`: it listens even while it works. */
  on: "read" | "poll" | "event loop";
  /** It wakes by itself after this long. */
  timeoutMs?: number;
  /** It is its process's main thread; a helper thread can sit in `read` while the program works. */
  main: boolean;
  /** It is a helper, and the main thread is running, sleeping or waiting for an answer. */
  mainWorks: boolean;
  /** The sockets and other terminals that it also watches, where the real work may be going on. Names are opaque. */
  relays: string[];
}

/** One look at the job. Plain data, as it goes into traces. */
export interface JobSample {
  listener?: Listener;
  /** Some thread of the job is running. */
  busy: boolean;
  /** Apart from the listener, only input or a signal can wake the job. */
  othersIdle: boolean;
  /** Processes of the job that have work in hand. */
  working: number[];
  /** Nobody listens, yet the job may well take input: it naps between reads, or has handed the terminal to a server. */
  indirect: boolean;
  /** A program of the job waits for input on a terminal of its own, as behind `script`. */
  innerListener: boolean;
  /** Processes that wait for files to change. */
  fileWatchers: number[];
  /** One of those also waits on a socket: for clients, or for an answer. */
  watcherHasSocket?: boolean;
  /** Processes that have started several of those, or are known to run scripts, and wait for output with no timer. */
  supervisors?: number[];
  /** Processes that wait for word from the one that started them, and on nothing else but timers, as a forked type checker does. */
  helpers?: number[];
  /** Those of them that are blocked in a plain read of their input, as esbuild's service between two builds. */
  idleHelpers?: number[];
  /** The age of the youngest process that has work in hand, and watches no files. */
  youngestWorkerMs?: number;
  /** The longest that any process's main thread has set itself to sleep. */
  longestTimerMs?: number;
  /** Equal in two samples only if no thread of the job ran in between. */
  activity: number;
  /** For each process of the job, the bytes that it has read so far, from anywhere. */
  bytesRead: Record<number, number>;
}

export interface Probe {
  /** Undefined where the system will not say, as for a program of another user's. */
  sample(): JobSample | undefined;
  /** True only if a sample would be the same as `job` again. It costs far less than one. */
  isStill(job: JobSample): boolean;
  argvOf(pid: number): string[];
  /** Whether it has readline or libedit loaded. */
  usesReadline(pid: number): boolean;
}

/** Only input can wake the job. */
export function waitsOnlyForInput({ listener, othersIdle, busy }: JobSample): boolean {
  return listener?.main === true && listener.relays.length === 0 && othersIdle && !busy;
}

export function pidsOf(job: JobSample | undefined): number[] {
  return Object.keys(job?.bytesRead ?? {}).map(Number);
}
