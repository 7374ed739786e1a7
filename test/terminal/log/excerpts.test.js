// What a full log keeps of the lines that it drops, and how it stores the rest.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { linesOf } from "../../../src/protocol/runs.ts";
import { Block } from "../../../src/terminal/log/block.ts";
import { feed, outputOf, seeded } from "../../support/terminal-text.js";

const CAPACITY = 256 * 1024;
const word = (n) => n.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
const ROUTINES = [
  (n) => `[${n}/99999] Building src/error_${n}.c`,
  (n) => `2025-01-01T10:00:${n % 60} INFO ${n % 3 ? "request served in" : "cache was hit,"} ${n} ms, 0 errors`,
  (n) => `Compiling ${word(n)} v1.${n % 9}.0`,
];
const ODD = [
  ["ERROR: config missing"],
  ["Fehler: Datei nicht gefunden"],
  ["cart.erl:12: qty is unbound"],
  ["TypeError: x is not a function", "    at main (a.js:1)"],
  ["Traceback (most recent call last):", '  File "a.py", line 1', "KeyError: 'x'"],
];

async function excerptsOf(lines) {
  const { transcript } = await feed(outputOf({ cols: 80, rows: 24 }, CAPACITY), `${lines.join("\r\n")}\r\n`, [60_000]);
  const kept = [...linesOf(transcript.excerpts(1))];
  for (const { line, text } of kept) assert.equal(text, lines[line - 1]);
  return { transcript, texts: kept.map(({ text }) => text) };
}

test("a line that stands out is kept under its number, in any language, and routine is not", async () => {
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...ROUTINES), fc.constantFrom(...ODD), fc.nat(3000), async (routine, odd, at) => {
      const lines = Array.from({ length: 22_000 }, (_, n) => routine(n)).toSpliced(at, 0, ...odd);
      const { transcript, texts } = await excerptsOf(lines);
      assert.ok(transcript.first > at + odd.length);
      assert.deepEqual(texts, odd);
    }),
    seeded(25),
  );
});

test("among endless errors the first and the latest stay, within a bound", async () => {
  const lines = Array.from({ length: 60_000 }, (_, n) => (n % 20 ? `step ${n} is done` : `${word(n)} failed`));
  const { transcript, texts } = await excerptsOf(lines);
  assert.equal(texts[0], lines[0]);
  assert.ok(transcript.first - transcript.excerpts(1).at(-1).first < 100);
  assert.ok(texts.join("").length < CAPACITY / 16);
});

test("a compressed block is smaller, and gives the same lines", async () => {
  const block = new Block({ first: 7, count: 5000, text: "naïve 日本  \r\n".repeat(5000) }, true);
  const before = block.allocatedBytes;
  await block.compress();
  assert.ok(block.allocatedBytes < before / 10);
  assert.deepEqual({ ...block.run() }, { first: 7, count: 5000, text: "naïve 日本\n".repeat(5000) });
});
