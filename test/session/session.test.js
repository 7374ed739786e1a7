// A whole session, with a real program on a real pty, on a clock that only the test moves.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { readSettings } from "../../src/protocol/settings.ts";
import { stopWhenIdle } from "../../src/session/idle.ts";
import { LONGEST_PAUSE_MS } from "../../src/session/monitor.ts";
import { Session } from "../../src/session/session.ts";
import { waitFor } from "../../src/session/wait.ts";
import { wantsInput } from "../../src/wait/goals.ts";
import { CALM } from "../../src/wait/timings.ts";
import { manualClock } from "../support/clock.js";
import { sandbox } from "../support/sandbox.js";

const HOUR_MS = 3_600_000;

/** Resolves once `text` is on its screen. The clock has not moved by then. */
async function showing(t, text) {
  const { dir, env } = sandbox(t);
  const clock = manualClock();
  const launch = { file: "sh", args: ["-c", 'printf "$0"; read x', text], cwd: dir, env, cols: 80, rows: 24 };
  const settings = readSettings({ ...env, TERSETERM_PROBE: "off" });
  const session = new Session({ id: "a", command: "ask", launch, marker: randomUUID(), owner: {}, settings, clock });
  t.after(() => session.stop().then(() => session.dispose()));
  const events = [];
  await new Promise((resolve) =>
    session.events.subscribe((event) => events.push(event) && event.type === "output" && resolve()),
  );
  const wait = (goal, timeoutMs) => waitFor(session, goal, { timeoutMs, signal: new AbortController().signal });
  return { session, clock, events, wait };
}

test("without the kernel, a prompt is guessed once it has stayed for its time", async (t) => {
  const { clock, wait } = await showing(t, "Name: ");
  const { state, now } = await clock.runUntil(wait(wantsInput(), 10_000));
  assert.equal(state, "quiet");
  assert.ok(now.at >= CALM.plainPrompt && now.at <= CALM.plainPrompt + LONGEST_PAUSE_MS, `at ${now.at} ms`);
});

test("a timeout is on its clock, and no timer is set while nobody waits", async (t) => {
  const { clock, wait } = await showing(t, "started\n");
  assert.equal(clock.timers.size, 0);
  const { state, timedOut, now } = await clock.runUntil(wait(wantsInput(), 10_000));
  assert.deepEqual([state, timedOut, now.at, clock.timers.size], ["running", true, 10_000, 0]);
});

test("the idle limit stops it after its time, counted from its last use, and records no sample", async (t) => {
  const { session, clock, events } = await showing(t, "Name: ");
  const leave = session.use();
  const cancel = clock.after(2 * HOUR_MS, () => [cancel(), leave()]);
  await clock.runUntil(stopWhenIdle(session, HOUR_MS));
  assert.deepEqual([session.ending.state, clock.now(), clock.timers.size], ["stopped", 3 * HOUR_MS, 0]);
  assert.deepEqual([...new Set(events.map(({ type }) => type))].sort(), ["exit", "output", "shown"]);
});

test("the idle limit leaves no timer behind a program that ends by itself", async (t) => {
  const { session, clock } = await showing(t, "Name: ");
  const watching = stopWhenIdle(session, HOUR_MS);
  session.terminal.write("x\r");
  await watching;
  assert.deepEqual([session.ending.state, clock.timers.size], ["exit", 0]);
});
