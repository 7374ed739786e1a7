// Generators of what programs write to a terminal, and a way to run it through a session's output pipeline.

import fc from "fast-check";
import { Output } from "../../src/terminal/output.ts";

/** The same cases on every run; set TERSETERM_SEED to try others. */
export const seeded = (numRuns) => ({ seed: Number(process.env.TERSETERM_SEED ?? 20260101), numRuns });

const word = fc.constantFrom("a", "hello", " ", "  ", "x".repeat(30), "é", "e\u0301", "日本", "🚀", "\t", "0123456789");
const colour = fc.constantFrom("\x1b[31m", "\x1b[0m", "\x1b[m", "\x1b[1;44m", "\x1b[7m", "\x1b[38;5;208m", "\x1b[39m");
const csi = fc
  .tuple(
    fc.constantFrom("", "0", "1", "2", "3", "2;4", "5;1", "99", "3000000"),
    fc.constantFrom(..."ABCDEFGHIJKLMPSTXZ@bdrsu"),
  )
  .map(([params, final]) => `\x1b[${params}${final}`);
const other = fc.constantFrom(
  ...[
    "\r",
    "\n",
    "\b",
    "\x07",
    "\x0e",
    "\x0f",
    "\x1b7",
    "\x1b8",
    "\x1bM",
    "\x1bD",
    "\x1bc",
    "\x1b(0",
    "\x1b(B",
    "\x1b",
    "\x1b[",
  ],
  ...[
    "\x1b[?1049h",
    "\x1b[?1049l",
    "\x1b[?7l",
    "\x1b[?7h",
    "\x1b[?6h",
    "\x1b[4h",
    "\x1b[4l",
    "\x1b[r",
    "\x1b[20h",
    "\x1b[6n",
  ],
  ...["\x1b]0;title\x07", "\x1b]8;;link\x1b\\", "\x1b]0;open", "\x1bPdata\x1b\\", "\x1b]133;B\x07"],
);
const line = fc
  .array(fc.oneof({ arbitrary: word, weight: 4 }, colour), { maxLength: 5 })
  .map((words) => words.join(""));

/** Many numbered lines of plain or coloured text: what the shortcuts are for. */
const flood = (most) =>
  fc
    .tuple(
      fc.array(fc.tuple(line, fc.constantFrom(...Array(8).fill("\r\n"), "\n", "\r")), { minLength: 1, maxLength: 3 }),
      fc.integer({ min: 1, max: most }),
    )
    .map(([lines, count]) =>
      Array.from({ length: count }, (_, n) => `${n}${lines[n % lines.length].join("")}`).join(""),
    );

export const terminalText = (floodLines = 300) =>
  fc
    .array(
      fc.oneof(
        { arbitrary: word, weight: 4 },
        { arbitrary: fc.constant("\r\n"), weight: 2 },
        { arbitrary: csi, weight: 2 },
        colour,
        other,
        flood(floodLines),
      ),
      { maxLength: 40, size: "max" },
    )
    .map((pieces) => pieces.join(""));

export const size = fc.record({ cols: fc.integer({ min: 2, max: 40 }), rows: fc.integer({ min: 1, max: 8 }) });
export const chunkSizes = fc.array(fc.constantFrom(1, 2, 3, 7, 64, 1000, 4095), { minLength: 1, maxLength: 5 });

export function outputOf(dimensions, capacity = 8 * 1024 * 1024) {
  const told = { answers: "", shown: "" };
  const output = new Output(dimensions, capacity, {
    answer(text) {
      told.answers += text;
    },
    shown(text) {
      told.shown += text;
    },
    flow() {},
  });
  return Object.assign(output, { told });
}

/** Feeds `text` in chunks of the given sizes, in turn, working each one through before the next. */
export async function feed(output, text, sizes = [Number.POSITIVE_INFINITY]) {
  const bytes = Buffer.from(text);
  for (let at = 0, n = 0; at < bytes.length; n++) {
    const chunk = bytes.subarray(at, at + sizes[n % sizes.length]);
    at += chunk.length;
    output.append(chunk);
    await output.settled();
  }
  return output;
}

export const logOf = (output) =>
  output.transcript
    .runs(1)
    .map(({ text }) => text)
    .join("");
