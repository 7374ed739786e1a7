import assert from "node:assert/strict";
import { test } from "node:test";
import { Polling } from "../../src/wait/polling.ts";

const sleeps = (longestTimerMs) => ({ fileWatchers: [], longestTimerMs });

test("a long sleep is a run until its end, and the usual one if it brings no output", () => {
  const polling = new Polling();
  assert.ok(!polling.isInRun(sleeps(3000), 0));
  polling.rests(sleeps(40), 100);
  assert.ok(!polling.isInRun(sleeps(100), 0));
  assert.ok(!polling.isInRun(sleeps(60_000), 0), "a server's timer");
  polling.see(sleeps(3000), 1000);
  assert.ok(polling.isInRun(sleeps(50), 3950));
  assert.ok(!polling.isInRun(sleeps(3000), 4500));
  polling.rests(sleeps(3000), 3000);
  assert.ok(!polling.isInRun(sleeps(3000), 5000));
});
