// Which lines announce a watcher's next run.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Runs } from "../../src/wait/runs.ts";

/** Each step is a pause in milliseconds and the line that ends it. Gives the number of the line that opens the last run. */
function lastRunOf(steps, { watcher = true, rested = false } = {}) {
  const runs = new Runs();
  let at = 0;
  if (rested) runs.restsSince(at);
  for (const [n, [pauseMs, text]] of steps.entries()) {
    const pause = { from: at, to: at + pauseMs, end: { line: n + 1, seen: [] } };
    at = pause.to;
    runs.resumes(pause, 0);
    runs.seeRestart(text, at, watcher);
    runs.see(text, at);
  }
  return runs.restarts.all.at(-1)?.before.line;
}

const twice = (line) => [line, "up", line, "crashed"].map((text) => [100, text]);

test("a line that names both a restart and a change opens a run of any program", () => {
  for (const line of [
    "[nodemon] restarting due to changes...",
    "\x1b[33mWARNING\x1b[0m:  WatchFiles detected changes in 'app.py'. Reloading...",
    "/srv/shop/views.py changed, reloading.",
    "Restarting 'server.js'",
  ])
    assert.equal(lastRunOf(twice(line), { watcher: false }), 3, line);
});

test("a closing line that speaks of restarting opens none", () => {
  for (const line of [
    "Completed running 'g.mjs'. Waiting for file changes before restarting...",
    "Watcher Process finished. Restarting on file change...",
  ])
    assert.equal(lastRunOf(twice(line)), undefined, line);
});

test("a line that names only a change, a command or a time opens a run of a watcher alone", () => {
  for (const line of [
    "File change detected. Starting incremental compilation...",
    "main.go has changed",
    "[Running: make test]",
    "Restarted at 5/6/2025, 12:00:00 PM",
  ]) {
    assert.equal(lastRunOf(twice(line)), 3, line);
    assert.equal(lastRunOf(twice(line), { watcher: false }), undefined, line);
  }
});

test("a line that names only a restart must be how the watcher began after a rest", () => {
  assert.equal(lastRunOf(twice("Reloading local server"), { rested: true }), 3);
  assert.equal(lastRunOf(twice("Reloading local server"), { rested: true, watcher: false }), undefined);
  assert.equal(lastRunOf([[100, "RERUN a.test.js"], ...twice("Reloading config")], { rested: true }), undefined);
  for (const request of ["GET /changes/reloading 200", '{"method":"GET","url":"/changes/reloading","status":200}'])
    assert.equal(lastRunOf(twice(request), { rested: true }), undefined);
});

test("a server's restart straight after its compiler's run is part of that run, once", () => {
  const compiles = [5000, "File change detected."];
  const restarts = (pauseMs) => [pauseMs, "restarting due to changes"];
  assert.equal(lastRunOf([compiles, restarts(1000)]), 1);
  assert.equal(lastRunOf([compiles, restarts(1000), [100, compiles[1]], restarts(1000)]), 3);
  assert.equal(lastRunOf([compiles, restarts(5000)]), 2);
  assert.equal(lastRunOf([compiles, restarts(1000), restarts(1000)]), 3);
});
