import assert from "node:assert/strict";
import { chmodSync, mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { sandbox } from "../support/sandbox.js";
import { LINUX } from "./processes.js";

test("a home is closed to others, but a shared folder or the user's own home is refused as it is", LINUX, async (t) => {
  const box = sandbox(t);
  const tried = async (folder, mode) => {
    mkdirSync(folder, { recursive: true });
    chmodSync(folder, mode);
    const { stderr } = await box.cli(["kill-server"], { env: { TERSETERM_HOME: folder } });
    return [/is used by others too; set TERSETERM_HOME/.test(stderr), statSync(folder).mode & 0o7777];
  };
  assert.deepEqual(await tried(join(box.dir, "state"), 0o755), [false, 0o700]);
  assert.deepEqual(await tried(join(box.dir, "shared"), 0o1777), [true, 0o1777]);
  assert.deepEqual(await tried(box.dir, 0o755), [true, 0o755]);
});
