import assert from "node:assert/strict";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { feedAddress, openFeed } from "../../src/feed/client.ts";
import { offerFeed } from "../../src/feed/server.ts";
import { FEED_LIMITS } from "../../src/protocol/feed.ts";
import { eventually } from "../support/system.js";

const frame = (time, bytes = 0) => {
  return { type: "frame", time, jpeg: `/9j/${"A".repeat(bytes)}`, width: 8, height: 6, url: "about:blank", title: "" };
};

function newHome(t, name = "home") {
  const root = mkdtempSync(join(tmpdir(), "tt-feed-"));
  t.after(() => rmSync(root, { recursive: true }));
  return join(root, name);
}

async function offer(t, home, marker = "m") {
  const seen = { watched: [], inputs: [] };
  const source = { watched: (on) => seen.watched.push(on), input: (input) => seen.inputs.push(input) };
  const feed = await offerFeed({ TERSETERM_HOME: home, TERSETERM_SESSION: marker }, source);
  t.after(() => feed?.close());
  return { feed, ...seen };
}

async function consume(home, marker = "m") {
  const events = [];
  return { events, feed: await openFeed(home, marker, (event) => events.push(event)) };
}

for (const [kind, name] of Object.entries({ short: "home", long: "h".repeat(150) })) {
  test(`frames go out and input comes in, in a home with a ${kind} path`, async (t) => {
    const home = newHome(t, name);
    const program = await offer(t, home);
    const first = await consume(home);
    await eventually("a consumer", () => program.watched.length === 1);
    program.feed.publish(frame(1));
    const late = await consume(home);
    await eventually("both frames", () => first.events.length + late.events.length === 2);
    assert.deepEqual([first.events, late.events], [[frame(1)], [frame(1)]]);

    late.feed.send({ type: "key", key: "Enter" });
    await eventually("the key", () => program.inputs.length === 1);
    assert.deepEqual(program.inputs, [{ type: "key", key: "Enter", modifiers: [] }]);
    first.feed.close();
    late.feed.close();
    await eventually("the last one left", () => program.watched.length === 2);
    assert.deepEqual(program.watched, [true, false]);
    program.feed.close();
    assert.equal(existsSync(feedAddress(home, "m")), false);
  });
}

test("a feed belongs to one session and one program, and replaces what a killed one left", async (t) => {
  const home = newHome(t);
  assert.equal((await offer(t, home, "")).feed, undefined);
  writeFileSync(feedAddress(home, "m"), "");
  assert.equal((await consume(home)).feed, undefined);
  assert.ok((await offer(t, home)).feed);
  assert.equal((await offer(t, home)).feed, undefined);
  assert.equal((await consume(home, "other")).feed, undefined);
});

test("a stalled consumer skips to the newest frame, and misses no click", async (t) => {
  const home = newHome(t);
  const program = await offer(t, home);
  const { feed, events } = await consume(home);
  await eventually("a consumer", () => program.watched.length === 1);
  feed.pause();
  for (let time = 1; time <= 100; time++) {
    program.feed.publish(frame(time, 500_000));
    program.feed.publish({ type: "click", time, x: 1, y: 2, by: "model" });
    await new Promise(setImmediate);
  }
  feed.resume();
  await eventually("the newest frame", () => events.some(({ type, time }) => type === "frame" && time === 100));
  assert.equal(events.filter(({ type }) => type === "click").length, 100);
  assert.ok(events.length < 105, `${events.length} events`);
});

test("bad or oversized messages end only the connection that carried them", async (t) => {
  const home = newHome(t);
  const program = await offer(t, home);
  for (const bad of ["nonsense\n", '{"type":"wheel","x":1e99}\n', "x".repeat(FEED_LIMITS.inputBytes + 1)]) {
    const socket = connect(feedAddress(home, "m")).on("error", () => {});
    socket.resume().write(bad);
    await new Promise((resolve) => socket.on("close", resolve));
  }
  assert.deepEqual(program.inputs, []);

  const { feed, events } = await consume(home);
  feed.send({ type: "text", text: "still here" });
  await eventually("the text", () => program.inputs.length === 1);
  program.feed.publish({ ...frame(1), jpeg: "PHN2Zz4=" });
  await feed.closed;
  assert.deepEqual(events, []);
});
