// The library's public types. They import nothing, so the published declarations stand alone.

export interface ConnectOptions {
  /** Use the daemon, so that sessions outlive this process and a person can attach. Default: false. */
  daemon?: boolean;
  /** The environment that sessions and settings come from. Default: `process.env`. */
  env?: Record<string, string | undefined>;
}

export interface WaitOptions {
  /** Wait for this output. A string is plain text. The call throws a `WaitError` if it does not come. */
  until?: string | RegExp;
  /** In seconds. Default: 10. */
  timeout?: number;
}

export interface StartOptions extends WaitOptions {
  name?: string;
  cwd?: string;
  cols?: number;
  rows?: number;
  /** Added to the environment. */
  env?: Record<string, string>;
}

/** At most one of `until`, `still` and `exit`. With none, the wait is for the program to want input, or end. */
export interface WaitForOptions extends WaitOptions {
  /** Wait until the screen has not changed for this many seconds. */
  still?: number;
  /** Wait for the program to end. */
  exit?: boolean;
}

export interface LogOptions {
  /** Only what this connection has not been given yet. */
  sinceLast?: boolean;
  from?: number;
  /** The last so many lines; with `from`, a count. */
  lines?: number;
  /** Only lines that match. A string is plain text. */
  grep?: string | RegExp;
  /** The program's own bytes, escapes and all. */
  ansi?: boolean;
}

export interface Status {
  state: "ready" | "quiet" | "matched" | "running" | "exit" | "killed" | "stopped";
  /** For `exit`; for `killed`, 128 plus the signal's number. */
  exitCode?: number;
  signal?: string;
  /** The status of a shell's last command, if it failed. */
  commandStatus?: number;
  /** Other commands that have failed since the last call, oldest first. */
  earlierFailures?: { status: number; command: string }[];
  /** A shell ran a command, and cannot say whether it failed. */
  noStatus?: boolean;
  /** The shell wants the rest of a quote, a here-document or a block. */
  unfinishedCommand?: boolean;
  /** The shell's command has not ended, and this program is reading with no prompt. */
  inProgram?: string;
  /** With `quiet`: the program waits for files to change. */
  watching?: boolean;
  ports?: number[];
  hiddenInput?: boolean;
  /** Children that outlived the program. */
  stillRunning?: number;
  personTyped?: boolean;
}

export interface Step extends Status {
  /** What is new, uncut: log text, or the screen of a program that paints it. */
  output: string;
}

export interface Log extends Step {
  /** With `grep`. */
  matches: { line: number; text: string }[];
  /** Lines that were asked for but are no longer kept. */
  goneLines: number;
}

export interface Screen extends Status {
  /** The rows, without trailing blank ones. */
  text: string;
  rows: string[];
  cols: number;
  /** Counted from 1. */
  cursor: { row: number; col: number; visible: boolean };
  /** What stands out, as a menu's selection does. */
  highlights: { row: number; text: string }[];
}

export interface Stopped extends Status {
  /** Processes that would not end, and shared servers that were left alone. */
  survivors: { pid: number; name: string }[];
  spared: { pid: number; name: string }[];
}

export interface SessionSummary extends Status {
  id: string;
  pid: number;
  command: string;
  cwd: string;
  cols: number;
  rows: number;
}

export interface Session {
  readonly id: string;
  readonly pid: number;
  /** What `start` returned; for a session from `get`, only its state. */
  readonly started: Step;
  /** Types text exactly as given; `\n` and `\r` are Enter. Waits, and returns what is new. */
  type(text: string, options?: WaitOptions): Promise<Step>;
  /** Presses keys such as `"Down*2 Enter"`. Waits, and returns what is new. */
  keys(keys: string | string[], options?: WaitOptions): Promise<Step>;
  /** Throws a `WaitError` if what it waits for does not come. */
  wait(options?: WaitForOptions): Promise<Status>;
  screen(): Promise<Screen>;
  log(options?: LogOptions): Promise<Log>;
  resize(cols: number, rows: number): Promise<Status>;
  signal(name: string): Promise<Step>;
  /** Ends the program and all its processes. Its log stays readable. */
  stop(): Promise<Stopped>;
}

export interface Terminals {
  /** A string runs in the shell; an array is a program and its arguments; nothing starts an interactive shell. */
  start(command?: string | string[], options?: StartOptions): Promise<Session>;
  get(id: string): Promise<Session>;
  list(): Promise<SessionSummary[]>;
  /** As a session's `wait`, for the first of several that gets there. A timeout's `WaitError` shows the first one given. */
  waitAny(sessions: Session[], options?: WaitForOptions): Promise<Status & { session: Session }>;
  /** Ends in-process sessions, and leaves the daemon's running. */
  close(): Promise<void>;
}
