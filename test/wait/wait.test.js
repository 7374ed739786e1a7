// Knowing when a program is done. The suite runs these with the kernel probe and without.

import assert from "node:assert/strict";
import { cpSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { BUNDLE, bodyOf, connected, PROBING, ROOT, run, sandbox, statusOf, WAITING } from "../support/sandbox.js";
import { gate, needs } from "../support/system.js";

const node = (script) => ({ args: [process.execPath, "-e", script], timeout: 30 });

describe("waiting", { concurrency: 4 }, () => {
  test("a silent command is waited for", async (t) => {
    const { start, type } = await connected(t);
    await start("bash --norc");
    assert.equal(await type("t1", "sleep 3; echo $((6*7))\r"), "42\n[ready]");
  });

  test("an unfinished line is not taken for a prompt", async (t) => {
    const { start } = await connected(t);
    assert.equal(await start("printf 'collecting ... '; sleep 3; echo ok"), "collecting ... ok\n[t1 exit 0]");
    assert.equal(await start("printf '42%%'; sleep 1; echo ' ok'"), "42% ok\n[t2 exit 0]");
  });

  test("a read with no prompt is ready where the kernel says so, and is never guessed at", async (t) => {
    const { start, type } = await connected(t);
    assert.equal(
      await start("read x; echo got $x", { timeout: PROBING ? 50 : 1 }),
      PROBING ? "[t1 ready]" : "[t1 running]",
    );
    assert.equal(await type("t1", "it\r"), "got it\n[exit 0]");
  });

  test("a forged prompt does not make a working program ready", needs("python3"), async (t) => {
    const { start, type } = await connected(t);
    await start("python3 -q");
    const reply = await type("t1", "import time; print('>>> ', end='', flush=True); time.sleep(1); print('late')\r");
    if (PROBING) assert.equal(reply, ">>> late\n[ready]");
    else assert.equal(statusOf(reply), "[quiet]");
  });

  test("until matches neither the echo nor earlier output", async (t) => {
    const { start, type } = await connected(t);
    await start("bash --norc");
    for (const round of [1, 2]) {
      const reply = await type("t1", `sleep 2; echo DONE; echo $((${round}*111))\r`, { until: "DONE" });
      assert.match(reply + (await type("t1", "\r")), new RegExp(`^DONE\n[\\s\\S]*${round * 111}`));
      assert.equal(statusOf(reply), "[matched]");
    }
  });

  test("until ignores the echo of a line that was typed ahead, long or in several lines", async (t) => {
    const { start, type } = await connected(t);
    await start("bash --norc");
    await type("t1", "sleep 0.5\r", { timeout: 0 });
    assert.match(await type("t1", "sleep 0.5; echo AHEAD\r", { until: "AHEAD" }), /^AHEAD\n\[matched\]$/m);
    assert.equal(
      await type("t1", `sleep 0.5; : ${"long ".repeat(60)}; echo LONG\r`, { until: "LONG" }),
      "LONG\n[matched]",
    );
    assert.equal(await type("t1", "for n in 1\ndo sleep 0.5\necho MANY\ndone\n", { until: "MANY" }), "MANY\n[matched]");
  });

  test("until ends on a failed command, the exit or the timeout, and says that nothing matched", async (t) => {
    const { start, type } = await connected(t);
    await start("bash --norc");
    assert.equal(await type("t1", "(exit 3)\r", { until: "never", timeout: 50 }), "[ready, status 3, no match]");
    assert.equal(await type("t1", "true\r", { until: "never", timeout: 1 }), "[ready, no match]");
    assert.equal(await type("t1", "exit 5\r", { until: "never", timeout: 50 }), "exit\n[exit 5, no match]");
  });

  test("until takes (?i), a prompt with its space, several lines, and a pattern that is no regex", async (t) => {
    const { start } = await connected(t);
    for (const until of ["(?i)^TWO", "go\\? $", "one\\ntwo", "f(x"]) {
      assert.match(await start("printf 'one\\ntwo f(x\\ngo? '; sleep 99", { until }), / matched\]$/, until);
    }
  });

  test("until finds one line in a flood, also by its end or across two", async (t) => {
    const { start } = await connected(t);
    for (const until of ["^654321\\b", "needle$", "needle\\n700001", "needle\\s7"]) {
      const reply = await start("seq 700000; echo 'needle  '; seq 700001 1400000; sleep 99", { until, timeout: 30 });
      assert.match(reply, / matched\]$/, until);
    }
  });

  test("stream matches unread text, and stdout the present screen", async (t) => {
    const { call, start, write } = await connected(t);
    await start(`${gate("go")}; echo there; sleep 99`, { timeout: 0 });
    write("go", "");
    assert.match(await call({ action: "stdout", id: "t1", until: "there" }), /^there\n\[matched/);
    assert.match(await call({ action: "stream", id: "t1", until: "there" }), /\[matched\]$/);
    assert.equal(await call({ action: "stream", id: "t1", until: "there", timeout: 0.3 }), "[running, no match]");
    assert.match(await call({ action: "stdout", id: "t1", until: "there" }), /^there\n\[matched/);
  });

  test("a read that waits is for something new, not for a prompt that was there all along", async (t) => {
    const { call, start, type } = await connected(t);
    await start("bash --norc");
    await type("t1", "(sleep 1; echo later) & disown\r");
    assert.match(await call({ action: "stream", id: "t1", timeout: 30 }), /later\n\[ready\]$/);
  });

  test("hidden input is said, and is in no reply or log", needs("python3"), async (t) => {
    const { call, start, type } = await connected(t);
    assert.equal(
      await start('python3 -c "import getpass;print(len(getpass.getpass()))"'),
      "Password:\n[t1 ready, hidden input]",
    );
    assert.equal(await type("t1", "hunter2\r"), "7\n[exit 0]");
    for (const read of [
      { action: "stream", since_last: false, strip_ansi: false },
      { action: "stdout" },
      { action: "list" },
    ]) {
      assert.doesNotMatch(await call({ ...read, id: "t1" }), /hunter/);
    }
  });

  test("a server that listens and has gone idle ends the wait", async (t) => {
    const { call } = await connected(t);
    const server =
      "const s = require('net').createServer().listen(0, '127.0.0.1', () => console.log(s.address().port))";
    const reply = await call({ action: "start", ...node(server), timeout: 50 });
    assert.equal(statusOf(reply), `[t1 running, listening :${bodyOf(reply)}]`);
  });

  test("an event loop that listens while it works is not ready", async (t) => {
    const { call, type } = await connected(t);
    const script = `
      const rl = require("readline").createInterface({ input: process.stdin, output: process.stdout });
      const work = {
        timer: (done) => setTimeout(done, 1500),
        child: (done) => require("child_process").execFile("sleep", ["1.5"], done),
        threads: (done) => require("crypto").pbkdf2("a", "b", 2e6, 32, "sha256", done),
      };
      rl.on("line", (line) => { console.log("on it"); work[line](() => { console.log("done"); rl.prompt(); }); }).prompt();`;
    assert.match(await call({ action: "start", ...node(script) }), /^>\n/);
    for (const kind of ["timer", "child", "threads"]) {
      assert.equal(await type("t1", `${kind}\r`, { timeout: 50 }), `on it\ndone\n[${WAITING}]`, kind);
    }
  });

  for (const period of [1000, 30]) {
    test(`a clock that ticks every ${period} ms does not hold a wait`, async (t) => {
      const { call } = await connected(t);
      const script = `
        process.stdin.setRawMode(true).resume();
        const draw = () => process.stdout.write("\\x1b[H" + Date.now() + "\\r\\n> ");
        process.stdout.write("\\x1b[?1049h"); draw(); setInterval(draw, ${period});`;
      assert.match(statusOf(await call({ action: "start", ...node(script) })), /^\[t1 quiet/);
    });
  }

  test("a filter with no prompt is done when it has answered", async (t) => {
    const { start, type } = await connected(t);
    await start("cat", { timeout: 0.2 });
    assert.equal(await type("t1", "same\r"), `same\n[${WAITING}]`);
  });

  test(
    "a program on a terminal of its own, and a display that never reads",
    needs("script", "watch", "dash"),
    async (t) => {
      const { start, type } = await connected(t);
      assert.match(await start("script -qc dash /dev/null", { timeout: 4 }), /^[#$]\n\[t1 quiet\]$/);
      assert.equal(await type("t1", "sleep 1; echo $((6*7))\r"), `42\n[${WAITING}, no status]`);
      assert.match(statusOf(await start("watch -n 0.3 date +%N", { timeout: 30 })), /^\[t2 quiet/);
    },
  );

  test("a program inside tmux is waited for, though the client itself reads nothing", needs("tmux"), async (t) => {
    const { dir, onEnd, start, type } = await connected(t);
    const socket = join(dir, "tmux");
    onEnd(() => run("tmux", ["-S", socket, "kill-server"]));
    assert.match(
      statusOf(await start(`tmux -S ${socket} -f /dev/null new 'bash --norc'`, { until: "bash-" })),
      /matched/,
    );
    assert.match(await type("t1", "echo $((6*7))\r"), /^(2\|)?42$[\s\S]*\[quiet/m);
  });

  test("parallel calls type in order, and each line is told once", needs("python3"), async (t) => {
    const { start, type } = await connected(t);
    await start("python3 -q");
    const replies = await Promise.all(Array.from({ length: 12 }, (_, n) => type("t1", `${n}*1001\r`)));
    const answers = replies.flatMap((reply) => reply.match(/^\d+$/gm) ?? []).map(Number);
    assert.deepEqual(
      answers,
      Array.from({ length: 12 }, (_, n) => n * 1001),
    );
  });

  test("a long wait does not block C-c to the same session", async (t) => {
    const { call, start, type, press } = await connected(t);
    await start("bash --norc");
    const long = type("t1", "sh -c 'echo $((6*7)); exec sleep 999'\r", { timeout: 50 });
    await call({ action: "stdout", id: "t1", until: "42" });
    const replies = [await press("t1", "C-c"), await long];
    assert.deepEqual(
      replies.map((reply) => /\[ready/.test(reply)),
      [true, true],
    );
    assert.match(replies.join(), /status 130/);
  });

  test(
    "a user who is not root gets evidence too, and a program closed to the probe gets a guess",
    needs("python3"),
    async (t) => {
      const box = sandbox(t);
      let server = {};
      if (process.getuid() === 0) {
        // Node, the bundle and node-pty are copied, since root's own folders may be closed to others.
        cpSync(process.execPath, join(box.dir, "node"));
        cpSync(BUNDLE, join(box.dir, "terseterm.mjs"));
        cpSync(join(ROOT, "node_modules/node-pty"), join(box.dir, "node_modules/node-pty"), {
          recursive: true,
          filter: (path) => !/win32/.test(path),
        });
        symlinkSync(join(dirname(process.execPath), "../lib"), `${box.dir}/lib`);
        await run("chown", ["-hR", "65534:65534", box.dir]);
        const asNobody = [
          "--reuid=65534",
          "--regid=65534",
          "--clear-groups",
          join(box.dir, "node"),
          "terseterm.mjs",
          "mcp",
        ];
        server = { command: "setpriv", args: asNobody, env: { TERSETERM_DAEMON: "off", PATH: "/usr/bin:/bin" } };
      }
      const { start, type } = await box.mcp(server);
      assert.notEqual(bodyOf(await start("id -u")), "0");
      assert.equal(await start(`python3 -c "input('open? ')"`), `open?\n[t2 ${WAITING}]`);
      // Not being dumpable closes a process's /proc files just as setuid does.
      const closed =
        "import ctypes,time; ctypes.CDLL(None).prctl(4,0,0,0,0); input('closed? '); time.sleep(1); input('again? ')";
      assert.equal(await start(`python3 -c "${closed}"`), "closed?\n[t3 quiet]");
      assert.equal(await type("t3", "y\r"), "again?\n[quiet]");
    },
  );
});
