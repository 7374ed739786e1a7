import assert from "node:assert/strict";
import { renameSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { changedFiles, touchTimes } from "../../src/os/changed-files.ts";
import { sandbox } from "../support/sandbox.js";
import { eventually } from "../support/system.js";

const changedIn = async (folder, since) => (await changedFiles(folder, since)).changed.map(({ path }) => path);

test("changed files are the recent ones that may be sources, and no link is followed", async (t) => {
  const { dir, write } = sandbox(t);
  const app = join(dir, "app");
  for (const name of ["src/a.js", "future.js", ".git/index", "node_modules/x/a.js", "a.js~"]) write(`app/${name}`, "");
  symlinkSync(app, join(app, "loop"), "junction");
  const hourAgo = Date.now() - 3_600_000;
  utimesSync(join(app, "future.js"), 0, Date.now() / 1000 + 3600);
  assert.deepEqual(await changedIn(app, hourAgo), [join("src", "a.js")]);
  assert.deepEqual(await changedIn(app, Date.now() + 1), []);
  assert.deepEqual(await changedIn(join(dir, "missing"), hourAgo), []);
});

test("a backup that is put back has changed, though it keeps its old time", async (t) => {
  const { dir, write } = sandbox(t);
  utimesSync(write("backup.js", ""), 0, 0);
  const edited = write("app/a.js", "edited");
  const since = statSync(edited).mtimeMs;
  await eventually("the files' clock has ticked", () => statSync(write("tick", "x")).mtimeMs > since);
  assert.deepEqual(await changedIn(join(dir, "app"), since), []);
  renameSync(join(dir, "backup.js"), edited);
  assert.deepEqual(await changedIn(join(dir, "app"), since), ["a.js"]);
});

test("the times of touches show a deletion, but no growing log", async (t) => {
  const { dir, write } = sandbox(t);
  const latest = async () => Math.max(...(await touchTimes(join(dir, "app"))));
  write("app/src/a.js", "");
  write("app/app.log", "");
  const before = await latest();
  await eventually("the files' clock has ticked", () => statSync(write("app/app.log", "x")).ctimeMs > before);
  assert.equal(await latest(), before);
  rmSync(join(dir, "app/src/a.js"));
  assert.ok((await latest()) > before);
});

test("a deletion has its folder's time, unless a later file there has set that", async (t) => {
  const { dir, write } = sandbox(t);
  const app = join(dir, "app");
  const made = ["a.js", "b.js", "lib/old/c.js", "src/d.js"].map((name) => statSync(write(`app/${name}`, "")).ctimeMs);
  const { paths } = await changedFiles(app, 0);
  const since = Math.max(...made);
  await eventually("the files' clock has ticked", () => statSync(write("tick", "x")).mtimeMs > since);
  rmSync(join(app, "lib/old"), { recursive: true });
  renameSync(join(app, "src/d.js"), join(app, "src/e.js"));
  assert.deepEqual((await changedFiles(app, since, paths)).deleted, [
    { path: join("lib", "old", "c.js"), changedAt: statSync(join(app, "lib")).mtimeMs },
  ]);
});
