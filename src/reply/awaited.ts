// A reply says `matched`, and the line that matched often holds what its reader waited for: a port, a token, an error.

import { Pattern } from "../protocol/pattern.ts";
import type { AwaitedLine, Part } from "../protocol/results.ts";
import { type Body, bodyOf } from "./body.ts";
import type { Occasion } from "./digest/digest.ts";
import { sizeOf } from "./lines.ts";
import { matchLines } from "./matches.ts";
import type { Steps } from "./steps.ts";

/** The body of `parts`, under the awaited line if that is left out of them and no other matches. */
export function* bodyWithAwaited(parts: Part[], awaited: AwaitedLine | undefined, occasion: Occasion): Steps<Body> {
  const body = yield* bodyOf(parts, occasion);
  if (!awaited) return body;
  const text = body.lines.join("\n");
  const isShown = body.ranges.some(([first, last]) => first <= awaited.line && awaited.line <= last);
  if (isShown || new Pattern(awaited.until).test(text)) return body;
  const line = matchLines({ kind: "matches", matches: [awaited], keep: "start", more: 0 }, occasion.room);
  const room = occasion.room - sizeOf(line.lines.join("\n"));
  const rest = sizeOf(text) <= room ? body : yield* bodyOf(parts, { ...occasion, room });
  return { ...rest, lines: [...line.lines, ...rest.lines], ranges: [...line.ranges, ...rest.ranges] };
}
