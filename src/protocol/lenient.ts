// Reads tool arguments as models really send them, and gives a valid request or a one-line refusal.

import { CallError, quote } from "./errors.ts";
import { PublishedRequest, parse, type Request, ToolRequest } from "./requests.ts";

export interface ToolCall {
  request: Request;
  /** For the status line: arguments that were ignored but look like a slip. */
  notes: string[];
  /** The `timeout` was so large that it was read as milliseconds. */
  timeoutInMs: boolean;
  /** The `id` given to `start`: a session to await afterwards, or else a slip for `name`. */
  awaits?: string;
  /** A request in `then` that had no `id`: its `grep` and `lines` are for its own answer, and not for that session. */
  trimsCommand?: boolean;
  /** A `stop` of `then` that had no `id`, and whose caller may take it for all. */
  namesSpared?: boolean;
}

export type Fields = Record<string, unknown>;
interface Shape {
  type: string;
  wrapped?: Shape;
}

const ACTIONS = PublishedRequest.options.map((option) => option.entries.action.literal).join(" ");
const KNOWN = new Set(ToolRequest.options.flatMap((option) => Object.keys(option.entries)));
/** Nobody waits a thousand seconds in one call, but many tools count in milliseconds. */
const MILLISECONDS_FROM = 1000;
const MOST_NOTES = 3;
/** What other terminal tools call our arguments. */
const LIKELY: Record<string, string> = {
  cmd: "command",
  input: "data",
  text: "data",
  pattern: "until",
  waitfor: "until",
  timeoutms: "timeout",
  session: "id",
  sessionid: "id",
  workdir: "cwd",
  columns: "cols",
  tail: "lines",
};

export function readToolCall(input: unknown): ToolCall {
  const fields = unwrap(input);
  const action = typeof fields.action === "string" ? fields.action.trim().toLowerCase() : "";
  const schema = ToolRequest.options.find((option) => option.entries.action.literal === action);
  if (!schema) throw new CallError(`${action ? `no action ${quote(action)}` : "action is missing"}; use: ${ACTIONS}`);

  const shapes: Record<string, Shape> = schema.entries;
  const cleaned: Fields = { action };
  const notes: string[] = [];
  for (const [name, value] of Object.entries(fields)) {
    if (name === "action" || name === "then" || value === null || value === undefined || value === "") continue;
    const shape = Object.hasOwn(shapes, name) ? shapes[name] : undefined;
    if (shape) cleaned[name] = coerce(name, value, (shape.wrapped ?? shape).type);
    else if (notes.length < MOST_NOTES) {
      const meant = KNOWN.has(name) ? misplaced(name, action, fields) : misspelt(name, Object.keys(shapes));
      if (meant) notes.push(`ignored ${name.replace(/[^\w-]/g, "?")}: use ${meant}`);
    }
  }
  const { timeout } = cleaned;
  const timeoutInMs = typeof timeout === "number" && timeout >= MILLISECONDS_FROM;
  if (timeoutInMs) cleaned.timeout = timeout / 1000;
  // Without its id, this would stop every session.
  if (action === "stop" && !cleaned.id) {
    const slip = Object.keys(fields).find((name) => fields[name] && (name === "name" || misspelt(name, ["id"])));
    if (slip && slip !== "id") throw new CallError(`stop takes id, not ${quote(slip)}; nothing was stopped`);
  }
  const awaits = action === "start" && typeof fields.id === "string" && fields.id ? fields.id : undefined;
  return { request: parse(schema, cleaned), notes, timeoutInMs, awaits };
}

/** terminalcp takes everything inside `args`, and some clients send that object as a JSON string. */
export function unwrap(input: unknown): Fields {
  const outer = isFields(input) ? input : {};
  const inner = fromJson(outer.args);
  return isFields(inner) ? { ...outer, args: undefined, ...inner } : outer;
}

function coerce(name: string, value: unknown, type: string): unknown {
  if (type === "number") {
    const number = typeof value === "string" && value.trim() ? Number(value) : value;
    return number === 0 && name !== "timeout" ? undefined : number;
  }
  if (type === "boolean") return typeof value === "string" ? fromJson(value.toLowerCase()) : value;
  if (type === "string") return asText(value);
  const parsed = fromJson(value);
  if (Array.isArray(parsed)) return parsed.length > 0 || name === "args" ? parsed.map(asText) : undefined;
  if ((type !== "record" && type !== "custom") || !isFields(parsed)) return asText(value);
  return Object.fromEntries(Object.entries(parsed).map(([key, item]) => [key, asText(item)]));
}

function asText(value: unknown): unknown {
  return typeof value === "number" || typeof value === "boolean" ? String(value) : value;
}

export function fromJson(value: unknown): unknown {
  if (typeof value !== "string") return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Some clients fill in every argument, so another action's is noted only where the caller may believe that it worked. */
function misplaced(name: string, action: string, fields: Fields): string | undefined {
  if (name === "data" || name === "keys") return fields[name]?.toString() ? "stdin" : undefined;
  if (name === "answers") return "stdin";
  if (action === "stdin" && name === "cwd" && fields.cwd !== ".") return "cd";
  if (action === "stdin" && name === "command" && !fields.data) return "data";
  if (name === "from" && (action === "start" || action === "stdin") && Number(fields.from) > 1) return "stream";
  if (name === "name" && action === "stream" && !fields.id) return "id";
  return undefined;
}

function misspelt(name: string, names: string[]): string | undefined {
  if (name.length > 20) return undefined;
  const fold = (text: string) => text.toLowerCase().replace(/[_-]/g, "");
  const given = fold(name);
  return names.find((known) => known === LIKELY[given] || withinOneEdit(given, fold(known)));
}

/** The same, or apart by one added, dropped or changed letter, or two swapped ones. */
function withinOneEdit(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const sameAfter = (skipA: number, skipB: number) => a.slice(at + skipA) === b.slice(at + skipB);
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at] && sameAfter(2, 2);
  return sameAfter(1, 1) || sameAfter(1, 0) || sameAfter(0, 1) || swapped;
}
