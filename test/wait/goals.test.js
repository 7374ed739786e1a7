// Goals, on observations that are made up, so that each order of events is tried with no real time.

import assert from "node:assert/strict";
import { test } from "node:test";
import { listens } from "../../src/wait/goals.ts";
import { UNTOUCHED } from "../../src/wait/last-input.ts";

/** When a wait ends on an idle server that opens its ports at `opensAt`, and prints at each of `printsAt`. */
async function endOfWait({ opensAt, printsAt, known = [], calledAt = 0, portsAt = () => [80] }) {
  const state = { activeAt: 0, input: UNTOUCHED };
  let at = calledAt;
  const goal = listens(state, { offset: 0, waitedTo: 0, ports: known }, async () => (at >= opensAt ? portsAt(at) : []));
  for (; at < 10_000; at += 10) {
    const printed = printsAt.filter((time) => time <= at);
    state.activeAt = printed.at(-1) ?? 0;
    const now = { at, calmMs: at - state.activeAt, offset: printed.length, verdict: "working", sample: {} };
    if (await goal(now, false)) break;
  }
  return at;
}

for (const [name, known] of [
  ["a new port", []],
  ["a port that it has opened again", [80]],
]) {
  test(`a server that starts in silence is waited for until it has spoken of ${name}`, async () => {
    for (let opensAt = 400; opensAt < 2000; opensAt += 10) {
      const bannerAt = opensAt + 200;
      const endedAt = await endOfWait({ opensAt, printsAt: [0, bannerAt], known });
      assert.ok(endedAt > bannerAt && endedAt <= bannerAt + 1500, `opened at ${opensAt}, ended at ${endedAt}`);
    }
  });
}

test("a server that never prints ends the wait within a second of opening its port", async () => {
  for (let opensAt = 0; opensAt < 2000; opensAt += 10) {
    const endedAt = await endOfWait({ opensAt, printsAt: [] });
    assert.ok(endedAt > opensAt && endedAt <= opensAt + 1000, `opened at ${opensAt}, ended at ${endedAt}`);
  }
});

test("a known port that opens again just before the call gets its time too", async () => {
  const endedAt = await endOfWait({ opensAt: 1500, calledAt: 1500, printsAt: [0, 1700], known: [80] });
  assert.ok(endedAt > 1700 && endedAt <= 3000, `ended at ${endedAt}`);
});

test("neither a steady log after one pause nor a port that keeps changing holds the wait", async () => {
  const steady = Array.from({ length: 50 }, (_, n) => 500 + n * 200);
  for (const server of [{ printsAt: [0, ...steady] }, { printsAt: [0], portsAt: (at) => [80, 1000 + at] }]) {
    const endedAt = await endOfWait({ opensAt: 0, ...server });
    assert.ok(endedAt <= 1500, `ended at ${endedAt}`);
  }
});

test("a port that is open for a moment only does not end the wait", async () => {
  assert.equal(await endOfWait({ opensAt: 0, printsAt: [0], portsAt: (at) => (at < 400 ? [80] : []) }), 10_000);
});
