// A wait's view of a watcher's runs, on a made-up session, so that a run can begin at an exact step.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { LatestRun } from "../../src/engine/latest-run.ts";
import { Edits } from "../../src/read/edits.ts";
import { EventStream } from "../../src/session/event-stream.ts";
import { Runs } from "../../src/wait/runs.ts";
import { EDIT_MS } from "../../src/wait/timings.ts";
import { sandbox } from "../support/sandbox.js";

test("a run that begins while until is being matched keeps the run before it from ending the wait", async (t) => {
  const { dir: cwd, write } = sandbox(t);
  const editedAt = statSync(write("server.js", "edited")).ctimeMs;
  t.mock.method(Date, "now", () => editedAt + 10);

  let at = 0;
  const runs = new Runs();
  const session = { cwd, events: new EventStream({ now: () => at }), terminal: { state: { runs } } };
  const latest = new LatestRun(session, new Edits(), true, 1);
  const secondRun = { line: 5, seen: [] };
  const until = {
    async matchesAfter(start) {
      if (start === secondRun) return false;
      runs.resumes({ from: 0, to: at, end: secondRun }, 0);
      runs.seeRestart("restarting due to changes", at, true);
      return true;
    },
  };
  const matched = [];
  const goal = latest.holds(async () => {
    matched.push(await latest.matches(until));
    return matched.at(-1) ? { state: "matched" } : undefined;
  });

  at = EDIT_MS + 100;
  assert.equal(await goal({ at, verdict: "working", sample: {} }, false), undefined);
  assert.equal(await goal({ at, verdict: "working", sample: {} }, false), undefined);
  assert.deepEqual(matched, [true, false]);
});
