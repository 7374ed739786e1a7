// Rows that pass through a full-screen view, as the log gets them.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { chunkSizes, feed, logOf, outputOf, seeded } from "../../support/terminal-text.js";

const SIZE = { cols: 60, rows: 14 };
const VIEW = 9;
const ENTER = "\x1b[?1049h";
const numbered = (count, from = 1) => Array.from({ length: count }, (_, n) => `step ${from + n} of the answer`);
const placed = (rows) => rows.map((text, y) => `\x1b[${y + 1};1H${text}\x1b[K`).join("");
const linesOf = (output) => logOf(output).split("\n").slice(0, -1);

/** A chat's picture: a heading with a clock, the end of `lines`, and an input box. */
function chat(lines, tick, side = () => "") {
  const view = [...lines.slice(-VIEW), ...Array(VIEW).fill("")].slice(0, VIEW);
  const rows = [`Chat ${tick}s`, ...view, "─".repeat(30), "> ask me", "─".repeat(30), `${tick * 7} tokens`];
  return rows.map((text, y) => (side(y) ? text.padEnd(36) + side(y) : text));
}

const SIDE = ["│ Context", "│ 3 files", "│", "│ Todo", "│ write it", "│ test it", "│"];
const PAINTERS = {
  "every row in place": (rows) => placed(rows),
  "from the bottom up, inside a frame": (rows) =>
    `\x1b[?2026h${rows
      .map((text, y) => `\x1b[${y + 1};1H${text}\x1b[K`)
      .reverse()
      .join("")}\x1b[?2026l`,
  "after a clear": (rows) => `\x1b[2J\x1b[H${rows.join("\r\n")}`,
  "after erasing upwards": (rows) => `${"\x1b[2K\x1b[A".repeat(rows.length)}\x1b[G${rows.join("\r\n")}`,
  "with the fixed rows first": (rows) =>
    `\x1b[2J${placed(rows.map((text, y) => (y > 0 && y <= VIEW ? "" : text)))}\x1b[?25l${placed(rows)}`,
};

test("a text that streams through a view is in the log in order, once, however it is painted", async () => {
  const steps = fc.array(fc.integer({ min: 0, max: 5 }), { minLength: 8, maxLength: 25 });
  const painter = fc.constantFrom(...Object.keys(PAINTERS));
  await fc.assert(
    fc.asyncProperty(painter, steps, fc.boolean(), chunkSizes, async (name, counts, hasSide, sizes) => {
      const side = (y) => (hasSide ? (SIDE[y] ?? "│") : "");
      let total = VIEW;
      const frames = [0, ...counts].map((count, tick) => {
        total += count;
        return PAINTERS[name](chat(numbered(total), tick, side));
      });
      const output = await feed(
        outputOf(SIZE),
        `${ENTER}${frames.join("")}`,
        sizes.map((n) => n * 20),
      );
      assert.deepEqual(linesOf(output), numbered(total - VIEW));
    }),
    seeded(60),
  );
});

const played = (frames, end = "") => feed(outputOf(SIZE), `${ENTER}${frames.map(placed).join("")}${end}`);

test("rows that a region scrolls away are kept, and its heading is not", async () => {
  const output = await feed(outputOf(SIZE), `${ENTER}Title\x1b[2;4r\x1b[2;1H${numbered(6).join("\r\n")}\x1b[2S`);
  assert.deepEqual(linesOf(output), numbered(5));
});

test("a view that goes back and forward again keeps each row once, and its end when the program leaves", async () => {
  const frames = [9, 12, 15, 11, 14, 17].map((count, tick) => chat(numbered(count), tick));
  assert.deepEqual(linesOf(await played(frames)), numbered(8));
  assert.deepEqual(linesOf(await played(frames, "\x1b[?1049l")), numbered(17));
});

test("a view that skips ahead keeps what it showed, and the place is known", async () => {
  const output = await played([9, 12, 40, 42].map((count, tick) => chat(numbered(count), tick)));
  assert.deepEqual(linesOf(output), [...numbered(12), ...numbered(2, 32)]);
  assert.equal(output.transcript.jumpedAfter, 12);
});

test("a pane is not lost when a second is drawn beside it", async () => {
  const left = numbered(8).map((text) => `${text} |`);
  const both = [...left.map((text) => `${text} same`), "status"];
  const frames = [left.slice(0, 1), left, both].map((rows) => `${placed(rows)}\x1b[?25h\x1b[?25l`);
  assert.deepEqual(linesOf(await feed(outputOf(SIZE), ENTER + frames.join(""), [10_000])), []);
});

test("a table that is sorted again, and a picture that is only replaced, leave nothing", async () => {
  const process = (pid, cpu) => `${pid} root 20 0 ${cpu}.0 0.1 worker`;
  const idle = [1, 2, 3, 4, 5, 6, 7, 8].map((pid) => process(pid, 0));
  const tables = [idle, [process(90, 50), ...idle], idle, [process(91, 30), process(92, 9), ...idle], idle];
  const frames = tables.map((rows, tick) => [`up ${tick} min`, ...rows.slice(0, 8)]);
  assert.deepEqual(linesOf(await played(frames)), []);
  assert.deepEqual(linesOf(await played([numbered(9), numbered(9, 50)], "\x1b[?1049l")), []);
});
