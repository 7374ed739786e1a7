// The monitor on a clock that only the test moves.

import assert from "node:assert/strict";
import { test } from "node:test";
import { EventStream } from "../../src/session/event-stream.ts";
import { LONGEST_PAUSE_MS, Monitor } from "../../src/session/monitor.ts";
import { manualClock } from "../support/clock.js";

function monitored({ bytesPerLook = 0, slackChars } = {}) {
  const clock = manualClock();
  const events = new EventStream(clock);
  const looks = [];
  const monitor = new Monitor(
    events,
    async (record) => {
      looks.push({ at: clock.now(), record });
      return { at: clock.now(), calmMs: 10_000, offset: looks.length * bytesPerLook };
    },
    slackChars,
  );
  return { events, monitor, looks, timers: clock.timers, advance: clock.advance };
}

const never = () => undefined;

test("those who wait share one series of looks, which ends with the last of them", async () => {
  const { monitor, looks, timers, advance } = monitored();
  const waits = [1000, 1000, 500].map((timeoutMs) => monitor.until(never, { timeoutMs }));
  await advance(60_000);
  assert.deepEqual(await Promise.all(waits), [undefined, undefined, undefined]);
  assert.ok(looks.length <= 1000 / LONGEST_PAUSE_MS + 3, `${looks.length} looks`);
  assert.equal(looks.at(-1).at, 1000);
  assert.equal(timers.size, 0);
});

test("output and the exit bring a look at once", async () => {
  const { events, monitor, looks, advance } = monitored();
  const wait = monitor.until(({ at }) => (at === 12 ? "seen" : undefined), { timeoutMs: 1000 });
  for (const [ms, type] of [
    [7, "output"],
    [5, "exit"],
  ]) {
    await advance(ms);
    events.emit({ type });
  }
  assert.equal(await wait, "seen");
  assert.deepEqual(
    looks.map(({ at }) => at),
    [0, 7, 12],
  );
});

test("a flood puts the next look off, until it pauses, has gone on for long, or could overrun the log", async () => {
  const looksDuring = async (floodMs, slackChars) => {
    const { events, monitor, looks, advance } = monitored({ bytesPerLook: 10_000, slackChars });
    void monitor.until(never, { timeoutMs: 1000 });
    for (let ms = 0; ms < 60; ms++) {
      await advance(1);
      if (ms < floodMs) events.emit({ type: "output", text: "x".repeat(100) });
    }
    return looks.slice(0, 2).map(({ at }) => at);
  };
  assert.deepEqual(await looksDuring(15, 1e6), [0, 25]);
  assert.deepEqual(await looksDuring(60, 1e6), [0, 50]);
  assert.deepEqual(await looksDuring(60, 550), [0, 15]);
});

test("one who only watches sets the pace, however much happens", async () => {
  const { events, monitor, looks, advance } = monitored();
  void monitor.until(never, { timeoutMs: 1000, everyMs: 400 });
  for (let n = 0; n < 20; n++) await advance(100).then(() => events.emit({ type: "output" }));
  assert.deepEqual(
    looks.map(({ at }) => at),
    [0, 400, 800, 1000],
  );
});

test("an abort ends a wait and the looking, and a peek is not recorded", async () => {
  const { monitor, looks, timers, advance } = monitored();
  const controller = new AbortController();
  const wait = monitor.until(never, { timeoutMs: 1000, signal: controller.signal });
  await advance(10);
  controller.abort(new Error("cancelled"));
  await assert.rejects(wait, /cancelled/);
  await advance(5000);
  await monitor.peek();
  assert.deepEqual(looks, [
    { at: 0, record: true },
    { at: 5010, record: false },
  ]);
  assert.equal(timers.size, 0);
});

test("one who only peeks records nothing, but for the looks that another asks for", async () => {
  const { monitor, looks, advance } = monitored();
  const peeking = monitor.until(never, { timeoutMs: 1000, everyMs: 250, peeks: true });
  await advance(600);
  await Promise.all([monitor.observe(), advance(1000), peeking]);
  assert.deepEqual(
    looks.map(({ at, record }) => `${at} ${record}`),
    ["0 false", "250 false", "500 false", "600 true", "750 false", "1000 false"],
  );
});
