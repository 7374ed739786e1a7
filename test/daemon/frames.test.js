// What arrives on the socket is bounded and validated, and nothing that arrives there harms another client.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { daemonAddress, freshAddress, retireAddress } from "../../src/daemon/address.ts";
import { ClientFrame } from "../../src/daemon/frames.ts";
import { frameReader } from "../../src/protocol/json-lines.ts";
import { LIMITS } from "../../src/protocol/limits.ts";
import { connected, sandbox } from "../support/sandbox.js";
import { daemonPid, HELLO, rawClient } from "./support.js";

const seed = 5;
const caller = { env: {}, cwd: "/" };
const LIST = { method: "call", params: { request: { action: "list" }, caller } };

async function greeted(box) {
  const client = await rawClient(box);
  client.send(HELLO);
  await client.next();
  return client;
}

test("frames come out whole however their bytes are split, up to the first bad one", () => {
  const frame = fc.record({
    id: fc.nat(),
    method: fc.string({ unit: "binary" }),
    params: fc.string({ unit: "grapheme" }),
  });
  const junk = fc.option(fc.uint8Array(), { nil: undefined });
  const property = fc.property(fc.array(frame), junk, fc.infiniteStream(fc.nat(40)), (frames, bad, sizes) => {
    const good = Buffer.from(frames.map((each) => `${JSON.stringify(each)}\n`).join(""));
    const bytes = bad ? Buffer.concat([good, bad, Buffer.from("\n"), good]) : good;
    const [seen, complaints] = [[], []];
    const feed = frameReader(ClientFrame, 1024 * 1024, seen.push.bind(seen), complaints.push.bind(complaints));
    for (let at = 0, size = 0; at < bytes.length; at += size) {
      size = sizes.next().value + 1;
      feed(bytes.subarray(at, at + size));
    }
    assert.equal(JSON.stringify(seen), JSON.stringify(frames));
    assert.equal(complaints.length, bad ? 1 : 0);
  });
  fc.assert(property, { seed, numRuns: 500 });
});

test("fuzzed frames get an answer or a hang-up, and the daemon and its session go on", async (t) => {
  const box = await connected(t);
  await box.start("while read x; do echo got $x; done", { name: "kept", timeout: 0 });
  await box.start("echo target", { name: "ended" });
  const pid = await daemonPid(box);

  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(-1, 0, 0.001, 3, 1e21, "", "(", "__proto__", true),
  );
  const id = fc.oneof({ weight: 4, arbitrary: fc.constant("ended") }, odd);
  const fields = ["cols", "rows", "lines", "from", "column", "grep", "context", "data", "keys", "parts", "since_last"];
  // No start, as its text would be run; and no kill-server.
  const action = fc.constantFrom(
    "stdin",
    "type",
    "stdout",
    "stream",
    "list",
    "stop",
    "resize",
    "wait",
    "term-size",
    "x",
  );
  const request = fc
    .tuple(action, id, fc.dictionary(fc.constantFrom(...fields), odd, { maxKeys: 2 }))
    .map(([action, id, more]) => ({ ...more, action, id }));
  const call = fc.oneof(
    { weight: 4, arbitrary: request.map((request) => ({ method: "call", params: { request, caller } })) },
    fc.record({
      method: fc.constantFrom("watch", "press"),
      params: fc.record({ id, size: odd, text: odd }, { requiredKeys: ["id"] }),
    }),
    fc.record({ method: fc.constantFrom("call", "constructor", "__proto__", ""), params: odd }),
  );
  const line = (value) => Buffer.from(`${JSON.stringify(value)}\n`);
  const valid = fc.tuple(fc.integer({ min: 1, max: 5 }), call).map(([id, rest]) => line({ id, ...rest }));
  const piece = fc.oneof(
    { weight: 12, arbitrary: valid },
    fc.record({ cancel: fc.nat(5) }).map(line),
    fc.oneof(odd, fc.constant(HELLO)).map(line),
    fc.uint8Array().map((bytes) => Buffer.from([...bytes, 10])),
    fc.tuple(valid, fc.nat()).map(([bytes, at]) => Buffer.from([...bytes.subarray(0, at % bytes.length), 10])),
  );

  const outcomes = { answered: 0, refused: 0, hungUp: 0 };
  const property = fc.asyncProperty(fc.nat(9), fc.array(piece), async (manners, pieces) => {
    const client = manners > 0 ? await greeted(box) : await rawClient(box);
    client.socket.write(Buffer.concat([...pieces, line({ id: 99, ...LIST })]));
    let frame = await client.next();
    for (; frame && frame.id !== 99; frame = await client.next()) {
      if (frame.error) assert.doesNotMatch(frame.error, /\n/);
      outcomes[frame.error ? "refused" : "answered"]++;
    }
    if (frame) assert.equal(frame.result.result.kind, "list");
    else outcomes.hungUp++;
    client.socket.destroy();
  });
  await fc.assert(property, { seed, numRuns: 800 });

  for (const [outcome, count] of Object.entries(outcomes)) assert.ok(count > 50, `only ${count} ${outcome}`);
  assert.equal(await daemonPid(box), pid);
  assert.match(await box.type("kept", "it\r", { until: "got it" }), /^got it\n/);
  const log = join(box.home, "daemon.log");
  assert.equal(existsSync(log) ? readFileSync(log, "utf8") : "", "", "no input is an internal error");
});

test("a frame over the limit is refused by name without waiting for its end", async (t) => {
  const box = await connected(t);
  await box.start("echo kept", { name: "a" });
  const client = await greeted(box);
  client.socket.write(Buffer.alloc(LIMITS.requestFrameBytes + 1, "x"));
  assert.match((await client.next()).error, /over the limit of 8 MiB/);
  assert.equal(await client.next(), undefined);

  const huge = { action: "start", command: "true", env: { BIG: "x".repeat(LIMITS.requestFrameBytes) } };
  assert.match(await box.refused(huge), /over the limit of 8 MiB/);
  assert.equal(await box.call({ action: "stream", id: "a" }), "[exit 0]", "the client keeps its connection and place");
});

test("calls under way are limited in number, and each needs its own id", async (t) => {
  const box = await connected(t);
  await box.start("sleep 600", { name: "a", timeout: 0 });
  const client = await greeted(box);
  const watch = (id) => client.send({ id, method: "watch", params: { id: "a" } });
  const nextError = async () => (await client.next()).error ?? nextError();
  watch(1);
  watch(1);
  assert.match(await nextError(), /call 1 is still under way/);
  for (let id = 2; id <= 1025; id++) watch(id);
  assert.match(await nextError(), /limit of 1024 calls at once/);
});

test("on Windows each daemon has a pipe of its own, which only the home tells", (t) => {
  const { home } = sandbox(t);
  assert.notEqual(daemonAddress(home, "win32"), daemonAddress(home, "win32"));
  const first = freshAddress(home, "win32");
  assert.match(first, /^\\\\\.\\pipe\\terseterm-[\w-]+$/);
  assert.equal(daemonAddress(home, "win32"), first);
  const second = freshAddress(home, "win32");
  assert.notEqual(second, first);
  retireAddress(home, "win32");
  assert.notEqual(daemonAddress(home, "win32"), second);
});
