// The entries of a session's timeline, and their wording, which the page and `terseterm history` share.

/** Log lines, both ends included. */
export type LineRange = [first: number, last: number];

interface Moment {
  /** Counted from 1. */
  n: number;
  /** Milliseconds since 1970. */
  at: number;
  /** A call's arguments; or what a person's lines read as on the screen, or their message. Never hidden input. */
  text: string;
}

export interface CallEntry extends Moment {
  /** `script` is the CLI or the library. */
  by: "model" | "script";
  action: string;
  /** Absent while the call runs. */
  ms?: number;
  /** Exactly as the caller got it, but for `cutChars` at its start. */
  reply?: string;
  cutChars?: number;
  refused?: boolean;
  /** The call was cancelled, or its caller had gone. */
  undelivered?: boolean;
  /** The log lines that the reply stood for, and how many of them it held. */
  output?: { first: number; lines: number; shown: number };
}

export interface PersonEntry extends Moment {
  by: "person";
  action:
    | "typed"
    | "used the live page"
    | "interrupted"
    | "stopped it"
    | "held it"
    | "released it"
    | "left, which ended their hold";
}

export type Entry = CallEntry | PersonEntry;

export function counted(amount: number, one: string, many = `${one}s`): string {
  return `${amount.toLocaleString("en")} ${amount === 1 ? one : many}`;
}

export function duration(ms: number, whole = false): string {
  const seconds = Math.floor(ms / 1000);
  if (seconds >= 3600) return `${Math.floor(seconds / 3600)} h ${Math.floor((seconds % 3600) / 60)} min`;
  if (seconds >= 60) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return whole ? `${seconds} s` : ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function headlineOf({ by, action }: Entry): string {
  return by === "person" ? `A person ${action}` : `${by === "model" ? "Model" : "Script"}: ${action}`;
}

/** How long a call took, and how much output its reply stood for. */
export function extentOf({ ms, output, undelivered, cutChars }: CallEntry): string {
  if (ms === undefined) return "waiting…";
  const lines = output && counted(output.lines, "line");
  return [
    duration(ms),
    output && (output.shown < output.lines ? `${output.shown.toLocaleString("en")} of ${lines}` : lines),
    cutChars && `the reply's first ${counted(cutChars, "character")} are not kept`,
    undelivered && "cancelled: no reply arrived",
  ]
    .filter(Boolean)
    .join(" · ");
}
