// What `until` takes for new text, on a line that the reader has seen.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Pattern } from "../../src/protocol/pattern.ts";
import { bookmarkAt } from "../../src/read/position.ts";
import { Until } from "../../src/read/until.ts";
import { WaitState } from "../../src/wait/state.ts";
import { feed, outputOf } from "../support/terminal-text.js";

/** Whether `source` has matched after each of `pieces`, for a reader that has seen `seen`. */
async function matchesAfter(source, seen, ...pieces) {
  const output = outputOf({ cols: 80, rows: 24 });
  await feed(output, seen);
  const since = { bookmark: bookmarkAt(output.transcript.tail()), echoes: [] };
  const until = new Until(new WaitState(output, "sh"), new Pattern(source), since);
  const found = [];
  for (const piece of pieces) {
    await feed(output, piece);
    found.push(await until.matches(false));
  }
  output.dispose();
  return found;
}

test("a line that grows does not match again by its old start", async () => {
  assert.deepEqual(await matchesAfter("DONE", "1 DONE", " in 3s\r\n", "2 DONE"), [false, true]);
  assert.deepEqual(await matchesAfter("step: ", "step: ", "users\r\n", "step: "), [false, true]);
  assert.deepEqual(await matchesAfter("DONE in", "1 DONE", " in 3s\r\n"), [true]);
});

test("a status line is new once it has said something else, but not when it is only drawn again", async () => {
  const wipe = "\r\x1b[K";
  assert.deepEqual(await matchesAfter("OK", "Build OK", `${wipe}building`, `${wipe}Build OK`), [false, true]);
  assert.deepEqual(await matchesAfter("OK", "Build OK", wipe, "Bui", "ld OK"), [false, false, false]);
});
