// All that happens in a session, in the order that it happens. Viewers, the waiting state and a trace get the same events.

import type { JobSample } from "../os/probe/probe.ts";
import type { TtyMode } from "../os/pty/tty-mode.ts";
import type { Status } from "../protocol/results.ts";
import type { Size } from "../terminal/log/history.ts";
import type { Mark, Report } from "../terminal/reports.ts";

/** One look at a session, taken in the order that makes it safe: the job first, and then its output. */
export interface Sample {
  /** When the job was looked at. */
  takenAt: number;
  /** Undefined where the kernel cannot be asked. */
  job?: JobSample;
  /** Only where it matters, as asking costs a run of `stty`. */
  mode?: TtyMode;
  /** The name of the program that has the terminal, where the system tells. */
  foreground?: string;
  /** Input that the terminal has not taken yet. */
  unsentBytes: number;
  /** The look is out of date: bytes moved meanwhile, output is still to be drawn, or a line is half typed. */
  overtaken: boolean;
}

/** `ready`: there is evidence that input is wanted. `quiet`: it only looks so. `watching`: it waits for files to change. */
export type Verdict = "ready" | "quiet" | "watching" | "working";

/** A verdict, and the name of the rule that gave it. */
export interface Ruling {
  verdict: Verdict;
  rule: string;
}

/** A command of a shell that marks its prompts. Times are on the session's clock. */
export interface ShellCommand {
  /** Counts the session's commands from 1. */
  serial: number;
  text: string;
  /** The log line on which its prompt ended. */
  typedOn: number;
  /** The log lines of its output. */
  firstLine: number;
  lastLine: number;
  status: number;
  startedAt: number;
  endedAt: number;
}

export interface ReaderFacts {
  mode: TtyMode | undefined;
  argv: string[];
  readline: boolean;
}

export type Happening =
  /** The next piece of the program's output, just before it is drawn. */
  | { type: "output"; text: string }
  /** The same as a viewer's terminal should get it. */
  | { type: "shown"; text: string }
  | { type: "mark"; mark: Mark }
  | { type: "command"; command: ShellCommand }
  /** The program's own word for its state has changed. The rest says who it may have been. */
  | { type: "report"; report: Report; foreground?: string; pids: number[] }
  /**
   * Text is about to be typed, in one or more writes. `submits`: how many of its Enters end a command; `data`: none is a
   * shell's. `reader`: what the system told of its reader, unless a person typed.
   */
  | { type: "input"; text: string; submits: number; data?: boolean; job?: JobSample; reader?: ReaderFacts }
  /** Bytes go to the kernel: typed ones, or the terminal's `answer` to a query. `raw`: it is known to be in raw mode. */
  | { type: "write"; text: string; raw: boolean; answer?: boolean; job?: JobSample }
  /** The last input's key has ended a question, so its Enter was not sent. */
  | { type: "spared" }
  /** Somebody has typed, for those who may not know what. */
  | { type: "typed"; by: "model" | "person" }
  /** A wait by the client that started the session begins, or has ended. */
  | { type: "wait" }
  | { type: "reply"; matched?: boolean }
  | { type: "signal"; signal: string }
  | ({ type: "resize" } & Size)
  | ({ type: "sample"; sample: Sample } & Ruling)
  /** The program has ended, and all its output is in the log. */
  | { type: "exit"; status: Status };

/** `at`: milliseconds since the session started. */
export type SessionEvent = Happening & { at: number };

export type EventOf<T extends SessionEvent["type"]> = Extract<SessionEvent, { type: T }>;
