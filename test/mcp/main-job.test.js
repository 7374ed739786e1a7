import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bodyOf, connected, run, statusOf, WAITING, WORKLOADS } from "../support/sandbox.js";
import { gate, needs } from "../support/system.js";

test("debugs a crashing C program in gdb", needs("gcc", "gdb"), async (t) => {
  const { dir, call, start, type } = await connected(t);
  assert.equal((await run("gcc", ["-g", "-o", join(dir, "crash"), join(WORKLOADS, "crash.c")])).code, 0);
  assert.match(await start("gdb -q crash", { timeout: 50 }), new RegExp(String.raw`\n\(gdb\)\n\[t1 ${WAITING}\]$`));
  assert.match(await type("t1", "run\r", { timeout: 50 }), /received signal SIGSEGV[\s\S]*in sum \(n=0x0, count=3\)/);
  assert.match(await type("t1", "bt\r"), /^#0 .* in sum [\s\S]*\n#1 .* in main /);
  assert.equal(await type("t1", "p total\r"), `$1 = 1234\n[${WAITING}]`);
  assert.equal(await call({ action: "stop", id: "t1" }), "[stopped]");
  assert.match(await call({ action: "stream", id: "t1", lines: 3 }), /^\(gdb\) p total\n\$1 = 1234\n/);
});

test("edits a file in vim", needs("vim"), async (t) => {
  const { write, call, start, type } = await connected(t);
  const file = write("a.txt", "one\ntwo\n");
  assert.match(await start("vim a.txt"), /^one\ntwo\n~/);
  assert.match(await type("t1", "jcwthree\x1b"), /^2\|three$/m);
  assert.match(await call({ action: "stdout", id: "t1" }), /^one\nthree\n[\s\S]*, 80x24, cursor 2:5\]$/);
  assert.equal(statusOf(await type("t1", ":wq\r")), "[exit 0]");
  assert.equal(readFileSync(file, "utf8"), "one\nthree\n");
});

test("follows a build with since-last reads, and each reader gets each line once", async (t) => {
  const box = await connected(t);
  const { write, call, start } = box;
  const command = `for n in 1 2 3; do echo step $n; ${gate("go$n")}; done; echo built`;
  assert.equal(await start(command, { until: "step 1" }), "step 1\n[t1 matched]");
  assert.equal(await call({ action: "stream", id: "t1" }), "[running]");
  write("go1", "");
  assert.equal(await call({ action: "stream", id: "t1", until: "step" }), "step 2\n[matched]");
  assert.equal(bodyOf(await call({ action: "stream", id: "t1", since_last: false })), "step 1\nstep 2");
  write("go2", "");
  write("go3", "");
  assert.equal(await call({ action: "stream", id: "t1", timeout: 30 }), "step 3\nbuilt\n[exit 0]");
  const second = await box.mcp();
  assert.equal(await second.call({ action: "stream", id: "t1" }), "step 1\nstep 2\nstep 3\nbuilt\n[exit 0]");
});
