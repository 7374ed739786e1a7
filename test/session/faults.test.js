// No program or pattern may stall, bloat or crash the daemon. How fast it stays meanwhile is in bench/speed.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { daemonPid, ON_LINUX, residentMiB, stalledViewer, writeCallsOf } from "../support/load.js";
import { bodyOf, connected, statusOf } from "../support/sandbox.js";
import { gate } from "../support/system.js";

const patient = { timeout: 50 };

async function withBystander(t) {
  const box = await connected(t);
  await box.start("bash --norc", { name: "other", ...patient });
  const answers = async () => assert.equal(await box.type("other", "echo $((6*7))\r", patient), "42\n[ready]");
  box.onEnd(() => assert.ok(!existsSync(join(box.home, "daemon.log")), "the daemon logged an error"));
  return { ...box, answers };
}

/** Were each line or each byte kept, either flood would take the daemon over its limit. */
const FLOODS = {
  "70 million short lines": { line: "y", lines: 70e6 },
  "160 MB": { line: "y".repeat(78), lines: 2e6 },
};

for (const [name, { line, lines }] of Object.entries(FLOODS)) {
  test(`${name} with a stalled viewer: memory is bounded, others answer, and C-c works`, ON_LINUX, async (t) => {
    const box = await withBystander(t);
    const pid = await daemonPid(box);
    // The kernel passes output on several times as fast when it has no newlines to convert.
    await box.start(`stty -opost; yes ${line}$'\\r'`, { name: "flood", until: "yy|y\\ny", ...patient });
    stalledViewer(box, "flood");
    for (let passed = 0; passed < lines; ) {
      const reply = await box.call({ action: "stream", id: "flood", timeout: 1 });
      assert.match(reply, /^y+ \[x\d+\]$[\s\S]*\[running\]$/m);
      for (const [, first, last] of reply.matchAll(/^\[lines (\d+)-(\d+) gone\]$/gm)) passed += last - first + 1;
      for (const [, count] of reply.matchAll(/ \[x(\d+)\]$/gm)) passed += Number(count);
      await box.answers();
      assert.ok(residentMiB(pid) < 250, "the limit that the design sets");
    }
    assert.equal(statusOf(await box.press("flood", "C-c", patient)), "[killed SIGINT]");
  });
}

test("900 KB to a program that does not read: no spinning, and stop works", ON_LINUX, async (t) => {
  const box = await withBystander(t);
  const pid = await daemonPid(box);
  await box.start("stty raw -echo; echo up; sleep 60", { name: "deaf", until: "up", ...patient });
  const before = writeCallsOf(pid);
  assert.match(await box.type("deaf", "x".repeat(900_000), { timeout: 2 }), /^\[running, 8\d{5} input bytes unread\]$/);
  assert.ok(writeCallsOf(pid) - before < 300, "a spin makes many thousands");
  await box.answers();
  for (let n = 0; n < 3; n++) await box.type("deaf", "x".repeat(900_000), { timeout: 0 });
  assert.match(await box.refused({ action: "stdin", id: "deaf", data: "x".repeat(900_000) }), /limit of 4 MiB/);
  assert.equal(await box.call({ action: "stop", id: "deaf" }), "[stopped]");
});

test("C-c gets past input that nobody reads, and says what it dropped", async (t) => {
  const { start, type, press } = await connected(t);
  await start("stty -echo; echo up; exec sleep 60", { until: "up", ...patient });
  await type("t1", "line\r".repeat(100_000), { timeout: 0.2 });
  assert.match(await press("t1", "C-c", patient), /^\[killed SIGINT, dropped \d+ unread input bytes\]$/);
});

test("input that was queued for a program that exits goes nowhere else", async (t) => {
  const { start, type, call, write } = await connected(t);
  await start(`stty raw -echo; echo up; ${gate("go")}`, { until: "up", ...patient });
  await type("t1", "x".repeat(500_000), { timeout: 0 });
  write("go", "");
  assert.equal(statusOf(await call({ action: "stream", id: "t1", ...patient })), "[exit 0]");
  assert.equal(await start("stty raw min 0 time 5; wc -c | tr -d ' '", { until: "never" }), "0\n[t2 exit 0, no match]");
});

test("a large input arrives whole once the program reads", async (t) => {
  const { start, type } = await connected(t);
  await start("stty raw -echo; echo up; sleep 0.5; head -c 900000 | wc -c | tr -d ' '", { until: "up", ...patient });
  assert.match(await type("t1", "x".repeat(900_000), { until: "never", ...patient }), /^ *900000\n\[exit 0/);
});

test("huge counts in escape sequences", async (t) => {
  const { start, answers } = await withBystander(t);
  const sequences = [..."LMSTbIZ@PX"].map((final) => `x\\033[2000000000${final}`).join("");
  assert.match(await start(`printf '\\033[3000000L${sequences}\\r\\nafter'`, patient), /after\n\[t1 exit 0\]$/);
  await answers();
});

test("costly sequences without end, on the largest screen", async (t) => {
  const { call, start, answers } = await withBystander(t);
  await start("yes \"$(printf '\\033[499L\\033[2Jx\\033[4096b')\"", {
    name: "costly",
    cols: 1000,
    rows: 500,
    timeout: 0,
  });
  for (let n = 0; n < 5; n++) await answers();
  assert.match(await call({ action: "list" }, { timeout: 20_000 }), /^costly running/m);
  assert.equal(await call({ action: "stop", id: "costly" }, { timeout: 20_000 }), "[stopped]");
});

test("2 MB of random bytes", async (t) => {
  const { call, start, answers } = await withBystander(t);
  const [reply] = await Promise.all([start("stty -echo; head -c 2000000 /dev/urandom", patient), answers()]);
  assert.match(statusOf(reply), /^\[t1 exit 0/);
  for (const read of [{ action: "stdout" }, { action: "stream", lines: 500 }, { action: "stream", grep: "a" }])
    await call({ ...read, id: "t1" });
  await answers();
});

test("a program that asks and asks without reading the answers", async (t) => {
  const { start, answers } = await withBystander(t);
  const reply = await start(
    "stty raw -echo; yes \"$(printf '\\033[6n')\" | head -c 3000000 | tr -d '\\n'; echo end",
    patient,
  );
  assert.equal(bodyOf(reply), "end");
  await answers();
});

test("a runaway pattern is stopped and named, and loses no output", async (t) => {
  const { call, start, refused, answers } = await withBystander(t);
  const line = `${"a".repeat(60)}!`;
  const tooSlow = /^pattern "\^\(a\+\)\+\$" ran over the limit of 250 ms; simplify it/;
  const started = await refused({ action: "start", command: `echo ${line}; sleep 99`, until: "^(a+)+$" });
  assert.match(started, tooSlow);
  assert.match(started, /t1 was started/);
  for (const read of [{ action: "stream" }, { action: "stream", since_last: true }, { action: "stdout" }]) {
    const [message] = await Promise.all([refused({ ...read, id: "t1", grep: "^(a+)+$" }), answers()]);
    assert.match(message, tooSlow);
  }
  assert.equal(await call({ action: "stream", id: "t1" }), `${line}\n[running]`);
  assert.equal(await start("true"), "[t2 exit 0]");
});
