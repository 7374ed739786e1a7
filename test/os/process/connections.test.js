// `stop` and a detached server of no known kind. Each listens in the test's own folder, or on loopback.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";
import { describe, test } from "node:test";
import { serversInUse } from "../../../src/os/process/connections.ts";
import { SYSTEM } from "../../../src/os/system.ts";
import { connected, statusOf } from "../../support/sandbox.js";
import { eventually, isAlive, needs } from "../../support/system.js";
import { LINUX, owned, read } from "../processes.js";

/** It greets each client, never closes a connection, and is its own client too. */
const SERVER = `import os, socket, sys
unix = sys.argv[1] == "unix"
kind = socket.AF_UNIX if unix else socket.AF_INET
server = socket.socket(kind); server.bind("server.sock" if unix else ("127.0.0.1", 0)); server.listen()
def dial():
    client = socket.socket(kind); client.connect(server.getsockname()); return client
pid = os.fork()
if pid == 0:
    os.setsid(); held = [dial()]
    while True: held.append(server.accept()[0]); held[-1].send(b"hello")
client = dial(); client.recv(5)
print("up", pid, 0 if unix else server.getsockname()[1], "."); client.recv(1)`;

describe("a detached server", { ...LINUX, ...needs("python3", "ss", "lsof"), concurrency: 2 }, () => {
  for (const kind of ["unix", "tcp"]) {
    test(`on ${kind} is spared and named while an outsider is connected, and ended afterwards`, async (t) => {
      const box = await connected(t);
      box.write("server.py", SERVER);
      const reply = await box.start(`python3 server.py ${kind}`, { until: "up .* \\.", timeout: 50 });
      const [pid, port] = /up (\d+) (\d+)/.exec(reply).slice(1).map(Number);
      owned(box, pid);
      const outsider = port ? connect(port, "127.0.0.1") : connect(join(box.dir, "server.sock"));
      box.onEnd(() => outsider.destroy());
      await once(outsider, "data");
      const stop = async () => statusOf(await box.call({ action: "stop", id: "t1" }));
      assert.match(await stop(), new RegExp(`^\\[stopped, spared python\\S* \\(pid ${pid}\\)\\]$`));
      assert.ok(isAlive(pid));

      const asOnMac = () => serversInUse(new Map([[pid, [{ pid }]]]), { ...SYSTEM, platform: "darwin" });
      assert.deepEqual(await asOnMac(), [pid]);
      await once(outsider.destroy(), "close");
      if (port) assert.deepEqual(await asOnMac(), []);
      assert.equal(await stop(), "[stopped]");
      assert.ok(!isAlive(pid));
    });
  }
});

const asRoot = process.getuid?.() === 0 ? needs("su", "setsid") : { skip: "needs root, to run su" };
test("a detached child of su - is counted and named", { ...LINUX, ...asRoot }, async (t) => {
  const box = await connected(t);
  const inner = "setsid sleep 600 </dev/null >/dev/null 2>&1 & echo $!";
  await box.start("sleep 600", { timeout: 0 });
  // A child that is slow to redirect its input would still have the terminal, which is a proof.
  const reply = await box.start(`su - nobody -s /bin/sh -c '${inner}' </dev/null >pid 2>&1`, {
    until: "never printed",
  });
  const pid = owned(box, Number(await eventually("its pid", () => /^\d+$/m.exec(read(box, "pid"))?.[0])));
  assert.equal(reply, "[t2 exit 0, no match, 1 still running]");
  assert.equal(await box.call({ action: "stop", id: "t1" }), "[stopped]");
  assert.match(await box.call({ action: "stop", id: "t2" }), new RegExp(`survived: sleep \\(pid ${pid}\\)`));
});
