// What must hold on Linux, macOS and Windows alike, through the MCP client. Needs only Node and the system's shell.

import assert from "node:assert/strict";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bodyOf, connected, statusOf } from "../support/sandbox.js";
import { eventually, isAlive } from "../support/system.js";

const WINDOWS = process.platform === "win32";
const PATIENT = { timeout: 50 };
const TO_THE_END = { until: "never printed", ...PATIENT };

async function open(t) {
  const box = await connected(t, WINDOWS ? { SHELL: undefined } : {});
  const node = (source, { words = [], ...more } = {}) =>
    box.call({ action: "start", args: [process.execPath, box.write("program.cjs", source), ...words], ...more });
  return { ...box, node };
}

test("a command runs in the system's shell, and gives its output and its program's exit code", async (t) => {
  const box = await open(t);
  box.write("fail.cjs", "console.log('boom é€'); process.exitCode = 3");
  assert.equal(await box.start("node fail.cjs", TO_THE_END), "boom é€\n[t1 exit 3, no match]");
});

test("args, env and cwd arrive as they were given", async (t) => {
  const box = await open(t);
  box.write("a folder/file", "");
  const words = ["a b", '"q r"', "", "back\\", "$X %X% & é"];
  const source = `const { argv, env, stdout } = process;
    console.log(JSON.stringify([argv.slice(2), env.X, require("fs").realpathSync.native("."), stdout.isTTY]))`;
  const reply = await box.node(source, { words, env: { X: "é 1" }, cwd: "a folder", cols: 500, ...TO_THE_END });
  assert.deepEqual(JSON.parse(bodyOf(reply)), [words, "é 1", realpathSync.native(join(box.dir, "a folder")), true]);
  assert.match(await box.refused({ action: "start", args: ["no-such-tool"] }), /^no program/);
});

test("no output is lost at the exit", async (t) => {
  const box = await open(t);
  const source = `process.stdout.write(Array.from({ length: 5000 }, (_, n) => "line " + n + "\\n").join("") + "END")`;
  assert.match(await box.node(source, TO_THE_END), /line 4999\nEND\n\[t1 exit 0/);
});

test("a shell takes input, reports a failure, and has terseterm on its PATH", async (t) => {
  const box = await open(t);
  assert.match(statusOf(await box.call({ action: "start", ...PATIENT })), /^\[t1 ready/);
  assert.match(await box.type("t1", 'node -p "6*7"\r', PATIENT), /42\n[\s\S]*\[ready\]$/);
  assert.equal(statusOf(await box.type("t1", 'node -e "process.exit(7)"\r', PATIENT)), "[ready, status 7]");
  assert.match(await box.type("t1", "terseterm ls\r", PATIENT), /^t1 /m);
});

test("a program sees a resize, keys and C-c", async (t) => {
  const box = await open(t);
  const source = `const { stdin, stdout } = process;
    stdout.on("resize", () => console.log("now " + stdout.columns + "x" + stdout.rows));
    stdin.setRawMode(true).on("data", (keys) => {
      if (keys.includes(3)) process.exit(5);
      if (keys.includes("\\x1b[A")) console.log("went up");
    });
    console.log("armed")`;
  await box.node(source, { until: "armed", ...PATIENT });
  await box.call({ action: "resize", id: "t1", cols: 100, rows: 30 });
  assert.match(await box.call({ action: "stdout", id: "t1", until: "now 100x30", ...PATIENT }), /now 100x30/);
  assert.match(await box.press("t1", "Up", { until: "went up", ...PATIENT }), /went up/);
  assert.match(statusOf(await box.press("t1", "C-c", TO_THE_END)), /^\[exit 5/);
});

test("INT interrupts a program that reads no keys", async (t) => {
  const box = await open(t);
  const source = `process.on("SIGINT", () => process.exit(6)); setInterval(() => {}, 1000); console.log("armed")`;
  await box.node(source, { until: "armed", ...PATIENT });
  await box.call({ action: "stop", id: "t1", signal: "INT" });
  assert.match(statusOf(await box.call({ action: "stream", id: "t1", ...TO_THE_END })), /^\[exit 6/);
});

test("a server's port is named, and stop ends it with its detached child", async (t) => {
  const box = await open(t);
  const source = `const options = { detached: true, stdio: "ignore", windowsHide: true };
    const child = require("child_process").spawn(process.execPath, ["-e", "setTimeout(() => {}, 300000)"], options);
    const server = require("net").createServer().listen(0, "127.0.0.1", () =>
      console.log(["facts", server.address().port, process.pid, child.pid].join(" ")))`;
  const reply = await box.node(source, { until: "facts \\d+ \\d+ \\d+", ...PATIENT });
  const [port, ...pids] = /facts (\d+) (\d+) (\d+)/.exec(reply).slice(1).map(Number);
  assert.match(statusOf(reply), new RegExp(`listening :${port}\\b`));
  assert.equal(statusOf(await box.call({ action: "stop", id: "t1" })), "[stopped]");
  await eventually("both are gone", () => !pids.some(isAlive));
});

test("a session outlives its client, and the CLI reaches it through the daemon", async (t) => {
  const box = await open(t);
  await box.node("console.log('kept'); process.stdin.resume()", { until: "kept", ...PATIENT });
  await box.client.close();
  assert.match((await box.cli(["stream", "t1"])).stdout, /^kept$/m);
  assert.equal((await box.cli(["stop", "t1"])).stderr.trim(), "[stopped]");
});
