// Whether the question at the cursor is still the one that a reader saw.

import assert from "node:assert/strict";
import { test } from "node:test";
import { asksAnother, questionAfter, questionAt } from "../../src/read/seen-question.ts";

/** A program that has printed `texts`, with the cursor behind the last. */
function showing(...texts) {
  const tail = () => ({ first: 1, texts, cursor: { line: texts.length, before: texts.at(-1) } });
  return { shell: {}, output: { transcript: { tail }, emulator: { modes: {} } } };
}

const hasChanged = (then, now) => asksAnother(showing(...now), questionAt(showing(...then), true));

test("another question is known by its words, its numbers, or the line above its choices", () => {
  assert.ok(hasChanged(["Name: "], ["Name:", "(gdb) "]));
  assert.ok(hasChanged(["Delete 1.tar? "], ["Delete 1.tar?", "Delete 2.tar? "]));
  assert.ok(hasChanged(["Use cache?", "[y/n] "], ["Use cache?", "[y/n]", "Wipe data?", "[y/n] "]));
  assert.ok(hasChanged(["Delete 1.tar? "], ["Delete 2.tar? "]));
  assert.ok(hasChanged(["Kill [4012]? "], ["Kill [4012]?", "Kill [4077]? "]));
  assert.ok(hasChanged(["Use cache? "], ["Wipe data? "]));
  assert.ok(hasChanged(["backup 1", "Delete it? "], ["backup 1", "Delete it?", "backup 2", "Delete it? "]));
  for (const words of [
    "Drop users_# [y/N]: ",
    "Overwrite sda# (y/n) ",
    "Password for db#: ",
    "Delete rows in # tables? ",
  ])
    assert.ok(hasChanged([words.replace("#", "1")], [words.replace("#", "2")]), words);
});

test("a countdown, a prompt under a log's line and a background job's output are none", () => {
  assert.ok(!hasChanged(["Go on in 9? "], ["Go on in 4? "]));
  assert.ok(!hasChanged(["Go on in 9s? "], ["Go on in 9s?", "Go on in 8s? "]));
  assert.ok(!hasChanged(["[12:49:47] admin console: "], ["[12:49:48] admin console: "]));
  assert.ok(!hasChanged(["In [3]: "], ["In [3]:", "job done", "In [4]: "]));
  assert.ok(!hasChanged(["Name: "], ["Name:", "job done", "Name: "]));
  assert.ok(!hasChanged([">>> "], [">>>", "result: [1, 2]"]));
});

test("a question that the reader has seen drawn again is the same from then on", () => {
  const drawn = (count) => showing(...Array(count).fill(["tick", "Deploy? "]).flat());
  const first = questionAt(drawn(1), true);
  assert.ok(asksAnother(drawn(2), first));
  assert.ok(!asksAnother(drawn(3), questionAfter(first, questionAt(drawn(2), true), false)));
});
