// One client with several sessions: waiting on all of them, and hearing of the others.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { connected, PROBING, sandbox, statusOf } from "../support/sandbox.js";
import { eventually, gate, needs } from "../support/system.js";

const patient = { timeout: 50 };
const listed = (box, pattern) => eventually(pattern, async () => pattern.test((await box.cli(["ls"])).stdout));

describe("several sessions", { concurrency: 4 }, () => {
  test("stream with no id gives the one that matches, ends, fails or asks first", async (t) => {
    const box = await connected(t);
    const { start, type, call, write, refused } = box;
    const any = (more) => call({ action: "stream", ...patient, ...more });
    assert.match(await refused({ action: "stream", timeout: 1 }), /^this client has no session to wait on/);
    await (await box.mcp()).start("echo theirs; exit 1");
    await start(`${gate("a")}; echo up on 80; sleep 99`, { name: "api", timeout: 0 });
    await start(`${gate("b")}; echo pool exhausted; exit 1`, { name: "worker", timeout: 0 });
    await start(`${gate("c")}; printf 'Go on? '; read x`, { name: "ask", timeout: 0 });
    await start("bash --norc", { name: "sh", ...patient });
    assert.equal(statusOf(await any({ until: "up", timeout: 0.2 })), "[4 running, no match]");
    assert.equal(statusOf(await any({ timeout: 0.2 })), "[4 running, none finished]");

    write("a", "");
    assert.equal(await any({ until: "up" }), "up on 80\n[api matched]");
    write("b", "");
    assert.equal(await any({ until: "up" }), "pool exhausted\n[worker exit 1, no match]");
    write("c", "");
    assert.match(await any(), /^Go on\?\n\[ask /);
    await type("sh", `${gate("d")}; false\r`, { timeout: 0 });
    write("d", "");
    assert.equal(await any(), "[sh ready, status 1]");
    assert.match(await call({ action: "stream", grep: "theirs" }), /^t1:1:theirs\n/);

    await start(`${gate("e")}; echo backend down; touch said; sleep 99`, { name: "log", timeout: 0 });
    write("e", "");
    await eventually("its line", () => existsSync(join(box.dir, "said")));
    assert.match(statusOf(await any({ until: "never", timeout: 0.2 })), /no match, unread: log\]$/);
    await start(gate("f"), { name: "job", timeout: 0 });
    write("f", "");
    assert.equal(await any({ grep: "down" }), "[job exit 0, no match, matches in log]");
  });

  test("a server that has died under its watcher is mentioned once", async (t) => {
    const box = await connected(t);
    const { start, type, call, write } = box;
    write("source", "a");
    const watcher = `
      const server = net.createServer().listen(0, "127.0.0.1", () => console.log("up\\nError: no such user"));
      fs.watch("source", () => server.listening && server.close(() => console.log("restarting due to changes...")));
      fs.watch("mended", () => {
        const port = Number(fs.readFileSync("mended", "utf8"));
        if (port) server.again ??= server.listen(port, "127.0.0.1", () => console.log("up again"));
      });
      fs.watch("worse", () => server.crashed ??= !console.log("Error: oops\\nWaiting for changes..."))`;
    write("worse", "a");
    write("mended", "");
    const first = await call({ action: "start", name: "api", args: [process.execPath, "-e", watcher], ...patient });
    const [port] = /:\d+/.exec(statusOf(first));
    await start("bash --norc", { name: "sh", ...patient });
    const next = () => type("sh", "true\r", patient);
    assert.equal(await next(), "[ready]");
    write("source", "b");
    await box.cli(["wait", "api", "--still", "1"]);
    assert.equal(await next(), "[ready]", "it only restarts");
    write("worse", "b");
    await eventually("the mention", async () => (await next()) === `[ready, api: ${port} closed]`);
    assert.equal(await next(), "[ready]");
    write("mended", port.slice(1));
    await eventually("its return", async () => (await next()) === `[ready, api: listening ${port}]`);
    assert.equal(await next(), "[ready]");
  });

  test(
    "any reply mentions, once, another session that ended, failed or wants a password",
    needs("python3"),
    async (t) => {
      const box = await connected(t);
      const { start, type, call, write } = box;
      await start(`${gate("a")}; exit 1`, { name: "worker", timeout: 0 });
      await start(`${gate("b")}; python3 -c 'import getpass; getpass.getpass()'`, { name: "db", timeout: 0 });
      await start(`${gate("d")}; stty -echo; echo Your token; read x`, { name: "vault", timeout: 0 });
      await start("bash --norc", { name: "build", ...patient });
      await type("build", `${gate("c")}; (exit 2)\r`, { timeout: 0 });
      await start("bash --norc", { name: "sh", ...patient });
      for (const [file, state, note] of [
        ["a", /^worker exit 1/m, "worker: exit 1"],
        ["b", /^db ready/m, "db: hidden input"],
        ...(PROBING ? [["d", /^vault ready/m, "vault: hidden input"]] : []),
        ["c", /^build ready/m, "build: status 2"],
      ]) {
        write(file, "");
        await listed(box, state);
        assert.equal(await type("sh", "true\r"), `[ready, ${note}]`);
        assert.equal(await type("sh", "true\r"), "[ready]");
      }
      assert.equal(await call({ action: "stream", id: "build" }), "[ready, status 2]");
      assert.equal(await call({ action: "stop" }), "[stopped 4, db vault build sh]");
      assert.equal(await start("true"), "[t1 exit 0]");
    },
  );

  test("what a shell's background job prints ends no wait on all, but for an error", async (t) => {
    const { start, type, call, write, cli } = await connected(t);
    await start("bash --norc", { name: "sh", timeout: 50 });
    await type("sh", `(${gate("log")}; echo GET $((100 + 100))) & disown\r`, { timeout: 50 });
    await start(`${gate("go")}; sleep 0.5; echo built; cat`, { name: "build", timeout: 0 });
    write("log", "");
    await cli(["wait", "sh", "GET 200"]);
    const reply = call({ action: "stream", until: "built", timeout: 50 });
    write("go", "");
    assert.match(await reply, /^built\n\[build matched/);
    await call({ action: "stop", id: "build" });
    await type("sh", `(${gate("die")}; echo; echo Error: port taken) & disown\r`, { timeout: 50 });
    write("die", "");
    assert.match(await call({ action: "stream", timeout: 50 }), /^Error: port taken$/m);
  });

  test("a wait on all names and searches one that is known to have ended, but has output unread", async (t) => {
    const box = await connected(t);
    await box.start("sleep 99", { name: "server", timeout: 0 });
    await box.start(`${gate("a")}; echo result`, { name: "job", timeout: 0 });
    box.write("a", "");
    await eventually("the job's end", async () =>
      /job: exit 0/.test(await box.call({ action: "stream", id: "server" })),
    );
    assert.match(await box.call({ action: "stream", timeout: 0.1 }), /none finished, unread: job\]$/);
    const searched = await box.call({ action: "stream", timeout: 0.1, grep: "res" });
    assert.equal(searched, "job:1:result\n[1 found, 2 searched, none finished, unread: job]");
    const awaited = await box.call({ action: "stream", until: "result", timeout: 0.1 });
    assert.equal(statusOf(awaited), "[1 running, a match only in ended job, unread: job]");
  });

  test("but one that has failed ends the next wait, with the last words that its mention lacked", async (t) => {
    const box = await connected(t);
    await box.start("sleep 99", { name: "server", timeout: 0 });
    await box.start(`${gate("a")}; echo db gone; exit 1`, { name: "job", timeout: 0 });
    box.write("a", "");
    await eventually("the job's end", async () =>
      /job: exit 1/.test(await box.call({ action: "stream", id: "server" })),
    );
    assert.equal(await box.call({ action: "stream", ...patient }), "db gone\n[job exit 1]");
    assert.match(await box.call({ action: "stream", timeout: 0.1 }), /none finished\]$/);
  });

  test("a wait on all names one that has logged an error and goes on", async (t) => {
    const box = await connected(t);
    await box.start(`${gate("a")}; echo 'Error: card declined'; sleep 99`, { name: "worker", timeout: 0 });
    box.write("a", "");
    await eventually("the error is named", async () =>
      /none finished, unread: worker, error in worker\]$/.test(await box.call({ action: "stream", timeout: 0.1 })),
    );
  });

  test("a list that shows an end leaves the last words to the next wait on all", async (t) => {
    const box = await connected(t);
    await box.start("sleep 99", { name: "server", timeout: 0 });
    await box.start(`${gate("a")}; echo result`, { name: "job", timeout: 0 });
    box.write("a", "");
    await eventually("the job has ended", async () => /^job exit 0/m.test(await box.call({ action: "list" })));
    assert.equal(await box.call({ action: "stream", until: "result", ...patient }), "result\n[job exit 0]");
    assert.match(await box.call({ action: "stream", timeout: 0.1 }), /none finished\]$/);
  });

  test("a stop of all tells a command that has failed unseen", async (t) => {
    const box = await connected(t);
    await box.start("bash --norc", { name: "sh", ...patient });
    await box.call({ action: "stdin", id: "sh", data: `${gate("a")}; (exit 9)\r`, timeout: 0 });
    box.write("a", "");
    const other = await box.mcp();
    assert.match(await other.call({ action: "stream", id: "sh", until: "never", ...patient }), /status 9/);
    assert.equal(await box.call({ action: "stop" }), "[stopped 1, sh, sh: status 9]");
  });

  test("so it does a program's own end, where that has left a child to stop", async (t) => {
    const box = await connected(t);
    await box.start(`trap '' HUP; sleep 99 & ${gate("a")}; exit 9`, { name: "job", timeout: 0 });
    box.write("a", "");
    await listed(box, /^job exit 9/m);
    assert.equal(await box.call({ action: "stop" }), "[stopped 1, job, job: exit 9]");
  });

  test("once all have ended, it gives the last words that are unread, a failure's first", async (t) => {
    const box = await connected(t);
    const any = { action: "stream", ...patient };
    await box.start(`${gate("a")}; echo linted`, { name: "lint", timeout: 0 });
    await box.start(`${gate("a")}; echo disk full; exit 2`, { name: "build", timeout: 0 });
    box.write("a", "");
    await listed(box, /^(?=.*^lint exit)(?=.*^build exit)/ms);
    assert.match(await box.start("true", patient), /lint: exit 0/);
    assert.match(await box.call({ ...any, until: "never" }), /^\[0 running, no match, unread: \w+ \w+\]$/);
    assert.equal(await box.call(any), "disk full\n[build exit 2, unread: lint]");
    assert.equal(await box.call(any), "linted\n[lint exit 0]");
    assert.match(await box.refused(any), /^this client has no session to wait on/);
  });

  test("a failure whose name has been used again is no news", async (t) => {
    const box = await connected(t);
    await box.start(`${gate("a")}; echo 1 failed; exit 1`, { name: "job", timeout: 0 });
    box.write("a", "");
    await listed(box, /^job exit 1/m);
    assert.match(await box.start("echo passed", { name: "job" }), /^passed\n\[job exit 0, the last job is now t1/);
    assert.match(await box.refused({ action: "stream", ...patient }), /^this client has no session to wait on/);
  });

  test("a failed command ends the wait though the next has begun, and a session that begins later joins it", async (t) => {
    const { start, type, call, write } = await connected(t);
    await start("bash --norc", { name: "sh", ...patient });
    await type("sh", `${gate("a")}; echo broken; false\rsleep 99\r`, { timeout: 0 });
    write("a", "");
    assert.match(await call({ action: "stream", ...patient }), /^broken\n.*\[sh running, status 1 from /s);
    const waited = call({ action: "stream", until: "up", ...patient });
    await start("printf 'Go on? '; read x", { name: "ask", ...patient });
    await start(`${gate("b")}; echo up; sleep 99`, { name: "api", timeout: 0 });
    write("b", "");
    // The prompt has been told already. And a wait that ran to its timeout would not overtake the read.
    const read = call({ action: "stream", id: "ask", until: "never", timeout: 40 }).catch(() => "closed");
    assert.equal(await Promise.race([waited, read]), "up\n[api matched]");
  });

  test("the unread output of one that was stopped outlives its name", async (t) => {
    const box = await connected(t);
    await box.start(`${gate("a")}; echo crashed; sleep 99`, { name: "dev", timeout: 0 });
    box.write("a", "");
    await box.cli(["wait", "dev", "crashed"]);
    await box.call({ action: "stop", id: "dev" });
    assert.match(
      await box.start("trap 'echo bye; exit' HUP TERM; read -p '> '", { name: "dev", ...patient }),
      /the last dev is now t1\]$/,
    );
    assert.equal(await box.call({ action: "stream", id: "t1" }), "crashed\n[stopped]");
    await box.call({ action: "stop", id: "dev" });
    assert.equal(await box.start("true", { name: "dev" }), "[dev exit 0]");
  });

  test("a reply names the others that have news, and a model's read with no id gives them in turn", async (t) => {
    const box = await connected(t, { TERSETERM_CONDENSE: "on" });
    await box.start(`${gate("a")}; echo 1 failed; touch b; sleep 99`, { name: "tests", timeout: 0 });
    await box.start(`${gate("b")}; echo 0 errors`, { name: "types", timeout: 0 });
    box.write("a", "");
    assert.equal(await box.call({ action: "stream", ...patient }), "0 errors\n[types exit 0, unread: tests]");
    assert.equal(await box.call({ action: "stream" }), "1 failed\n[tests running]");
    assert.equal(statusOf(await box.call({ action: "stream" })), "[1 running, nothing unread]");
  });

  test("the CLI is told nothing of other sessions", async (t) => {
    const box = sandbox(t);
    await box.cli(["start", "--timeout", "0", "worker", `${gate("a")}; exit 1`]);
    box.write("a", "");
    await listed(box, /^worker exit 1/m);
    assert.equal((await box.cli(["start", "other", "true"])).stderr, "[other exit 0]\n");
  });
});
