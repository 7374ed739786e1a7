// The library, from the bundle, in-process and through the daemon.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { connect, WaitError } from "terseterm";
import { childIn, daemonPid, json, kill, LEAVES_A_CHILD, LINUX, processesOf } from "../daemon/support.js";
import { ROOT, run, sandbox, WORKLOADS } from "../support/sandbox.js";
import { isAlive, needs } from "../support/system.js";

async function open(t, daemon) {
  const box = sandbox(t);
  const terminals = await connect({ daemon, env: box.env });
  box.onEnd(() => terminals.close());
  return { box, terminals };
}

/** Runs a module in a project that has this package installed. */
function runScript(box, code, flags = []) {
  mkdirSync(join(box.dir, "node_modules"));
  symlinkSync(ROOT, join(box.dir, "node_modules/terseterm"));
  return run(process.execPath, [...flags, box.write("script.mjs", code)], {
    cwd: box.dir,
    env: box.env,
    timeout: 120_000,
  });
}

const examples = [...readFileSync(join(ROOT, "docs/library.md"), "utf8").matchAll(/```js\n(.*?)```/gs)].map(
  (match) => match[1],
);

for (const daemon of [false, true]) {
  describe(daemon ? "through the daemon" : "in-process", () => {
    test("start, type, log, resize, signal and stop give structured results", async (t) => {
      const { box, terminals } = await open(t, daemon);
      const script = `trap 'echo caught' USR1; echo $$ $WHO $PWD; while :; do read -r x && echo "got $x $(stty size)"; done`;
      const options = { name: "a", cwd: box.dir, env: { WHO: "me" }, cols: 90, until: " me " };
      const session = await terminals.start(["bash", "-c", script], options);
      assert.deepEqual(session.started, { state: "matched", output: `${session.pid} me ${box.dir}` });
      assert.equal((await session.type("a\\n\n", { until: /GOT.*\d$/i })).output, "got a\\n 24 90");
      await session.resize(100, 30);
      assert.equal((await session.keys(["b", "Enter"], { until: "got b" })).output, "got b 30 100");
      await session.signal("USR1");
      await session.wait({ until: /got b.*caught/s });
      const { matches, goneLines } = await session.log({ grep: "got " });
      assert.deepEqual(matches, [
        { line: 3, text: "got a\\n 24 90" },
        { line: 5, text: "got b 30 100" },
      ]);
      assert.equal(goneLines, 0);
      assert.equal((await session.log({ from: 2, lines: 1 })).output, "a\\n");
      assert.match((await session.log({ ansi: true })).output, /\r\ncaught\r\n$/);
      assert.deepEqual(
        (await terminals.list()).map(({ id, cols }) => [id, cols]),
        [["a", 100]],
      );
      assert.deepEqual(await session.stop(), { state: "stopped", survivors: [], spared: [] });
      assert.ok(!isAlive(session.pid));
      await assert.rejects(session.type("x"), { name: "CallError", message: /has ended/ });
      assert.equal((await (await terminals.get("a")).log({ lines: 1 })).output, "caught");
    });

    test("a screen comes with its rows and highlights", needs("python3"), async (t) => {
      const { terminals } = await open(t, daemon);
      const menu = await terminals.start(["python3", `${WORKLOADS}/menu.py`], { until: "elderberry" });
      await menu.keys("Down*2");
      await menu.wait({ still: 0.2 });
      const { text, rows, highlights } = await menu.screen();
      assert.equal(text, "Pick a fruit:\n  apple\n  banana\n  cherry\n  date\n  elderberry");
      assert.equal(rows.length, 24);
      assert.deepEqual(highlights, [{ row: 4, text: "cherry" }]);
      await menu.keys("Enter", { until: "picked: cherry" });
      assert.deepEqual(await menu.wait({ exit: true }), { state: "exit", exitCode: 0 });
    });

    test("output is uncut, and what the ring has dropped is counted", async (t) => {
      const box = sandbox(t, { TERSETERM_BUFFER: "0.25" });
      const terminals = await connect({ daemon, env: box.env });
      box.onEnd(() => terminals.close());
      assert.equal((await terminals.start("seq 20000")).started.output.split("\n").length, 20000);
      const { output, goneLines } = await (await terminals.start("seq 200000")).log();
      assert.ok(goneLines > 0);
      assert.deepEqual(
        output.split("\n").map(Number),
        Array.from({ length: 200000 - goneLines }, (_, n) => goneLines + n + 1),
      );
    });

    test("a wait that fails throws, and shows the screen", async (t) => {
      const { terminals } = await open(t, daemon);
      const session = await terminals.start("read -p 'Overwrite? ' x; exit 3", { until: "Overwrite?" });
      const error = await session.wait({ until: "Saved", timeout: 0.1 }).catch((thrown) => thrown);
      assert.ok(error instanceof WaitError);
      assert.equal(error.message, 'Timed out waiting for "Saved". The screen:\nOverwrite?');
      assert.deepEqual([error.screen.cursor.col, error.session], [12, session]);
      await assert.rejects(session.wait({ exit: true, timeout: 0.1 }), /Timed out waiting for the exit.*Overwrite/s);
      await assert.rejects(
        session.type("y\n", { until: /Saved/ }),
        /ended \(exit 3\) while waiting for \/Saved\/.*Overwrite\? y/s,
      );
      const failed = await terminals.start("sleep 600", { until: "never", timeout: 0.1 }).catch((thrown) => thrown);
      assert.ok(!isAlive(failed.session.pid), "a start that throws leaves nothing");
    });

    test("a wrong call throws one line, and so does any after close", async (t) => {
      const { terminals } = await open(t, daemon);
      const session = await terminals.start("cat", { timeout: 0 });
      await assert.rejects(session.keys("Entr"), { name: "CallError", message: /^no key "Entr"/ });
      await assert.rejects(session.wait({ still: 1, exit: true }), /give one of/);
      await assert.rejects(terminals.start("true", { cols: 1 }), /cols must be/);
      await assert.rejects(terminals.get("nobody"), /no session "nobody"; running: t1/);
      await terminals.close();
      assert.equal(isAlive(session.pid), daemon);
      await assert.rejects(terminals.start("true"), /has been closed/);
    });
  });
}

test("after the daemon's death a lost session says so, and start works again", async (t) => {
  const { box, terminals } = await open(t, true);
  const session = await terminals.start("cat", { timeout: 0 });
  await kill(await daemonPid(box));
  await assert.rejects(session.screen(), /lost|daemon has ended/);
  await assert.rejects(session.screen(), /was lost when the daemon died/);
  assert.equal((await terminals.start("echo again")).started.output, "again");
});

const LEAVING = JSON.stringify(`${LEAVES_A_CHILD}; cat`);
const ENDINGS = {
  "lets its program finish": ["await start('echo child 0');", 0],
  "stops its session": [`await (await start(${LEAVING}, { until: /child \\d+/ })).stop();`, 0],
  "calls process.exit": [`await start(${LEAVING}, { until: /child \\d+/ }); process.exit(3);`, 3],
  throws: [`await start(${LEAVING}, { until: /child \\d+/ }); throw new Error('oops');`, 1],
};
for (const [what, [code, exitCode]] of Object.entries(ENDINGS)) {
  test(`a script that ${what} ends by itself and leaves no process`, LINUX, async (t) => {
    const box = sandbox(t);
    const result = await runScript(box, `import { start } from "terseterm"; ${code}`);
    assert.deepEqual([result.code, result.stdout], [exitCode, ""], result.stderr);
    assert.deepEqual(processesOf(box), []);
  });
}

test("a script that uses the daemon ends by itself without close, and its session lives on", async (t) => {
  const box = sandbox(t);
  const code = `import { connect } from "terseterm";
    const session = await (await connect({ daemon: true })).start(${LEAVING}, { name: "kept", until: /child \\d+/ });
    console.log(session.started.output);`;
  const result = await runScript(box, code);
  assert.equal(result.code, 0, result.stderr);
  assert.ok(isAlive(childIn(result.stdout)));
  assert.ok(isAlive((await json(box, "stdout", "kept")).pid));
});

test("the docs' test of a full-screen program passes", { ...needs("vim"), ...LINUX }, async (t) => {
  const box = sandbox(t);
  const { stdout, code } = await runScript(box, examples[0], ["--test", "--test-reporter=tap"]);
  assert.match(stdout, /^ok 1 - vim edits a file$/m);
  assert.equal(code, 0);
  assert.deepEqual(processesOf(box), []);
});

test("the docs' example with the daemon runs", async (t) => {
  const box = sandbox(t);
  assert.deepEqual(await runScript(box, examples[1]), { stdout: "42\n", stderr: "", code: 0 });
  assert.equal((await json(box, "ls"))[0].id, "work");
});
