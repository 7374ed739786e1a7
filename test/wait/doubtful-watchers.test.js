// Watchers whose rest only the kernel can tell from work.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { waitFor } from "../../src/session/wait.ts";
import { LINUX } from "../daemon/support.js";
import { connected, statusOf } from "../support/sandbox.js";

const patient = { timeout: 50 };
const PROBED = { TERSETERM_PROBE: undefined };
const WATCHES = 'require("fs").watch(".", () => {}); console.log("built")';

describe("doubtful watchers", { ...LINUX, concurrency: 4 }, () => {
  test("a program that passes on several watchers' output rests with them; a test that has started one does not", async (t) => {
    const { start, write } = await connected(t, PROBED);
    const spawn = `require("child_process").spawn("node", ["${write("child.cjs", WATCHES)}"]).stdout.pipe(process.stdout);`;
    const [passes, ...others] = await Promise.all([
      start(`node ${write("a.cjs", spawn + spawn)}`, { name: "a", ...patient }),
      start(`node ${write("b.cjs", `${spawn + spawn} setTimeout(() => {}, 60_000)`)}`, { name: "b", timeout: 7 }),
      start(`node ${write("c.cjs", spawn)}`, { name: "c", timeout: 7 }),
    ]);
    assert.equal(statusOf(passes), "[a quiet, watching]");
    for (const reply of others) assert.match(statusOf(reply), /^\[[bc] running/);
  });

  test("a long silence without the usual closing line is not passed off as a run's end", async (t) => {
    const { start, call, write } = await connected(t, PROBED);
    write("source", "a");
    const slow = 'fs.watch("source", () => { console.log("first test passed"); setTimeout(() => {}, 60_000) })';
    await start(`node -e '${slow}; console.log("1 test\\nWaiting for changes...")'`, patient);
    write("source", "b");
    const reply = await call({ action: "stream", id: "t1", ...patient });
    assert.equal(statusOf(reply), "[quiet, watching, run may not be over]");
  });

  test("one that comes to rest without a new word ends no wait on several sessions", async (t) => {
    const { start, call, write } = await connected(t, PROBED);
    await start(`node ${write("child.cjs", WATCHES)}`, { until: "built", ...patient });
    await call({ action: "stream", id: "t1", timeout: 0 });
    await start("sleep 2; echo done", { timeout: 0 });
    assert.equal(await call({ action: "stream", ...patient }), "done\n[t2 exit 0]");
  });
});

test("a timeout that catches an idle watcher at its own timer gives it as resting", async () => {
  const stateAfter = async (...looks) => {
    const until = async (goal) => {
      for (const look of looks.slice(0, -1)) await goal(look, false);
      return goal(looks.at(-1), true);
    };
    const session = { use: () => () => {}, monitor: { until } };
    return (await waitFor(session, () => undefined, { timeoutMs: 1000 })).state;
  };
  const resting = { verdict: "watching", offset: 7, at: 900 };
  assert.equal(await stateAfter(resting, { verdict: "working", offset: 7, at: 1000 }), "quiet");
  assert.equal(await stateAfter(resting, { verdict: "working", offset: 8, at: 1000 }), "running");
  assert.equal(await stateAfter(resting, { verdict: "working", offset: 7, at: 2000 }), "running");
});
