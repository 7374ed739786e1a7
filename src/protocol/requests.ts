// What can be asked of the engine: the one source of request types and validation.

import * as v from "valibot";
import { CallError } from "./errors.ts";
import { LIMITS } from "./limits.ts";

const text = v.string("must be a string");
const flag = v.optional(v.boolean("must be true or false"));
const withoutNul = v.pipe(text, v.excludes("\0", "cannot hold a NUL character"));

function whole(min: number, max = Number.MAX_SAFE_INTEGER) {
  const message = `must be a whole number ${max === Number.MAX_SAFE_INTEGER ? `from ${min}` : `${min}-${max}`}`;
  return v.optional(v.pipe(v.number(message), v.integer(message), v.minValue(min, message), v.maxValue(max, message)));
}

const secondsMessage = `must be 0-${LIMITS.waitSeconds} seconds`;
const seconds = v.optional(
  v.pipe(v.number(secondsMessage), v.minValue(0, secondsMessage), v.maxValue(LIMITS.waitSeconds, secondsMessage)),
);
const pattern = v.optional(
  v.pipe(text, v.maxLength(LIMITS.patternChars, `is over the limit of ${LIMITS.patternChars} characters; shorten it`)),
);
const commandText = v.pipe(
  withoutNul,
  v.maxBytes(LIMITS.commandBytes, "is over the limit of 100 KiB; put it in a script"),
);

const id = v.optional(text);
const size = { cols: whole(LIMITS.cols.min, LIMITS.cols.max), rows: whole(LIMITS.rows.min, LIMITS.rows.max) };
const waiting = { until: pattern, timeout: seconds };
const filter = { grep: pattern, context: whole(0, LIMITS.contextLines) };
const range = { from: whole(1), lines: whole(1) };

const data = v.pipe(text, v.maxBytes(LIMITS.dataBytes, "is over the limit of 1 MiB; write it to a file"));
const answersMessage = 'must be an object such as {"Name:":"demo\\r"}';
const typing = {
  data: v.optional(data),
  answers: v.optional(
    v.pipe(
      v.custom<object>((given) => !Array.isArray(given), answersMessage),
      v.record(pattern.wrapped, v.pipe(data, v.nonEmpty('has an empty answer; Enter is "\\r"')), answersMessage),
      v.maxEntries(LIMITS.answers, `is over the limit of ${LIMITS.answers} patterns`),
    ),
  ),
  keys: v.optional(v.union([text, v.array(text)], 'must be key names such as "Down*2 Enter"')),
};

const Start = v.object({
  action: v.literal("start"),
  command: v.optional(commandText),
  name: v.optional(
    v.pipe(
      text,
      v.maxLength(LIMITS.nameChars, `is over the limit of ${LIMITS.nameChars} characters; shorten it`),
      v.regex(/^[^\p{Cc}\p{Zl}\p{Zp}[\],]+$/u, "cannot hold brackets, commas or control characters"),
      v.check((name) => !/^t\d+$/.test(name), "cannot be t<digits>, which is reserved; choose another or none"),
    ),
  ),
  cwd: v.optional(withoutNul),
  ...size,
  ...typing,
  ...waiting,
  ...filter,
  lines: range.lines,
  env: v.optional(
    v.record(
      v.pipe(text, v.regex(/^[^=\0]+$/, "has a name that is empty or holds =")),
      withoutNul,
      'must be an object such as {"NAME":"value"}',
    ),
  ),
  args: v.optional(v.array(commandText, "must be an array of strings")),
  strip_ansi: flag,
});

const Stdin = v.object({
  action: v.literal("stdin"),
  id,
  ...typing,
  ...waiting,
  ...filter,
  lines: range.lines,
  strip_ansi: flag,
});

const Stream = v.object({
  action: v.literal("stream"),
  id,
  since_last: flag,
  ...filter,
  ...range,
  ...waiting,
  column: whole(1),
  strip_ansi: flag,
});

const Stdout = v.object({ action: v.literal("stdout"), id, ...range, grep: pattern, ...waiting });
const List = v.object({ action: v.literal("list") });
const Stop = v.object({ action: v.literal("stop"), id, signal: v.optional(text) });
const Resize = v.object({ action: v.literal("resize"), id, ...size });

/** The seven actions that the tool publishes. */
export const PublishedRequest = v.variant("action", [Start, Stdin, Stdout, Stream, List, Stop, Resize]);

/** Accepted, but left out of the schema, where each would cost tokens on every request. */
export const UNPUBLISHED_ARGUMENTS = ["answers", "env", "args", "strip_ansi", "context", "column", "signal"];

export const ToolRequest = v.variant("action", [
  ...PublishedRequest.options,
  v.object({ action: v.literal("term-size"), id }),
  v.object({ action: v.literal("kill-server") }),
]);

/** One thing to type. Unlike the tool's `data`, `text` is never read for escapes. */
const InputPart = v.union([v.object({ text: data }), v.object({ keys: v.array(text) })]);

/** The tool's actions, and those that only the CLI and the library need. */
export const Request = v.variant("action", [
  ...ToolRequest.options,
  v.object({ action: v.literal("type"), id, parts: v.array(InputPart), ...waiting, ...filter }),
  v.object({ action: v.literal("wait"), id, ...waiting, still: seconds, exit: flag }),
  v.object({ action: v.literal("wait-any"), ids: v.array(text), ...waiting, still: seconds, exit: flag }),
]);

export type Request = v.InferOutput<typeof Request>;
export type RequestOf<A extends Request["action"]> = Extract<Request, { action: A }>;
export type InputPart = v.InferOutput<typeof InputPart>;

/** Validates `input`, or throws a `CallError` that names the argument at fault. */
export function parse<S extends v.GenericSchema>(schema: S, input: unknown): v.InferOutput<S> {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const name = issue.path?.map((step) => String(step.key)).find((key) => key !== "request");
  throw new CallError(name ? `${name} ${issue.message}` : issue.message);
}
