import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { sandbox } from "../support/sandbox.js";

test("doctor tries waiting and typing, keeps the traces, and names a step that fails", async (t) => {
  const box = sandbox(t, { TERSETERM_DAEMON: "off" });
  assert.match((await box.cli(["doctor"])).stdout, /^ok +self-test: [67] steps of waiting and typing.*doctor$/m);
  box.write(".bashrc", "printf '> '; exec cat > ~/typed");
  assert.match((await box.cli(["doctor"])).stdout, /^ok +self-test: [45] steps.*; your shell has no marks/m);
  assert.equal(readFileSync(join(box.dir, "typed"), "utf8"), "");
  box.write(".bashrc", "SELF_TEST_NODE=true");
  const broken = await box.cli(["doctor"]);
  assert.match(broken.stdout, /^FAIL self-test: a slow command gave ready .*; its status gave /m);
  assert.equal(broken.code, 1);
  const traces = readdirSync(join(box.home, "doctor")).map((name) => name.replace(/\d+/, "PID"));
  assert.deepEqual(traces.sort(), ["program-PID.trace", "shell-PID.trace"]);
});
