// The daemon when the world around it breaks.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { BUNDLE, bodyOf, connected, run, sandbox, statusOf } from "../support/sandbox.js";
import { eventually, isAlive } from "../support/system.js";
import { childIn, daemonPid, gone, json, kill, LEAVES_A_CHILD } from "./support.js";

const ECHOES = "while read x; do echo got $x; done";
const stillAnswers = async ({ type }, id) => assert.match(await type(id, "it\r", { until: "got it" }), /got it/);

/** Starts the sandbox's daemon under a shell's `ulimit`. */
async function startLimited(box, limit) {
  const { code, stderr } = await run("sh", ["-c", `ulimit ${limit}; exec "$@"`, "sh", process.execPath, BUNDLE, "ls"], {
    env: box.env,
  });
  assert.equal(code, 0, stderr);
}

test("after a kill -9 of the daemon, calls say what was lost, and start works again", async (t) => {
  const box = await connected(t);
  const child = childIn(await box.start(`${LEAVES_A_CHILD}; trap - HUP; cat`, { name: "dev", until: "child \\d+" }));
  await box.start("cat", { timeout: 0 });
  const pids = (await json(box, "ls")).map(({ pid }) => pid);
  const waiting = box.refused({ action: "stream", id: "dev", until: "never", timeout: 50 });
  await box.call({ action: "list" });
  await kill(await daemonPid(box));

  assert.match(await waiting, /daemon has ended, and its sessions with it/);
  await Promise.all(pids.map(gone));
  const lost = (id) => `session "${id}" was lost when the daemon died; start it again`;
  assert.equal(await box.refused({ action: "stdin", id: "dev", data: "x" }), lost("dev"));
  assert.equal((await box.cli(["stdout", "t1"])).stderr, `${lost("t1")}\n`);
  assert.equal(await box.start("echo again"), "again\n[t2 exit 0]");
  assert.ok(isAlive(child));
  await box.call({ action: "stop", id: "dev" });
  assert.ok(!isAlive(child), "stop still finds what a lost session left");
  assert.equal(await box.start("echo again", { name: "dev" }), "again\n[dev exit 0]");
});

test("a daemon that is frozen is named, and neither replaced nor killed", async (t) => {
  const box = sandbox(t);
  const session = await json(box, "start", "--timeout", "0", "a", "cat");
  const pid = await daemonPid(box);
  process.kill(pid, "SIGSTOP");
  const { stderr } = await box.cli(["ls"]).finally(() => process.kill(pid, "SIGCONT"));
  assert.match(stderr, new RegExp(`does not answer; .*pid ${pid}`));
  assert.equal((await json(box, "ls"))[0].pid, session.pid);
});

test("when every write to disk fails, the daemon starts and sessions work", async (t) => {
  const box = sandbox(t);
  await startLimited(box, "-f 0");
  const tool = await box.mcp();
  assert.equal(await tool.start("ulimit -f"), "0\n[t1 exit 0]");
  assert.ok(!existsSync(join(box.home, "sessions.json")), "the write did fail");
  await tool.start(undefined, { name: "shell" });
  assert.match(await tool.type("shell", "echo $((6*7))\r", { until: "42" }), /42/);
  assert.equal(await tool.call({ action: "stop", id: "shell" }), "[stopped]");
});

test("state files that are damaged or cannot be replaced are logged, and stop nothing", async (t) => {
  const box = await connected(t);
  box.write(".terseterm/sessions.json/in-the-way", "");
  box.write(".terseterm/ids", "not a folder");
  assert.equal(await box.start("echo a"), "a\n[t1 exit 0]");
  assert.equal(await box.start("echo b"), "b\n[t2 exit 0]");
  assert.match(readFileSync(join(box.home, "daemon.log"), "utf8"), /sessions\.json/);
  await box.cli(["kill-server"]);
  rmSync(join(box.home, "sessions.json"), { recursive: true });
  box.write(".terseterm/sessions.json", '{"format":1,"sessions":[["a"');
  assert.equal(await box.start("echo c", { name: "a" }), "c\n[a exit 0]");
});

for (const what of [".terseterm", ".terseterm/daemon.sock"]) {
  test(`when ${what} is deleted, the daemon makes it again and keeps its sessions`, async (t) => {
    const box = await connected(t);
    await box.start(ECHOES, { timeout: 0 });
    const pid = await daemonPid(box);
    for (let round = 0; round < 2; round++) {
      // The daemon may put its socket back while the folder is still being emptied.
      await eventually("it is deleted", () =>
        rm(join(box.dir, what), { recursive: true }).then(
          () => true,
          () => false,
        ),
      );
      await eventually("a new socket", async () => existsSync(join(box.home, "daemon.sock")) && (await daemonPid(box)));
      assert.equal(await daemonPid(box), pid);
    }
    await stillAnswers(await box.mcp(), "t1");
    assert.match(await box.start("terseterm ls"), /^t1 .*\[t2 exit 0\]$/s);
    await kill(pid);
    assert.match(await box.refused({ action: "stdout", id: "t1" }), /lost|has ended/);
    assert.match(await box.refused({ action: "stdout", id: "t1" }), /lost/);
  });
}

test("a daemon whose socket another has taken gets it back when that one leaves", async (t) => {
  const box = await connected(t);
  await box.start(ECHOES, { name: "kept", timeout: 0 });
  const pid = await daemonPid(box);
  process.kill(pid, "SIGSTOP");
  rmSync(box.home, { recursive: true });
  await box.cli(["ls"]).finally(() => process.kill(pid, "SIGCONT"));
  await stillAnswers(box, "kept");
  assert.notEqual(await daemonPid(box), pid);
  await box.cli(["kill-server"]);
  await eventually("the first daemon is back", async () => (await daemonPid(box)) === pid);
});

test("an idle daemon whose home is deleted leaves, and does not make it again", async (t) => {
  const box = sandbox(t);
  await box.cli(["ls"]);
  const { pid } = JSON.parse(readFileSync(join(box.home, "sessions.json"), "utf8"));
  rmSync(box.home, { recursive: true });
  await gone(pid);
  assert.ok(!existsSync(box.home));
});

test("a deleted folder stops neither its session nor its client", async (t) => {
  const box = sandbox(t);
  const cwd = join(box.dir, "doomed");
  mkdirSync(cwd);
  const tool = await box.mcp({ cwd });
  await tool.start(ECHOES, { name: "a", timeout: 0 });
  rmSync(cwd, { recursive: true });
  await stillAnswers(tool, "a");
  assert.match(await tool.refused({ action: "start", command: "pwd" }), /doomed" is no folder|has been deleted/);
  assert.equal(bodyOf(await tool.start("pwd", { cwd: box.dir })), box.dir);

  const script = 'mkdir gone; cd gone; rmdir ../gone; "$@" ls && "$@" start b pwd';
  const { stdout, stderr } = await run("sh", ["-c", script, "sh", process.execPath, BUNDLE], {
    cwd: box.dir,
    env: box.env,
  });
  assert.match(stdout, /^a /);
  assert.match(stderr, /folder has been deleted; pass an absolute cwd/);
});

test("under a low descriptor limit start is refused in time for all else to go on working", async (t) => {
  const box = sandbox(t);
  await startLimited(box, "-n 64");
  const tool = await box.mcp();
  const child = childIn(await tool.start(`${LEAVES_A_CHILD}; ${ECHOES}`, { name: "a", until: "child \\d+" }));
  const request = { action: "start", command: "cat", timeout: 0 };
  let started = 0;
  while (!(await tool.client.callTool({ name: "terminal", arguments: request })).isError) assert.ok(++started < 64);
  assert.match(await tool.refused(request), /limit of open files; stop some sessions/);
  await stillAnswers(await box.mcp(), "a");
  assert.equal((await json(box, "ls")).length, started + 1);
  await tool.call({ action: "stop", id: "a" });
  assert.ok(!isAlive(child));
  const ids = Array.from({ length: started }, (_, n) => `t${n + 1}`);
  assert.equal(await tool.call({ action: "stop" }), `[stopped ${started}, ${ids.join(" ")}]`);
  assert.equal(bodyOf(await tool.start("echo room again")), "room again");
});

test("a spawn that fails is refused or shown, and costs no other session", async (t) => {
  const box = await connected(t);
  await box.start(ECHOES, { name: "a", timeout: 0 });
  const start = (more) => ({ action: "start", name: "b", ...more });
  assert.match(await box.refused(start({ args: ["no-such-program"] })), /^no program "no-such-program"/);
  assert.match(await box.refused(start({ args: [box.write("plain", "", 0o644)] })), /plain".*executable file/);
  assert.match(await box.refused(start({ command: "true", cwd: "nowhere" })), /nowhere" is no folder/);
  assert.equal(statusOf(await box.call({ action: "list" })), "[1 running]");
  // Only exec itself finds these two out: an interpreter that is missing, and a variable too long for the kernel.
  const script = box.write("script", "#!/no/such/interpreter\n", 0o755);
  assert.match(await box.call(start({ args: [script] })), /No such file or directory.*\n\[b exit (1|127)\]$/);
  assert.match(
    await box.call(start({ command: "true", env: { BIG: "x".repeat(3e6) } })),
    /too long.*\n\[b exit 1, the last b is now t1\]$/,
  );
  await stillAnswers(box, "a");
});

test("the 257th live session is refused by name, until one has ended", async (t) => {
  const box = await connected(t);
  const request = { action: "start", args: ["sleep", "600"], timeout: 0 };
  for (let n = 0; n < 256; n++) await box.call(request);
  assert.equal(await box.refused(request), "at the limit of 256 live sessions; stop some");
  await box.call({ action: "stop", id: "t1" });
  assert.match(await box.call(request), /^\[t257 /);
  const pids = (await json(box, "ls")).map(({ pid }) => pid);
  assert.equal((await box.cli(["kill-server"])).stderr, "[stopped 256]\n");
  assert.deepEqual(pids.filter(isAlive), []);
});
