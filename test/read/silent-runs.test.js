// Edits that come while a watcher works without a word.

import assert from "node:assert/strict";
import { test } from "node:test";
import { SilentRuns } from "../../src/read/silent-runs.ts";
import { Runs } from "../../src/wait/runs.ts";

/** The first run has taken 2 s, and the second is printed at second 10. */
const LOOK = {
  runs: { rests: [{ from: 2000, to: 10_000 }], beganAt: 10_000 },
  outputAt: 10_005,
  inputAt: 0,
  isClosed: true,
};
const saved = (at, readAt, madeAt = -1) => [{ path: "a.js", at, readAt, madeAt }];

test("a save that was first read as the run ended is the next run's", () => {
  const runs = new SilentRuns();
  assert.equal(runs.lacks(saved(9000, 10_003), LOOK)[0].nextRunMs, 2000);
  assert.deepEqual(runs.lacks(saved(8000, 8050), LOOK), []);
  for (const other of [{ isClosed: false }, { outputAt: 11_000 }, { inputAt: 1500 }])
    assert.deepEqual(runs.lacks(saved(9000, 11_000), { ...LOOK, ...other }), [], JSON.stringify(other));
});

test("a slow start is not taken for slow runs", () => {
  const runs = new SilentRuns();
  assert.deepEqual(runs.lacks(saved(9750, 9995), LOOK), []);
  runs.learn(saved(9750, 9995), LOOK);
  assert.deepEqual(runs.lacks(saved(9000, 9995), LOOK), []);
  runs.learn(saved(8000, 8050), LOOK);
  assert.equal(runs.lacks(saved(9750, 9995), LOOK).length, 1);
  assert.deepEqual(runs.lacks(saved(9750, 9995), { ...LOOK, inputAt: 100 }), []);
});

test("a save that nobody has read is lacking, if runs are seen to read the file", () => {
  const runs = new SilentRuns();
  const writtenAndReplaced = [...saved(9000, 8050), ...saved(9000, 9000, 9000)];
  assert.deepEqual(runs.lacks(writtenAndReplaced, LOOK), []);
  runs.learn(saved(8000, 8050), LOOK);
  assert.deepEqual(runs.lacks(writtenAndReplaced, LOOK), writtenAndReplaced);
  assert.deepEqual(runs.lacks([{ path: "notes.txt", at: 9000, readAt: 8050 }], LOOK), []);
});

test("a save that an earlier run has read does not make the last run a slow one", () => {
  const runs = new SilentRuns();
  const rests = [
    { from: 500, to: 4000 },
    { from: 4010, to: 10_000 },
  ];
  const look = { ...LOOK, runs: { rests, beganAt: 10_000 } };
  runs.learn(saved(3750, 3995), look);
  assert.deepEqual(runs.lacks(saved(9750, 9995), look), []);
});

test("nor do many runs make the first a slow one", () => {
  const runs = new Runs();
  for (let second = 1; second <= 40; second++) {
    runs.restsSince(second * 1000 - 500);
    runs.see("done", second * 1000);
  }
  assert.deepEqual(new SilentRuns().lacks(saved(39_400, 40_000), { ...LOOK, runs, outputAt: 40_005 }), []);
});
