// This build and the last release, each as the other's daemon.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { VERSION } from "../../src/protocol/version.ts";
import { terminal } from "../cli/person.js";
import { BUNDLE, run, sandbox } from "../support/sandbox.js";
import { isAlive } from "../support/system.js";
import { NEEDS_RELEASE, releaseBundle } from "./release.js";
import { childIn, gone, json, kill, LEAVES_A_CHILD } from "./support.js";

const cliOf =
  (box, bundle) =>
  (...args) =>
    run(process.execPath, [bundle, ...args], { cwd: box.dir, env: box.env });
const daemonOf = async (box) => (await json(box, "version")).daemon;

/** Uses the MCP server, the CLI and the library of `bundle` on the shell "kept", as the release's docs describe them. */
async function useEveryDoor(box, bundle) {
  const { call, start, type } = await box.mcp({ args: [bundle, "mcp"] });
  await call({ action: "stream", id: "kept" });
  assert.equal(await type("kept", "echo $((6 * 7)); false\r"), "42\n[ready, status 1]");
  assert.equal(await start("seq 3; exit 4", { name: "short" }), "1\n2\n3\n[short exit 4]");
  assert.equal(await call({ action: "stream", id: "short", from: 2, lines: 1 }), "2\n[exit 4]");
  assert.equal(await call({ action: "stream", grep: "^3$" }), "short:3:3\n[1 found, 2 searched]");
  assert.match(await call({ action: "resize", id: "kept", cols: 60 }), /\[ready, 60x24\]$/);

  const cli = cliOf(box, bundle);
  await cli("stream", "--since-last", "kept");
  assert.deepEqual(await cli("stdin", "kept", "echo cli", "::Enter"), {
    stdout: "cli\n",
    stderr: "[ready]\n",
    code: 0,
  });
  assert.equal((await cli("wait", "short", "--exit")).code, 4);
  assert.deepEqual(JSON.parse((await cli("search", "--json", "^2$")).stdout), [
    { id: "short", line: 2, text: "2", index: 0 },
  ]);
  assert.equal((await cli("export", "kept", "kept.cast")).code, 0);
  assert.match(readFileSync(join(box.dir, "kept.cast"), "utf8"), /echo cli|cli\\r\\n/);

  const terminals = await (await import(pathToFileURL(bundle))).connect({ daemon: true, env: box.env });
  box.onEnd(() => terminals.close());
  const kept = await terminals.get("kept");
  await kept.log({ sinceLast: true });
  assert.deepEqual(await kept.type("echo library\n"), { state: "ready", output: "library" });
  assert.match((await kept.screen()).text, /^library$/m);
  assert.deepEqual((await kept.log({ grep: /^42$/ })).output, "42");

  const person = terminal(box, process.execPath, [bundle, "attach", "kept"]);
  await person.sees(/library/);
  person.type("echo $((11 * 11))\r");
  await person.sees(/121/);
  assert.match(await call({ action: "stop", id: "kept" }), /\[stopped/);
}

test("the release's MCP server, CLI and library work with this daemon", NEEDS_RELEASE, async (t) => {
  const box = sandbox(t);
  await box.cli(["start", "kept"]);
  await useEveryDoor(box, releaseBundle());
  assert.equal((await daemonOf(box)).version, VERSION);
});

test("these work with the release's daemon, and never drop in silence what it lacks", NEEDS_RELEASE, async (t) => {
  const box = sandbox(t);
  await cliOf(box, releaseBundle())("start", "kept");
  const daemon = await daemonOf(box);
  assert.equal(daemon.version, "0.1.0");
  await useEveryDoor(box, BUNDLE);

  const { call, start, type, refused } = await box.mcp({ name: "claude-code" });
  assert.equal(await start("echo a", { name: "a" }), "a\n[a exit 0, older daemon 0.1.0: not condensed]");
  assert.match(
    await start(undefined, { name: "b", data: "echo b\r" }),
    /\[b ready, older daemon 0.1.0: not typed: use stdin\]$/,
  );
  assert.equal(await type("b", "seq 2\r", { lines: 1 }), "1\n2\n[ready, older daemon 0.1.0: ignored lines]");
  assert.match(await refused({ action: "stream", until: "x", grep: "x" }), /^daemon 0.1.0 is older.*give an id$/);
  assert.match(
    await refused({ action: "stdin", id: "b", keys: "a Click:1:1" }),
    /^daemon 0.1.0 is older.*no mouse keys$/,
  );
  assert.match(await refused({ action: "stdin", id: "b", answers: { x: "y" } }), /^daemon 0.1.0 is older.*no answers/);
  assert.match((await box.cli(["wait", "a,b"])).stderr, /^daemon 0.1.0 is older.*one session at a time\n$/);
  assert.equal(await call({ action: "stream", id: "b" }), "[ready]");
  assert.deepEqual(await daemonOf(box), daemon);
});

test("what the release has stored still opens", NEEDS_RELEASE, async (t) => {
  const box = sandbox(t);
  const old = cliOf(box, releaseBundle());
  const started = await old("start", "--until", "child \\d+\\n", "dev", `${LEAVES_A_CHILD}; cat`);
  const first = await (await box.mcp({ args: [releaseBundle(), "mcp"] })).start("echo numbered");
  assert.equal(first, "numbered\n[t1 exit 0]");
  await old("export", "t1", "old.cast");
  await kill((await daemonOf(box)).pid);

  assert.match((await box.cli(["stream", "dev"])).stderr, /"dev" was lost when the daemon died/);
  const child = childIn(started.stdout);
  assert.ok(isAlive(child));
  await box.cli(["stop", "dev"]);
  await gone(child);
  assert.equal(await (await box.mcp()).start("true"), "[t2 exit 0]");
  assert.equal((await box.cli(["export", "old.cast", "old.png"])).code, 0);
  assert.equal(readFileSync(join(box.dir, "old.png"), "latin1").slice(1, 4), "PNG");
});
