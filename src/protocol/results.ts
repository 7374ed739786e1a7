// The facts that actions return. `reply/` turns them into text.

export type State = "ready" | "quiet" | "matched" | "running" | "exit" | "killed" | "stopped";

export interface Status {
  state: State;
  exitCode?: number;
  signal?: string;
  /** The status of the shell's last command, if it failed. */
  commandStatus?: number;
  /** Other commands that failed and have not been told, oldest first. */
  earlierFailures?: { status: number; command: string }[];
  /** A shell ran a command, and cannot say whether it failed. */
  noStatus?: boolean;
  /** The shell wants the rest of a quote, a here-document or a block. */
  unfinishedCommand?: boolean;
  /** The shell's command has not ended, and this program is reading with no prompt. */
  inProgram?: string;
  /** With `quiet`: the job is idle, and waits for files to change. */
  watching?: boolean;
  ports?: number[];
  hiddenInput?: boolean;
  noMatch?: boolean;
  /** With `noMatch`: some lines had left the log before they could be searched. */
  unsearched?: boolean;
  /** Children that outlived the program. */
  stillRunning?: number;
  personTyped?: boolean;
  /** Typed bytes that the program has not taken yet. */
  unsentBytes?: number;
}

/** Consecutive log lines. Each line in `text` ends in a newline. */
export interface Run {
  first: number;
  count: number;
  text: string;
}

export interface Span {
  start: number;
  end: number;
}

export interface ScreenRow {
  text: string;
  /** It continues the row above. */
  wrapped: boolean;
  /** What stands out, as indexes into `text`. */
  highlights: Span[];
}

export interface Screen {
  cols: number;
  alternate: boolean;
  rows: ScreenRow[];
  /** Counted from 1. */
  cursor: { row: number; col: number; visible: boolean };
}

export interface Match {
  /** Only in a search of every session. */
  id?: string;
  line: number;
  text: string;
  /** Where the match starts in `text`; absent on a line of context. */
  index?: number;
}

/** The last line that `until` matches by itself. */
export interface AwaitedLine extends Match {
  until: string;
}

export interface ScreenMatch {
  /** The session, where several were searched. */
  id?: string;
  row: number;
  col: number;
  text: string;
}

/** What a terminal knows about unread log lines besides their text. */
export interface LogFacts {
  /** When lines came: those from `line` on, up to the next entry's, came at about `at` milliseconds. */
  arrivals?: { line: number; at: number }[];
  /** The texts of the indented lines that were printed all in green. */
  green?: string[];
  /** The first line that this call's own input caused. Those before it are older unread output. */
  causedFrom?: number;
  /** That input had to wait for an earlier command, whose output the call has waited for too. */
  typedAhead?: boolean;
  /** The last line that an earlier connection was given, where this reader has had none of this log yet. */
  givenTo?: number;
  /** The first line of a watcher's latest run, which is over. Those before it are of runs that the same command made. */
  latestFrom?: number;
  /** What the last line is, if the program goes on: a shell's `prompt`, another's `question`, or the latest of its `work`. */
  endsIn?: "prompt" | "question" | "work";
  /** Of the commands that printed it, the first or the last lists a file or the like. `only`: all do, so their status is no verdict on it. */
  lists?: { first: boolean; last: boolean; only: boolean };
}

/** One part of a reply's body. */
export type Part =
  /** Lines to show whole, or as a digest when they are too many. */
  | ({ kind: "log"; runs: Run[] } & LogFacts)
  /** Lines to show as far as they fit, from their `start` or back from their `end`. */
  | {
      kind: "page";
      runs: Run[];
      keep: "start" | "end";
      column?: number;
      /** Only this many, after a mark. */
      last?: number;
      causedFrom?: number;
    }
  /** `more`: matches that were counted but not collected, on the side opposite `keep`. With `facts` they may be condensed. */
  | { kind: "matches"; matches: Match[]; keep: "start" | "end"; more: number; facts?: LogFacts }
  /** Lines that were asked for but are no longer kept. `odd`: so many from that line on stood out and are, but had no room. */
  | { kind: "gone"; first: number; last: number; id?: string; odd?: { count: number; line: number } }
  | { kind: "raw"; text: string; goneBytes: number; earlierBytes: number; laterBytes: number }
  /** `history`: scrollback rows above the screen, and `older` whether more was asked for than is kept. */
  | { kind: "screen"; screen: Screen; from?: number; last?: number; history?: ScreenRow[]; older?: boolean }
  /** What a reader has not seen of a painted screen: the changes since `before`, or else the rows from `from` on. */
  | { kind: "repaint"; screen: Screen; before?: Screen; from: number; last?: number }
  /** `asRows`: each row once, and without the column, which nobody asked for. */
  | { kind: "screen-matches"; matches: ScreenMatch[]; asRows?: boolean };

export interface SessionInfo extends Status {
  id: string;
  pid: number;
  command: string;
  cwd: string;
  cols: number;
  rows: number;
}

export interface ProcessInfo {
  pid: number;
  name: string;
}

/** What `stop` left alive: processes that would not die, and servers that others share. */
export interface Leftovers {
  survivors: ProcessInfo[];
  spared: ProcessInfo[];
}

export type Result =
  | {
      kind: "session";
      session: SessionInfo;
      parts: Part[];
      /** The status line names the session, or gives its size. */
      show?: "id" | "size";
      leftovers?: Leftovers;
      /** Of `term-size`: the rows of the screen and its scrollback together. */
      keptRows?: number;
      /** Of `wait`: what was asked for did not happen in time. */
      timedOut?: boolean;
      /** Some input has not been typed, as a note says. */
      untyped?: boolean;
      awaited?: AwaitedLine;
      notes?: string[];
    }
  | { kind: "search"; parts: Part[]; sessions: number; found: number; notes?: string[] }
  | {
      kind: "list";
      sessions: SessionInfo[] /** Ended sessions that are kept but not among them. */;
      unlisted: number;
      callerCwd: string;
      notes?: string[];
    }
  | { kind: "stopped"; stopped: number; others: number; leftovers: Leftovers; notes?: string[] };

export function hasEnded({ state }: Status): boolean {
  return state === "exit" || state === "killed" || state === "stopped";
}

export function withNotes<R extends Result>(result: R, notes: string[]): R {
  return notes.length > 0 ? { ...result, notes: [...(result.notes ?? []), ...notes] } : result;
}
