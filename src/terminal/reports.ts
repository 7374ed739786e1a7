// What a program says about its own state, in escape sequences that draw nothing.

/** A shell's mark (OSC 133, or VS Code's 633). */
export interface Mark {
  /** A: a prompt begins. B: it has been drawn. C: a command starts. D: it ended. */
  kind: "A" | "B" | "C" | "D";
  /** Of D. */
  status?: number;
  /** It comes from a script of ours (`aid=terseterm`), and not from a prompt theme. */
  ours: boolean;
  /** The prompt asks for the rest of a command (`k=s`). */
  continues: boolean;
}

/** `clear`: it takes its last report back. */
export type Report = "working" | "idle" | "done" | "blocked" | "error" | "clear";

/**
 * Progress (OSC 9;4) by its state: removed, a percentage, failed, indeterminate, paused.
 * A build goes on after its bar has turned red, so none of them says that input is wanted.
 */
const PROGRESS: Report[] = ["clear", "working", "clear", "working", "clear"];

/** `payload` is all of an OSC string, from its number on. */
export function markIn(payload: string): Mark | undefined {
  const [number, kind, ...fields] = payload.split(";");
  if (number !== "133" && number !== "633") return undefined;
  if (kind !== "A" && kind !== "B" && kind !== "C" && kind !== "D") return undefined;
  const status = kind === "D" ? Number(fields[0]) || 0 : undefined;
  return { kind, status, ours: fields.includes("aid=terseterm"), continues: fields.includes("k=s") };
}

export function reportIn(payload: string): Report | undefined {
  if (payload.startsWith("9;4;")) return PROGRESS[Number.parseInt(payload.slice(4), 10)];
  const state = /^7501;(?:.*:)?state=(working|idle|done|blocked|error|clear)(?::|$)/.exec(payload)?.[1];
  return state as Report | undefined;
}
