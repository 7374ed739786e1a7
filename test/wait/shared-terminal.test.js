// Several watchers behind labels in one terminal.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { SharedTerminal } from "../../src/wait/shared-terminal.ts";
import { connected } from "../support/sandbox.js";

const WAITS = "Waiting for file changes...";

function isInRunAfter(earlier, rows) {
  const terminal = new SharedTerminal();
  for (const picture of [earlier, rows]) terminal.see(picture, 100);
  return terminal.isOneInRun(rows);
}

describe("a shared terminal", () => {
  test("a watcher is in a run from its next words, or from a cleared screen, until its own closing line", () => {
    for (const [tests, types] of [
      ["[1]", "[0]"],
      ["web:dev:", "core:dev:"],
      ["packages/web dev:", "packages/core dev:"],
    ]) {
      const closed = [`${tests} ${WAITS}`, `${tests}   press h to show help`, tests];
      const after = (...rows) => isInRunAfter(closed, [...rows, `${types} Found 0 errors. ${WAITS}`]);
      assert.deepEqual(
        [after(...closed), after(...closed, `${tests} RERUN a.js`), after(tests), after()],
        [false, true, true, false],
      );
    }
  });

  test("a server that has crashed is in no run once it says where it listens, or if it is alone", () => {
    const crashed = [`[types] ${WAITS}`, "[api] app crashed - waiting for file changes before starting..."];
    const back = [...crashed, "[api] starting"];
    const pictures = [back, [...back, "[api] listening on 3000"], back.slice(1)];
    assert.deepEqual(
      pictures.map((rows) => isInRunAfter(crashed, rows)),
      [true, false, false],
    );
  });

  test("one stays in its run while another's lines push its own off the screen", () => {
    const terminal = new SharedTerminal();
    const closed = [`[tests] ${WAITS}`, `[lint] ${WAITS}`];
    for (const rows of [closed, [...closed, "[tests] mock server listening", "[tests] checking"]])
      terminal.see(rows, 900);
    const findings = Array.from({ length: 23 }, (_, n) => `[lint] a.js:${n} is unused`);
    assert.equal(terminal.isOneInRun([...findings, closed[1]]), true);
    assert.equal(terminal.isOneInRun([...findings.slice(1), ...closed]), false);
  });

  test("a worker that has crashed is in no run at the words at which it has stayed since", () => {
    const crashed = [`[lint] ${WAITS}`, `[job] app crashed - ${WAITS}`];
    const isInRunAfterRest = (ms, words = "worker ready") => {
      const back = [...crashed, `[job] ${words}`];
      const terminal = new SharedTerminal();
      for (const rows of [crashed, back]) terminal.see(rows, ms);
      return terminal.isOneInRun(back);
    };
    assert.deepEqual([isInRunAfterRest(900), isInRunAfterRest(6000)], [true, false]);
    assert.equal(isInRunAfterRest(6000, "Compiling..."), true);
  });

  test("a request is a server's rest, and part of a test's run", () => {
    const isInRunAt = (opening) => {
      const terminal = new SharedTerminal();
      const rows = [`[types] ${WAITS}`, `[b] ${WAITS}`, `[b] ${opening}`, "[b] GET /users 200 4ms"];
      for (const count of [2, 3]) terminal.see(rows.slice(0, count), 100);
      return terminal.isOneInRun(rows);
    };
    assert.deepEqual(["listening on 3000", "RERUN a.js"].map(isInRunAt), [false, true]);
  });

  test("a clock is no label", () => {
    const [first, second] = ["[10:00:01]", "[10:00:02]"].map((clock) => `${clock} ${WAITS}`);
    assert.equal(isInRunAfter([first], [first, "[10:00:01] File change detected", second]), false);
  });

  test("one's closing line ends no wait while another's run is silent", async (t) => {
    const { start, call, write } = await connected(t);
    const runs = `const say = (label, text) => console.log("[" + label + "] " + text);
      const close = (label) => say(label, "${WAITS}");
      require("fs").watch("a.js", () => { say("tests", "RERUN"); close("types"); setTimeout(() => { say("tests", "1 failed"); close("tests"); }, 1200); });
      close("tests"); close("types");`;
    write("a.js", "");
    await start(`node ${write("dev.cjs", runs)}`, { timeout: 50 });
    write("a.js", "1");
    assert.match(await call({ action: "stream", id: "t1", timeout: 50 }), /1 failed/);
  });
});
