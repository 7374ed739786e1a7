// Ids, and the reaping of idle and ended sessions.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gone, HELLO, json, rawClient } from "../daemon/support.js";
import { connected, sandbox, statusOf } from "../support/sandbox.js";
import { isAlive, needs } from "../support/system.js";

test("engines that share a home never hand out the same id", async (t) => {
  const box = sandbox(t);
  const engines = await Promise.all(
    ["on", "off", "off"].map((daemon) => box.mcp({ env: { TERSETERM_DAEMON: daemon } })),
  );
  const starts = engines.flatMap(({ start }) => Array.from({ length: 20 }, () => start("true", { timeout: 0 })));
  const ids = (await Promise.all(starts)).map((reply) => Number(/t(\d+)/.exec(statusOf(reply))[1]));
  assert.deepEqual(
    ids.sort((a, b) => a - b),
    Array.from({ length: 60 }, (_, n) => n + 1),
  );
});

test("TERSETERM_IDLE stops only sessions that wait for input, unread and unwatched", needs("python3"), async (t) => {
  const box = await connected(t, { TERSETERM_IDLE: "1.5" });
  const usual = await box.mcp({ env: { TERSETERM_IDLE: "" } });
  const prompt = "read -p '> ' x";
  const server = `python3 -c "import socket; s = socket.create_server(('127.0.0.1', 0)); input('> ')"`;
  await usual.start(prompt, { name: "usual" });
  await box.start("sleep 600", { name: "working", timeout: 0 });
  await box.start(server, { name: "serving", until: ">" });
  const waiting = box.start(prompt, { name: "awaited", until: "never", timeout: 50 });
  // In one write, so that the session is never without its viewer.
  const viewer = await rawClient(box);
  const request = { action: "start", name: "watched", command: prompt, timeout: 0 };
  viewer.send(
    HELLO,
    { id: 1, method: "call", params: { request, caller: { env: box.env, cwd: box.dir } } },
    { id: 2, method: "watch", params: { id: "watched" } },
  );
  await viewer.next();
  await viewer.next();
  await box.start(prompt, { name: "idle" });
  const pids = Object.fromEntries((await json(box, "ls")).map(({ id, pid }) => [id, pid]));

  if (pids.idle) await gone(pids.idle);
  assert.match(await box.call({ action: "stream", id: "idle", since_last: false }), /^> ?\n\[stopped\]$/);
  assert.ok(isAlive(pids.watched));
  viewer.socket.destroy();
  await gone(pids.watched);
  for (const id of ["usual", "working", "serving", "awaited"]) assert.ok(isAlive(pids[id]), id);
  await box.call({ action: "stop", id: "awaited" });
  await waiting;
});

test("ended sessions share 64 MiB: the oldest go first, and are said to be gone", async (t) => {
  const box = await connected(t);
  await box.start("echo kept; cat", { name: "live", until: "kept" });
  const flood = `stty -opost; yes ${"x".repeat(78)}$'\\r' | head -c 8000000; echo END`;
  for (let n = 0; n < 9; n++) await box.start(flood, { timeout: 50 });
  assert.match(
    await box.refused({ action: "stream", id: "t1" }),
    /^session "t1" has ended and its log is gone .*64 MiB/,
  );
  for (const id of ["t8", "t9"]) assert.match(await box.call({ action: "stream", id, lines: 1 }), /END\n\[exit 0\]$/);
  assert.match(await box.call({ action: "stream", id: "live", lines: 1 }), /^kept\n/);
});

test("at most 500 ended sessions are kept", async (t) => {
  const box = await connected(t);
  const run = () => box.call({ action: "start", args: ["true"], timeout: 50 });
  await run();
  for (let n = 0; n < 25; n++) await Promise.all(Array.from({ length: 20 }, run));
  assert.match(await box.refused({ action: "stream", id: "t1" }), /log is gone .*500 ended sessions/);
  assert.equal(await box.call({ action: "stream", id: "t2" }), "[exit 0]");
});

for (const id of ["job", undefined]) {
  test(
    `stop ${id ?? "without an id"} ends what an earlier session of the same name left`,
    needs("setsid"),
    async (t) => {
      const { call, start } = await connected(t);
      const reply = await start(
        "setsid sh -c 'echo $$ >pid; exec sleep 999' & until [ -s pid ]; do sleep 0.02; done; cat pid",
        { name: "job" },
      );
      assert.match(reply, /1 still running\]$/);
      await start("true", { name: "job" });
      assert.ok(isAlive(Number.parseInt(reply, 10)));
      await call({ action: "stop", id });
      assert.ok(!isAlive(Number.parseInt(reply, 10)));
    },
  );
}
