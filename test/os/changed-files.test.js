import assert from "node:assert/strict";
import { statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { changedFiles } from "../../src/os/changed-files.ts";
import { sandbox } from "../support/sandbox.js";
import { eventually } from "../support/system.js";

test("changed files are the recent ones that may be sources, and no link is followed", async (t) => {
  const { dir, write } = sandbox(t);
  const app = join(dir, "app");
  const since = statSync(write("app/old.js", "")).ctimeMs;
  await eventually("the files' clock has ticked", () => statSync(write("clock", "x")).ctimeMs > since);
  for (const name of ["src/a.js", "moved.js", ".git/index", "node_modules/x/a.js", "a.js~"]) write(`app/${name}`, "");
  symlinkSync(app, join(app, "loop"), "junction");
  // As `cp -p` and `mv` leave it.
  utimesSync(join(app, "moved.js"), 0, 0);
  const found = await changedFiles(app, since);
  assert.deepEqual(found.map(({ path }) => path).sort(), ["moved.js", join("src", "a.js")]);
  assert.deepEqual(await changedFiles(join(dir, "missing"), since), []);
});
