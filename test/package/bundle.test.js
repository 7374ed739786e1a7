// What the build puts into the bundle and beside it.

import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { hashSources, isBuilt, markBuilt } from "../../src/build/stamp.mjs";
import { BUNDLE, ROOT, run, sandbox } from "../support/sandbox.js";
import { eventually } from "../support/system.js";

test("a stack in daemon.log names files and lines of the source, also from the bundle alone", async (t) => {
  const box = sandbox(t);
  const file = box.write("terseterm.mjs", readFileSync(BUNDLE));
  mkdirSync(join(box.home, "sessions.json/in-the-way"), { recursive: true });
  await run(process.execPath, [file, "start", "a", "cat", "--timeout", "0"], { env: box.env });
  const path = join(box.home, "daemon.log");
  const log = await eventually("an entry", () => existsSync(path) && readFileSync(path, "utf8"));
  const places = [...log.matchAll(/(src\/[\w/.-]+):(\d+)/g)].map(([, name, line]) => ({
    name,
    text: readFileSync(join(ROOT, name), "utf8").split("\n")[line - 1],
  }));
  assert.equal(places[0].name, "src/os/home.ts", log);
  assert.match(places[0].text, /renameSync\(/);
  assert.match(places[1].text, /writeWhole\(/);
  assert.doesNotMatch(log, /terseterm\/[\w-]+\.js:\d/);
});

test("the server and the daemon start from the build's bytecode", async (t) => {
  const box = sandbox(t);
  const spy = box.write(
    "spy.cjs",
    `const vm = require("node:vm");
    vm.Script = class extends vm.Script {
      constructor(code, options) {
        super(code, options);
        console.error(this.cachedDataRejected === false ? "cached" : "compiled");
      }
    };`,
  );
  await box.cli(["start", "a", "true"]);
  const { pid } = JSON.parse((await box.cli(["version", "--json"])).stdout).daemon;
  const daemonFlags = (await run("ps", ["-o", "args=", "-p", pid])).stdout.match(/ --\S+(?=.*terseterm\.mjs)/g) ?? [];
  for (const args of [
    [BUNDLE, "mcp"],
    [...daemonFlags.map((flag) => flag.trim()), BUNDLE, "--server"],
  ]) {
    const { stderr } = await run(process.execPath, args, { env: { ...box.env, NODE_OPTIONS: `--require ${spy}` } });
    assert.match(stderr, /^(cached\n)+$/, args.join(" "));
  }
});

test("an edited bundle does not run the old bytecode", async (t) => {
  const box = sandbox(t);
  const file = box.write("terseterm.mjs", readFileSync(BUNDLE, "utf8").replace("[no daemon]", "[NO DAEMON]"));
  cpSync(join(ROOT, "dist/cache"), join(box.dir, "cache"), { recursive: true });
  assert.equal(statSync(file).size, statSync(BUNDLE).size);
  assert.equal((await run(process.execPath, [file, "kill-server"], { env: box.env })).stderr, "[NO DAEMON]\n");
});

test("a build is stale once a source is changed, added or removed, or the bundle is gone", (t) => {
  const box = sandbox(t);
  const source = box.write("src/a.ts", "1");
  const bundle = box.write("dist/terseterm.mjs", "");
  const changes = [
    () => writeFileSync(source, "2"),
    () => box.write("src/b/c.ts", ""),
    () => box.write("package.json", "{}"),
    () => rmSync(source),
    () => rmSync(bundle),
  ];
  for (const change of changes) {
    markBuilt(box.dir, hashSources(box.dir));
    assert.ok(isBuilt(box.dir));
    change();
    assert.ok(!isBuilt(box.dir), String(change));
  }
});
