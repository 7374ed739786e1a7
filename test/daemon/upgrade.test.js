// Releases that meet on one socket.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { PROTOCOL, VERSION } from "../../src/protocol/version.ts";
import { run, sandbox } from "../support/sandbox.js";
import { gate, isAlive } from "../support/system.js";
import { daemonPid, gone, HELLO, json, rawClient, releaseAs } from "./support.js";

const OLD = "0.0.1";
const cliOf = (box, bundle) => (args) => run(process.execPath, [bundle, ...args], { env: box.env, cwd: box.dir });

test("an older daemon's sessions stay reachable, and it makes way once they are done", async (t) => {
  const box = sandbox(t);
  await cliOf(box, releaseAs(box, OLD))(["start", "--timeout", "0", "kept", "read x; echo got $x; cat"]);
  const { daemon } = await json(box, "version");
  assert.equal(daemon.version, OLD);
  const tool = await box.mcp();
  assert.match(await tool.type("kept", "it\r", { until: "got" }), /got it/);
  await tool.call({ action: "stop", id: "kept" });
  await tool.client.close();

  assert.equal((await box.cli(["start", "new", "echo hi"])).stdout, "hi\n");
  assert.equal((await json(box, "version")).daemon.version, VERSION);
  await gone(daemon.pid);
});

test("an older daemon stays until the end of its last session has been read", async (t) => {
  const box = sandbox(t);
  const old = cliOf(box, releaseAs(box, OLD));
  const command = `${gate("go")}; echo built`;
  const { pid } = JSON.parse((await old(["start", "--json", "--timeout", "0", "build", command])).stdout);
  box.write("go", "");
  await gone(pid);
  assert.equal((await box.cli(["stream", "build"])).stdout, "built\n");
  await box.cli(["ls"]);
  assert.equal((await json(box, "version")).daemon.version, VERSION);
});

test("a newer daemon does not make way for an older client, nor for its own pre-release", async (t) => {
  const box = sandbox(t);
  await box.cli(["ls"]);
  const pid = await daemonPid(box);
  for (const version of [OLD, `${VERSION}-rc.1`])
    assert.equal((await cliOf(box, releaseAs(box, version))(["ls"])).code, 0);
  assert.equal(await daemonPid(box), pid);
});

test("a client of another protocol is told who is there, and ends sessions only by asking", async (t) => {
  const box = sandbox(t);
  const { pid } = await json(box, "start", "--timeout", "0", "kept", "cat");
  const hello = { ...HELLO.hello, protocol: PROTOCOL + 1, version: "99.0.0", unknownField: true };
  const first = await rawClient(box);
  first.send({ hello });
  const expected = { protocol: PROTOCOL, version: VERSION, pid: await daemonPid(box), sessions: 1, leaving: false };
  assert.deepEqual(await first.next(), { hello: expected });
  assert.equal(await first.next(), undefined);
  assert.ok(isAlive(pid));

  const second = await rawClient(box);
  second.send({ hello: { ...hello, kill: true } });
  assert.equal((await second.next()).hello.leaving, true);
  assert.equal(await second.next(), undefined);
  assert.ok(!isAlive(pid));
});

test("facing a daemon of another protocol, the reason is given and nothing is killed", async (t) => {
  const box = sandbox(t);
  mkdirSync(box.home);
  const heard = [];
  const hello = { protocol: PROTOCOL - 1, version: OLD, pid: process.pid, sessions: 2, leaving: false };
  const server = createServer((socket) =>
    socket.once("data", (line) => {
      heard.push(JSON.parse(line));
      socket.end(`${JSON.stringify({ hello })}\n`);
    }),
  );
  await once(server.listen(join(box.home, "daemon.sock")), "listening");
  box.onEnd(() => void server.close());

  const reason = /daemon 0\.0\.1 \(pid \d+\) holds 2 live sessions and speaks another protocol; .*kill-server/;
  assert.match((await box.cli(["ls"])).stderr, reason);
  assert.match((await box.cli(["version"])).stdout, /daemon 0\.0\.1/);
  const { start, refused } = await box.mcp();
  assert.match(await refused({ action: "stream", id: "dev" }), reason);
  assert.equal(await start("echo still useful"), "still useful\n[t1 exit 0]");
  assert.deepEqual(
    heard.map((frame) => frame.hello.kill),
    [undefined, undefined, undefined],
  );
});
