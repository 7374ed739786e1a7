// Watchers whose run may not be over though they are idle, or is though a process of theirs is not.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { LINUX } from "../daemon/support.js";
import { connected, statusOf } from "../support/sandbox.js";

const patient = { timeout: 50 };

/** Starts `script`, in which `onEdit(run)` calls `run` a moment after the first edit. `edit` resolves with the next reply. */
async function watching(t, probe, script, more) {
  const box = await connected(t, { TERSETERM_PROBE: probe });
  box.write("app/a.src", "a");
  const prelude = `
    const onEdit = (run) => { let timer; fs.watch("a.src", () => (timer ??= setTimeout(run, 200))) };
    const unseenSleep = (ms, run) => new worker_threads.Worker("setTimeout(() => {}, " + ms + ")", { eval: true }).on("exit", run);`;
  const args = [process.execPath, "-e", prelude + script, "--", "--watch"];
  const first = await box.call({ action: "start", args, cwd: "app", ...patient, ...more });
  const edit = () => box.write("app/a.src", "b") && box.call({ action: "stream", id: "t1", ...patient });
  return { first, edit };
}

describe("unfinished runs", { concurrency: 6 }, () => {
  test("a first run that has said nothing, or half a line, is given time", LINUX, async (t) => {
    const run = (opening) =>
      `onEdit(() => {}); process.stdout.write("${opening}"); unseenSleep(1200, () => console.log("ok"))`;
    const [silent, half] = await Promise.all(["", "sums ... "].map((opening) => watching(t, "on", run(opening))));
    assert.deepEqual([silent.first, half.first], ["ok\n[t1 quiet, watching]", "sums ... ok\n[t1 quiet, watching]"]);
  });

  test("a watcher's own prompt does not end the wait before the edit's run, nor does its absence", LINUX, async (t) => {
    const { first, edit } = await watching(
      t,
      "on",
      `const lines = readline.createInterface({ input: process.stdin, output: process.stdout });
      const report = (result) => { console.log(result); lines.prompt() };
      report("1 passed");
      onEdit(() => { lines.pause(); console.log("\\n-----"); unseenSleep(1200, () => report("1 failed")) })`,
      { until: "passed\\n>" },
    );
    assert.match(first, /^1 passed/);
    assert.match(await edit(), /^1 failed$/m);
  });

  test("an idle helper holds no wait after a line that counts errors", LINUX, async (t) => {
    const script = (line) => `
      onEdit(() => {});
      child_process.spawn("node", ["-e", "process.on('message', () => {}); console.log('${line}')"], { stdio: [0, 1, 2, "ipc"] })`;
    const [checked, working] = await Promise.all([
      watching(t, "on", script("No issues found.")),
      watching(t, "on", script("first test passed"), { timeout: 7 }),
    ]);
    assert.equal(statusOf(checked.first), "[t1 quiet, watching]");
    assert.equal(statusOf(working.first), "[t1 running]");
  });

  test("without the kernel, a silence before the usual closing line is not passed off as the end", async (t) => {
    const script = `console.log("1 test\\nWaiting for changes..."); onEdit(() => console.log("  ✔ sums"))`;
    const { edit } = await watching(t, "off", script);
    assert.equal(await edit(), "  ✔ sums\n[quiet, run may not be over]");
  });

  test("without the kernel, a run of a watcher that said so only once gets no such warning", async (t) => {
    const script = `console.log("Built a\\nWatching for changes."); onEdit(() => console.log("Built b"))`;
    const { edit } = await watching(t, "off", script);
    assert.equal(await edit(), "Built b\n[quiet]");
  });
});
