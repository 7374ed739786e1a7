// Waiting on several sessions, from the CLI and the library.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { BUNDLE, sandbox } from "../support/sandbox.js";

test("wait and waitAny tell which of several sessions got there first", async (t) => {
  const box = sandbox(t);
  const terminals = await (await import(pathToFileURL(BUNDLE))).connect({ daemon: true, env: box.env });
  box.onEnd(() => terminals.close());
  const idle = await terminals.start("sleep 99", { name: "idle", timeout: 0 });
  const job = await terminals.start("read x; echo built; exit 3", { name: "job", timeout: 0 });

  await assert.rejects(
    terminals.waitAny([idle, job], { exit: true, timeout: 0 }),
    /^WaitError: Timed out waiting for the exit/,
  );
  const early = await box.cli(["wait", "idle,job", "--exit", "--timeout", "0"]);
  assert.deepEqual([early.stdout, early.code], ["", 124]);
  assert.match((await box.cli(["wait", "idle,nobody"])).stderr, /^no session "nobody"/);

  const waits = [terminals.waitAny([idle, job], { exit: true, timeout: 50 }), box.cli(["wait", "idle,job", "--exit"])];
  await job.keys("Enter");
  const [{ session, ...status }, printed] = await Promise.all(waits);
  assert.equal(session, job);
  assert.deepEqual(status, { state: "exit", exitCode: 3 });
  assert.deepEqual(printed, { stdout: "job\n", stderr: "[job exit 3]\n", code: 3 });
});
