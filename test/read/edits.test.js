// Telling an edit that a run lacks from what other programs write.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Edits } from "../../src/read/edits.ts";

/** A run from second `n` to a second later, with files changed so many milliseconds after its start. */
function look(n, files) {
  const began = n * 1000;
  const changes = Object.entries(files).map(([path, after]) => ({ path, at: began + after }));
  const runs = { rests: [{ from: began - 5000, to: began }], beganAt: began };
  return { changes, runs, outputAt: began + 1000, calledAt: began + 3000 };
}

test("a file that a server writes beside the edits is not taken for a source", () => {
  const edits = new Edits();
  edits.learn(look(10, { "src/a.ts": -100 }), 14_000);
  edits.learn(look(20, { "data.json": -300, "src/a.ts": -100 }), 24_000);
  assert.equal(edits.missed(look(30, { "src/a.ts": -100, "data.json": 500 })), undefined);
  assert.equal(edits.missed(look(30, { "data.json": 500 })), undefined);
  assert.deepEqual(edits.missed(look(30, { "src/b.ts": 500 })), { path: "src/b.ts", at: 30_500, during: true });
  assert.deepEqual(edits.missed(look(30, { "README.md": 2000 })), { path: "README.md", at: 32_000, during: false });
});

test("a source's missed edit is told until the next run begins", () => {
  const edits = new Edits();
  edits.learn(look(10, { "a.ts": -100, "b.ts": 500 }), 14_000);
  assert.equal(edits.missed(look(10, {}))?.path, "b.ts");
  assert.equal(edits.missed(look(20, {})), undefined);
});
