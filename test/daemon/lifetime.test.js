// The daemon comes when it is needed, once, keeps sessions beyond their clients, and goes by itself.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BUNDLE, bodyOf, connected, sandbox, statusOf, WAITING } from "../support/sandbox.js";
import { eventually, isAlive, needs } from "../support/system.js";
import { childIn, daemonPid, gone, json, kill, LEAVES_A_CHILD, LINUX, processesOf } from "./support.js";

test("list works before any daemon exists, then start; and start works after kill-server", async (t) => {
  const box = await connected(t);
  assert.equal(await daemonPid(box), undefined);
  assert.equal(await box.call({ action: "list" }), "[0 running]");
  assert.equal(await box.start("echo one"), "one\n[t1 exit 0]");
  const first = await daemonPid(box);
  await box.call({ action: "kill-server" });
  assert.equal(await box.start("echo two"), "two\n[t2 exit 0]");
  assert.equal((await box.cli(["kill-server"])).stderr, "[stopped 0]\n");
  assert.equal(await box.start("echo three"), "three\n[t3 exit 0]");
  await gone(first);
});

test("a call that meets a daemon on its way out starts nothing there, and the next one works", async (t) => {
  const box = await connected(t);
  // It outlasts HUP and TERM, so the daemon is busy stopping it for a while.
  const stubborn = "trap '' TERM; trap 'touch stopping' HUP; echo up; while :; do sleep 0.05; done";
  await box.start(stubborn, { until: "up" });
  const killed = box.cli(["kill-server"]);
  await eventually("the stop begins", () => existsSync(join(box.dir, "stopping")));
  const request = { action: "start", command: "cat", timeout: 0 };
  if ((await box.client.callTool({ name: "terminal", arguments: request })).isError) await box.call(request);
  await killed;
  assert.ok(isAlive((await json(box, "ls"))[0].pid));
});

test("a REPL keeps its state across a kill -9 of the MCP server", needs("python3"), async (t) => {
  const box = await connected(t);
  await box.start("python3 -q", { name: "py", until: ">>>" });
  await box.type("py", "answer = 6 * 7\r");
  await kill(box.serverPid);
  const next = await box.mcp();
  assert.equal(await next.call({ action: "list" }), `py ${WAITING} python3 -q\n[1 running]`);
  assert.match(await next.type("py", "answer\r", { until: "42" }), /^42$/m);
});

test("a session gets its caller's environment and folder, not the daemon's", async (t) => {
  const box = sandbox(t);
  const [old, fresh] = ["old", "new"].map((name) => join(box.dir, name));
  for (const folder of [old, fresh]) mkdirSync(folder);
  await box.cli(["ls"], { cwd: old, env: { FOO: "old", ONLY_OLD: "leaked" } });
  rmSync(old, { recursive: true });
  const { start } = await box.mcp({ cwd: fresh, env: { FOO: "new" } });
  assert.equal(bodyOf(await start('echo "$FOO$ONLY_OLD"; pwd -P')), `new\n${fresh}`);
});

test("ten clients that start at once get one daemon, also over a dead one's socket and lock", LINUX, async (t) => {
  const box = sandbox(t);
  await box.cli(["ls"]);
  const dead = await daemonPid(box);
  await kill(dead);
  assert.ok(statSync(join(box.home, "daemon.sock")).isSocket());
  box.write(".terseterm/daemon.lock", String(dead));
  const clients = await Promise.all(Array.from({ length: 10 }, () => box.mcp()));
  const replies = await Promise.all(clients.map(({ start }) => start("echo $PPID", { timeout: 50 })));
  assert.deepEqual([...new Set(replies.map(bodyOf))], [String(await daemonPid(box))]);
  assert.equal(new Set(replies.map(statusOf)).size, 10);
  await eventually("the losers leave", () => processesOf(box).filter((line) => line.endsWith("--server")).length === 1);
});

test("each client has its own reader, and all CLI runs share one", async (t) => {
  const box = await connected(t);
  const other = await box.mcp();
  await box.start("echo hello", { name: "a" });
  const unread = { action: "stream", id: "a" };
  assert.equal(await box.call(unread), "[exit 0]");
  assert.equal(await other.call(unread), "hello\n[exit 0]");
  assert.equal(await other.call(unread), "[exit 0]");
  assert.equal((await box.cli(["stream", "a", "--since-last"])).stdout, "hello\n");
  assert.equal((await box.cli(["stream", "a", "--since-last"])).stdout, "");
});

test("the daemon stays for a client or a live session, then leaves by itself", async (t) => {
  const box = await connected(t, { TERSETERM_LINGER: "1" });
  // Its end shows that more than the linger time has passed.
  const outwait = async () => {
    const control = sandbox(t, { TERSETERM_LINGER: "1.5" });
    await gone(Number((await control.cli(["start", "p", "echo $PPID"])).stdout));
  };
  const pid = Number(bodyOf(await box.start("echo $PPID")));
  await outwait();
  assert.ok(isAlive(pid), "a client keeps it");
  await box.start("cat", { name: "cat", timeout: 0 });
  await box.client.close();
  await outwait();
  assert.ok(isAlive(pid), "a session keeps it");
  await box.cli(["stop", "cat"]);
  await gone(pid);
  assert.ok(!existsSync(join(box.home, "daemon.sock")));
});

test("leaving for idleness spares what a session left running, and kill-server does not", async (t) => {
  const lingering = sandbox(t, { TERSETERM_LINGER: "1" });
  const { stdout } = await lingering.cli(["start", "a", `${LEAVES_A_CHILD}; echo "daemon $PPID"`]);
  await gone(Number(/daemon (\d+)/.exec(stdout)[1]));
  assert.ok(isAlive(childIn(stdout)));
  await kill(childIn(stdout));

  const box = sandbox(t);
  const child = childIn((await box.cli(["start", "a", LEAVES_A_CHILD])).stdout);
  await box.cli(["start", "a", "echo the name is used again"]);
  assert.ok(isAlive(child));
  await box.cli(["kill-server"]);
  assert.ok(!isAlive(child));
});

test("stopping the session that started a daemon leaves that daemon alone", async (t) => {
  const [outer, inner] = [sandbox(t), sandbox(t)];
  const command = `TERSETERM_HOME=${inner.home} terseterm start --timeout 0 kept cat; cat`;
  await outer.cli(["start", "--until", "kept", "--timeout", "50", "a", command]);
  await outer.cli(["kill-server"]);
  assert.ok(isAlive((await json(inner, "ls"))[0].pid));
});

test("--server runs in the foreground until a signal, and a second one gives way", async (t) => {
  const box = sandbox(t);
  const child = spawn(process.execPath, [BUNDLE, "--server"], { env: box.env });
  assert.equal(String((await once(child.stdout, "data"))[0]), `listening on ${box.home}/daemon.sock\n`);
  assert.equal(statSync(box.home).mode & 0o777, 0o700);
  assert.equal(statSync(join(box.home, "daemon.sock")).mode & 0o777, 0o600);
  assert.equal((await box.cli(["--server"])).stdout, "a daemon is already running\n");
  const { pid } = await json(box, "start", "--timeout", "0", "a", "cat");
  child.kill();
  assert.deepEqual(await once(child, "exit"), [0, null]);
  assert.ok(!isAlive(pid));
  assert.match((await box.cli(["stdout", "a"])).stderr, /"a" was lost when the daemon died/);
});

test("a home too long for a socket works, also when reached through a short link", async (t) => {
  const box = sandbox(t);
  const home = join(box.dir, "x".repeat(120), "home");
  box.env.TERSETERM_HOME = home;
  assert.equal(await (await box.mcp()).start("echo hi", { name: "a" }), "hi\n[a exit 0]");
  symlinkSync(home, join(box.dir, "link"));
  assert.equal((await box.cli(["stream", "a"], { env: { TERSETERM_HOME: join(box.dir, "link") } })).stdout, "hi\n");
});

const AS_ROOT = process.getuid?.() === 0 ? {} : { skip: "only root can give a folder away" };

test("a home that belongs to another user is refused, and the server goes on without it", AS_ROOT, async (t) => {
  const box = sandbox(t);
  mkdirSync(box.home);
  chownSync(box.home, 12345, 12345);
  const { stderr, code } = await box.cli(["ls"]);
  assert.match(stderr, /^".*" belongs to another user; set TERSETERM_HOME to your own folder\n$/);
  assert.equal(code, 1);
  const { start } = await box.mcp();
  assert.match(await start("echo hi"), /^hi\n\[t1 exit 0, no daemon: .*belongs to another user.*\]$/);
  assert.ok(!existsSync(join(box.home, "daemon.sock")));
});

test("where no daemon can start, the server runs sessions itself and says so once", async (t) => {
  const box = await connected(t);
  box.write(".terseterm/daemon.sock/in-the-way", "");
  assert.match(await box.start("echo a"), /^a\n\[t1 exit 0, no daemon: .*cannot start.*\]$/);
  assert.equal(await box.start("echo b"), "b\n[t2 exit 0]");
});

test("with TERSETERM_DAEMON=off that is said once, and sessions end with the server", async (t) => {
  const box = await connected(t, { TERSETERM_DAEMON: "off" });
  const first = await box.start(`${LEAVES_A_CHILD}; cat`, { until: "child \\d+" });
  assert.match(statusOf(first), /no daemon/);
  assert.equal(await box.start("echo b"), "b\n[t2 exit 0]");
  assert.ok(!existsSync(join(box.home, "daemon.sock")));
  assert.match((await box.cli(["ls"])).stderr, /^TERSETERM_DAEMON is off/);
  await box.client.close();
  await gone(childIn(first));
});
