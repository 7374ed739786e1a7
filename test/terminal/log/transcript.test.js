import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { linesOf } from "../../../src/protocol/runs.ts";
import { chunkSizes, feed, logOf, outputOf, seeded, size, terminalText } from "../../support/terminal-text.js";

const SMALL = { cols: 20, rows: 5 };
const CASES = {
  "a carriage return overwrites": ["step 1\rstep 22\r\n", "step 22\n"],
  "what is not overwritten stays": ["abcdef\rXY\r\n", "XYcdef\n"],
  "a spinner made of backspaces": ["wait |\b/\b-\bdone\r\n", "wait done\n"],
  "rows redrawn from below": ["a 1%\r\nb 1%\r\n\x1b[2A\x1b[2Ka ok\r\n\x1b[2Kb ok\r\n", "a ok\nb ok\n"],
  "a wrapped line, redrawn over its wrap": [`${"x".repeat(30)}\x1b[A\rAB\x1b[B\r\n`, `AB${"x".repeat(28)}\n`],
  "spaces at a wrap": [`${"x".repeat(19)}   y\r\n`, `${"x".repeat(19)}   y\n`],
  "a wide character that does not fit the row": [`${"x".repeat(19)}日\r\n`, `${"x".repeat(19)}日\n`],
  "tabs, also at the margin": [`a\tb\t\t\tc\r\n${"x".repeat(20)}\ty\r\n`, `a\tb\t\t\tc\n${"x".repeat(20)}\ty\n`],
  "half of a wide character overwritten": ["日本\r\x1b[Cx\r\n", " x本\n"],
  "colours, titles and links": ["\x1b]0;t\x07\x1b[1;31mred\x1b[0m \x1b]8;;u\x1b\\link\x1b]8;;\x1b\\\r\n", "red link\n"],
  "the alternate screen": ["a\r\n\x1b[?1049hhidden\r\n\x1b[?1049lb\r\n", "a\nb\n"],
  "a status row under a scroll region": [
    "\x1b[1;4r\x1b7\x1b[5;1H50%\x1b81\r\n2\r\n3\r\n4\r\n5\r\n\x1b7\x1b[5;1H\x1b[K\x1b[r\x1b8",
    "1\n2\n3\n4\n5\n",
  ],
  "a status row under a log": ["\x1b[1;4r1\r\n\x1b7\x1b[5;1H50%\x1b8", "1\n\n\n\n50%\n"],
  "a status row under a prompt": ["\x1b[1;4r> \x1b7\x1b[5;1Hidle\x1b8go\r\n", "> go\n"],
  "editing inside a line": ["ac\b\x1b[@b\x1b[Cdd\b\x1b[P\r\n", "abcd\n"],
  "line drawing": ["\x1b(0lqk\x1b(B q\r\n", "┌─┐ q\n"],
  "text past the margin with wrapping off": [`\x1b[?7l${"ab".repeat(15)}\r\n`, `${"ab".repeat(15)}\n`],
};

for (const [name, [text, expected]] of Object.entries(CASES)) {
  test(`log text: ${name}`, async () => assert.equal(logOf(await feed(outputOf(SMALL), text)), expected));
}

/** The log by the long way: every token through the grid. */
function slowLog(dimensions, text) {
  const output = outputOf(dimensions, 2 ** 30);
  output.draw(text);
  return logOf(output);
}

test("the log is the same however the bytes are chunked, and with or without the shortcut for floods", async () => {
  await fc.assert(
    fc.asyncProperty(size, terminalText(), chunkSizes, async (dimensions, text, sizes) => {
      const expected = slowLog(dimensions, text);
      assert.equal(logOf(await feed(outputOf(dimensions), text)), expected);
      assert.equal(logOf(await feed(outputOf(dimensions), text, sizes)), expected);
    }),
    seeded(150),
  );
});

test("a flood that is worked through as it comes gives the same log, whenever somebody looks", async () => {
  let streamed = 0;
  await fc.assert(
    fc.asyncProperty(size, terminalText(1500), fc.integer({ min: 1, max: 12 }), async (dimensions, text, lookEvery) => {
      const start = "a line of a flood\r\n".repeat(200);
      const output = await feed(outputOf(dimensions), start);
      const bytes = Buffer.from(text);
      for (let at = 0, n = 1; at < bytes.length; at += 4095, n++) {
        output.append(bytes.subarray(at, at + 4095));
        if (n % lookEvery === 0) output.transcript.tail();
      }
      if (output.fed > start.length) streamed++;
      await output.settled();
      assert.equal(logOf(output), slowLog(dimensions, start + text));
    }),
    seeded(40),
  );
  assert.ok(streamed >= 10, `${streamed} cases had work done as they came`);
});

test("lines that are only printed come back exactly, at any size and across resizes", async () => {
  const line = fc
    .array(fc.constantFrom("a", " ", "\t", "日", "🚀", "e\u0301", "word "))
    .map((parts) => `${parts.join("")}.`);
  await fc.assert(
    fc.asyncProperty(size, fc.array(fc.tuple(fc.array(line), size)), async (first, steps) => {
      const output = outputOf(first);
      for (const [lines, next] of steps) {
        await feed(output, lines.map((text) => `${text}\r\n`).join(""));
        output.resize(next);
      }
      assert.equal(logOf(output), steps.flatMap(([lines]) => lines.map((text) => `${text}\n`)).join(""));
    }),
    seeded(150),
  );
});

test("random bytes give a log without control characters, the same in any chunks", async () => {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from("\x1b\x1b[[]0;9\r\n")));
  await fc.assert(
    fc.asyncProperty(
      size,
      fc.array(byte, { maxLength: 3000, size: "max" }),
      chunkSizes,
      async (dimensions, bytes, sizes) => {
        const [whole, chunked] = [
          await feed(outputOf(dimensions), bytes),
          await feed(outputOf(dimensions), bytes, sizes),
        ];
        await Promise.all([whole.finish(), chunked.finish()]);
        assert.equal(logOf(chunked), logOf(whole));
        assert.doesNotMatch(logOf(whole), /[\x00-\x08\x0b-\x1f\x7f-\x9f]/);
      },
    ),
    seeded(100),
  );
});

test("line numbers hold after old lines are dropped", async () => {
  const output = outputOf({ cols: 80, rows: 24 }, 256 * 1024);
  await feed(output, Array.from({ length: 200_000 }, (_, n) => `${n + 1}\r\n`).join(""), [50_000, 300, 4095]);
  const lines = [...linesOf(output.transcript.runs(1))];
  assert.ok(lines[0].line > 100_000 && lines[0].line === output.transcript.first);
  assert.equal(lines.length, 200_001 - lines[0].line);
  assert.ok(lines.every(({ line, text }) => text === String(line)));
});

test("a line that never ends cannot fill the memory", async () => {
  const output = await feed(outputOf({ cols: 80, rows: 24 }, 256 * 1024), "x".repeat(4_000_000), [60_000]);
  assert.ok(output.transcript.first > 1);
  assert.ok(logOf(output).length < 2_500_000);
});
