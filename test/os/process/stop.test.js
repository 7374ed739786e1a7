import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { BUNDLE, connected, sandbox, statusOf, WAITING } from "../../support/sandbox.js";
import { eventually, isAlive, needs } from "../../support/system.js";
import { bystander, LINUX, owned, read, withStay } from "../processes.js";

const QUIET = "</dev/null >/dev/null 2>&1";
const NOW = { timeout: 0 };
const TO_THE_END = { until: "never printed", timeout: 50 };
const open = async (t, env) => withStay(await connected(t, env));
const stop = (box, id, more) => box.call({ action: "stop", id, ...more });

describe("stop", { ...LINUX, concurrency: 3 }, () => {
  test("ends a script that ignores HUP and TERM, with plain, nohup and setsid children", async (t) => {
    const box = await open(t);
    await box.start('trap "" HUP TERM; ./stay a & nohup ./stay b & setsid ./stay c & echo $$ > top.pid; wait', NOW);
    const pids = await box.pidsOf("top", "a", "b", "c");
    assert.equal(statusOf(await stop(box, "t1")), "[stopped]");
    assert.deepEqual(pids.filter(isAlive), []);
  });

  test("finds a server that detached fully and overwrote its environment", needs("perl"), async (t) => {
    const box = await open(t);
    box.write("server.pl", '$0 = "server"; open my $file, ">", "titled.pid"; print $file $$; close $file; sleep 600');
    const command = `(setsid perl server.pl ${QUIET} &); (env -i setsid ./stay bare ${QUIET} &)
      until [ -s titled.pid -a -s bare.pid ]; do sleep 0.02; done`;
    assert.equal(await box.start(command, TO_THE_END), "[t1 exit 0, no match, 2 still running]");
    const pids = await box.pidsOf("titled", "bare");
    assert.doesNotMatch(readFileSync(`/proc/${pids[0]}/environ`, "utf8"), /TERSETERM_SESSION/);
    assert.equal(await stop(box, "t1"), "[exit 0]");
    assert.deepEqual(pids.filter(isAlive), []);
  });

  test("finds children that double-forked, cleared their environment, or both, each by one clue", async (t) => {
    const box = await open(t);
    const ways = {
      onlyMarker: `(setsid ./stay NAME ${QUIET} &)`,
      onlyParent: `env -i setsid ./stay NAME ${QUIET} &`,
      onlySession: `(env -i ./stay NAME ${QUIET} &)`,
      onlyTerminal: "(env -i setsid ./stay NAME &)",
      onlySiblingsSession: `setsid sh -c '(env -i ./stay NAME &); exec sleep 600' ${QUIET} &`,
      changedMarker: "TERSETERM_SESSION=other ./stay NAME &",
    };
    const lines = Object.entries(ways).map(([name, line]) => line.replace("NAME", name));
    await box.start(`ulimit -x unlimited\n${lines.join("\n")}\necho all started; wait`, { until: "all started" });
    const pids = await box.pidsOf(...Object.keys(ways));
    assert.equal(statusOf(await stop(box, "t1")), "[stopped]");
    assert.deepEqual(
      Object.keys(ways).filter((_, n) => isAlive(pids[n])),
      [],
    );
  });

  test("ends a shell's background and suspended jobs, and lets a stopped one clean up", async (t) => {
    const box = await open(t);
    box.write(
      "tidy",
      'trap "" HUP; trap "sleep 0.3 && echo done > tidied; exit" TERM; echo $$ > tidy.pid; kill -STOP $$',
    );
    await box.start("bash --norc");
    await box.type("t1", "./stay job & disown; setsid sh -c '. ./tidy; sleep 600' &\r");
    const pids = await box.pidsOf("job", "tidy");
    await eventually("stopped", () => /\) T /.test(readFileSync(`/proc/${pids[1]}/stat`, "utf8")));
    await box.type("t1", "./stay suspended\r", NOW);
    pids.push(...(await box.pidsOf("suspended")));
    await box.press("t1", "C-z", { until: "Stopped" });
    assert.equal(statusOf(await stop(box, "t1")), "[stopped]");
    assert.deepEqual(pids.filter(isAlive), []);
    assert.equal(read(box, "tidied"), "done\n");
  });

  test("sends HUP, then TERM, and keeps what was printed meanwhile", async (t) => {
    const box = await open(t);
    const program = `for (const name of ["SIGHUP", "SIGTERM"]) process.on(name, () => console.log(name));
      setInterval(() => {}, 1000); console.log("armed")`;
    await box.call({ action: "start", args: [process.execPath, "-e", program], until: "armed", timeout: 50 });
    await stop(box, "t1");
    assert.equal(
      await box.call({ action: "stream", id: "t1", since_last: false }),
      "armed\nSIGHUP\nSIGTERM\n[stopped]",
    );
  });

  test("ends a program that keeps replacing its children", async (t) => {
    const box = await open(t);
    await box.start('trap "" HUP TERM; while :; do setsid sleep 600 & echo $! >> all; sleep 0.1; done', NOW);
    await eventually("children", () => read(box, "all"));
    assert.equal(statusOf(await stop(box, "t1")), "[stopped]");
    const left = read(box, "all").trim().split("\n").map(Number).filter(isAlive);
    assert.deepEqual(
      left.map((pid) => owned(box, pid)),
      [],
    );
  });

  test("counts children that outlive the program, and ends them later", async (t) => {
    const box = await open(t);
    const command = "./stay a & env -i setsid ./stay b & until [ -s a.pid -a -s b.pid ]; do sleep 0.02; done; exit 3";
    assert.equal(await box.start(command, TO_THE_END), "[t1 exit 3, no match, 2 still running]");
    const pids = await box.pidsOf("a", "b");
    assert.match(await box.call({ action: "list" }), /^t1 exit 3 \(2 still running\)/);
    assert.equal(await stop(box, "t1"), "[exit 3]");
    assert.deepEqual(pids.filter(isAlive), []);
  });

  test("never signals a bystander, another session or the daemon", async (t) => {
    const box = await open(t);
    const older = await bystander(box, "older");
    await box.start("tty > tty; echo $PPID > daemon; ./stay first", NOW);
    await box.start("trap 'echo got one' HUP TERM CONT; echo armed; cat", { until: "armed" });
    const [first] = await box.pidsOf("first");
    const writer = await bystander(box, "writer", { redirect: `> ${read(box, "tty").trim()}` });
    const marked = await bystander(box, "marked", { env: { ...box.env, TERSETERM_SESSION: "0".repeat(24) } });
    assert.equal(statusOf(await stop(box, "t1")), "[stopped]");
    assert.ok(!isAlive(first));
    assert.ok(isAlive(Number(read(box, "daemon"))));
    assert.equal(await box.type("t2", "still here\r"), `still here\n[${WAITING}]`);
    assert.deepEqual([older.untouched(), writer.untouched(), marked.untouched()], [true, true, true]);
  });

  for (const [how, launch] of [
    ["by a command", ""],
    [
      "by hand",
      "setsid terseterm --server >/dev/null 2>&1 & until [ -S $TERSETERM_HOME/daemon.sock ]; do sleep 0.05; done;",
    ],
  ]) {
    test(`spares a daemon started ${how} inside the session, and that daemon's sessions`, async (t) => {
      const box = await open(t);
      const inner = sandbox(t);
      const command = `${launch} terseterm start --timeout 0 in 'echo $PPID > daemon.pid; ./stay in'; echo begun; sleep 600`;
      await box.start(command, { env: { TERSETERM_HOME: inner.home }, until: "begun", timeout: 50 });
      const pids = await box.pidsOf("daemon", "in");
      assert.match(statusOf(await stop(box, "t1")), /^\[stopped(, spared \S+ \(pid \d+\))?\]$/);
      assert.deepEqual(pids.filter(isAlive), pids);
      assert.match((await inner.cli(["ls"])).stdout, /^in running/);
    });
  }

  test("spares a session that was started from inside the stopped one", async (t) => {
    const box = await open(t);
    await box.start("terseterm start --timeout 0 in ./stay in; echo begun; sleep 600", { until: "begun", timeout: 50 });
    const [pid] = await box.pidsOf("in");
    assert.equal(statusOf(await stop(box, "t1")), "[stopped]");
    assert.ok(isAlive(pid));
  });

  const asRoot = process.getuid?.() === 0 ? needs("setpriv") : { skip: "needs root, to run a child as another user" };
  test("names a survivor that it may not signal", asRoot, async (t) => {
    const box = sandbox(t);
    const { start, call } = await box.mcp({
      command: "setpriv",
      args: ["--bounding-set=-kill", "--inh-caps=-kill", process.execPath, BUNDLE, "mcp"],
    });
    const reply = await start(`setpriv --reuid=65534 sh -c 'trap "" HUP; echo "pid $$."; exec sleep 600' & wait`, {
      until: "pid \\d+\\.",
    });
    const pid = owned(box, Number(/pid (\d+)/.exec(reply)[1]));
    assert.equal(statusOf(await call({ action: "stop", id: "t1" })), `[stopped, survived: sleep (pid ${pid})]`);
  });

  test("with a signal sends only that, to the foreground job", async (t) => {
    const box = await open(t);
    await box.start("bash --norc");
    box.write("job", "trap 'echo got USR1' USR1; echo armed; while :; do sleep 0.05; done 2>/dev/null");
    await box.type("t1", "./stay behind & bash job\r", { until: "armed" });
    const [behind] = await box.pidsOf("behind");
    await stop(box, "t1", { signal: "usr1" });
    assert.match(await box.call({ action: "stdout", id: "t1", until: "got USR1" }), /got USR1/);
    await stop(box, "t1", { signal: "9" });
    assert.match(await box.type("t1", "echo $((6*7))\r", { until: "42" }), /42/);
    assert.ok(isAlive(behind));
    assert.match(await box.refused({ action: "stop", id: "t1", signal: "SOON" }), /^no signal "SOON"/);

    await box.start("exec sleep 600", NOW);
    await stop(box, "t2", { signal: "-SIGTERM" });
    assert.equal(await box.call({ action: "stream", id: "t2", ...TO_THE_END }), "[killed SIGTERM, no match]");
    assert.match(await box.refused({ action: "stop", id: "t2", signal: "TERM" }), /has ended/);
  });

  test("without an id ends this client's sessions and what its ended ones left, and no other's", async (t) => {
    const box = await open(t);
    await (await box.mcp()).start("./stay theirs", NOW);
    await box.start("./stay mine", NOW);
    await box.start("setsid ./stay left & until [ -s left.pid ]; do sleep 0.02; done", TO_THE_END);
    const pids = await box.pidsOf("theirs", "mine", "left");
    assert.equal(await stop(box), "[stopped 2, 1 other running, t2 t3]");
    assert.deepEqual(pids.map(isAlive), [true, false, false]);
  });

  test("ends a session in the moment of its start", async (t) => {
    const box = await open(t);
    for (let n = 0; n < 20; n++) {
      const name = `s${n}`;
      const [, reply] = await Promise.all([box.start("sleep 600", { name, ...NOW }), stop(box, name)]);
      assert.equal(reply, "[stopped]");
    }
  });
});
