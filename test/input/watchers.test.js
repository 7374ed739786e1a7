// A shell's next command, where the one before it turns out to be a watcher or a pager.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { connected, PROBING, statusOf } from "../support/sandbox.js";
import { needs } from "../support/system.js";

const patient = { timeout: 50 };

/** Runs when `source` changes, and ends when it says so. `keys`: it takes keys as vitest does, and ends at `q`. */
const watcher = ({ keys, firstRunSeconds = 0 }) => `
const fs = require("fs");
const run = () => {
  const text = fs.readFileSync("source", "utf8");
  if (text === "end") process.exit();
  if (text) console.log("result " + text + "\\nWaiting for file changes...");
};
fs.watch("source", run);
if (${keys}) process.stdin.setRawMode(true).on("data", (key) => {
  if (String(key) === "q") process.exit();
  console.log("key", key);
  run();
});
console.log("checking");
require("child_process").spawn("sleep", ["${firstRunSeconds}"]).on("exit", run);`;

async function inBash(t, kind, env) {
  const box = await connected(t, env);
  box.write("source", "a");
  box.write("check.cjs", watcher(kind));
  await box.start("bash --norc", patient);
  return { ...box, hasRun: () => existsSync(join(box.dir, "RAN")) };
}

describe("the next command", { concurrency: 4 }, () => {
  test("is not typed into a watcher that takes keys, not even in a long silence of its first run", async (t) => {
    const { type } = await inBash(t, { keys: true, firstRunSeconds: 5.5 });
    const reply = await type("t1", "node check.cjs --watch\rtouch RAN\r", patient);
    assert.match(reply, /^checking\nresult a\nWaiting for file changes...\n\[quiet, watching, the rest was not typed/);
  });

  test("is said not to have been typed, and keys go through", async (t) => {
    const { type, press, hasRun } = await inBash(t, { keys: true });
    assert.equal(
      await type("t1", "node check.cjs\rtouch RAN\r", patient),
      'checking\nresult a\nWaiting for file changes...\n[quiet, watching, the rest was not typed: "node check.cjs" is still watching (1 line)]',
    );
    assert.equal(statusOf(await press("t1", "q", patient)), "[ready]");
    assert.equal(hasRun(), false);
  });

  test("is refused as a later step too", async (t) => {
    const { client } = await inBash(t, { keys: true });
    // biome-ignore lint/suspicious/noThenProperty: it is the tool's argument, and no function
    const steps = { action: "stdin", id: "t1", data: "node check.cjs\r", then: [{ data: "touch RAN\r" }], ...patient };
    const { content } = await client.callTool({ name: "terminal", arguments: steps });
    assert.match(content[0].text, /not typed: "node check.cjs" is still watching/);
    assert.doesNotMatch(content[0].text, /key/);
  });

  test("is refused once in a later call of a model's", async (t) => {
    const { type, refused } = await inBash(t, { keys: true }, { TERSETERM_CONDENSE: "on" });
    await type("t1", "node check.cjs\r", { until: "Waiting", ...patient });
    assert.match(await refused({ action: "stdin", id: "t1", data: "uname\r" }), /^not typed: a watcher would take it/);
    assert.match(await type("t1", "uname\r", { until: "key", ...patient }), /key <Buffer 75/);
  });

  test("runs once the watcher has had its q", async (t) => {
    const { type, hasRun } = await inBash(t, { keys: true });
    await type("t1", "node check.cjs\rq\rtouch RAN\r", patient);
    assert.ok(hasRun());
  });

  test("is not swallowed by a server that reads the terminal, whose console gets its own", async (t) => {
    const { type, call, refused, write, hasRun } = await inBash(t, { keys: false }, { TERSETERM_CONDENSE: "on" });
    const serves = `process.stdin.on("data", (line) => console.log("got " + line)); require("net").createServer().listen(0, "127.0.0.1");`;
    // Without the kernel it may be a test, whose end is awaited.
    write("serve.cjs", PROBING ? serves : `${serves} setTimeout(process.exit, 6500);`);
    let reply = await type("t1", "node serve.cjs\rtouch RAN\r", patient);
    if (reply.includes("still to type")) reply += await call({ action: "stream", id: "t1", ...patient });
    assert.doesNotMatch(reply, /got/);
    assert.equal(hasRun(), !PROBING);
    if (!PROBING) return;
    assert.match(reply, /the rest was not typed: the server on :\d+ might take it \(1 line\)/);
    assert.match(await refused({ action: "stdin", id: "t1", data: "git status\r" }), /^not typed: the server on/);
    assert.match(await type("t1", "status\r", patient), /^got status\n.*listening :\d+\]$/s);
  });

  test("is no single key, which the watcher gets", async (t) => {
    const { type } = await inBash(t, { keys: true });
    assert.match(await type("t1", "node check.cjs\ra\r", { until: "key", ...patient }), /key <Buffer 61/);
  });

  test("is still kept from the watcher after a blank line", async (t) => {
    const { type } = await inBash(t, { keys: true });
    const reply = await type("t1", "node check.cjs\r\rdu -sh\r", patient);
    assert.match(statusOf(reply), /the rest was not typed: "node check.cjs" is still watching \(1 line\)/);
  });

  test("is awaited where the closing line is a background job's", async (t) => {
    const { type } = await inBash(t, { keys: false });
    const reply = await type("t1", "node check.cjs &\rsleep 2\recho $((6*7))\r", patient);
    assert.match(reply, /42\n(.*\n)?\[ready\]$/);
  });

  test("is typed after a command that has a time limit, or only a name like a watcher's", async (t) => {
    const { type, write, hasRun } = await inBash(t, { keys: true });
    await type("t1", "timeout --foreground 2 node check.cjs\rtouch RAN\r", patient);
    assert.ok(hasRun());
    write("watchlist.sh", 'echo "Enter a name"; read name; echo "added $name"');
    assert.match(await type("t1", "sh watchlist.sh\rapple\r", patient), /added apple/);
  });

  test("is not typed into a pager, which gets its own commands", needs("less"), async (t) => {
    const { type, press, dir } = await inBash(t, { keys: false });
    const reply = await type("t1", "seq 500 | less\r/25\rls -la\r", patient);
    assert.match(statusOf(reply), /the rest was not typed: less would take it as keys \(1 line\)/);
    await press("t1", "q", patient);
    assert.equal(existsSync(join(dir, "-la")), false);
    assert.match(await type("t1", "seq 500 | less\r/^377\r", patient), /378/);
  });

  test("waits for the end of a watcher that takes no keys, and keeps no wait from ending meanwhile", async (t) => {
    const { type, call, write, hasRun } = await inBash(t, { keys: false });
    const look = () => call({ action: "stream", id: "t1", ...patient });
    const resting = "[quiet, watching, 1 line still to type]";
    assert.equal(statusOf(await type("t1", "node check.cjs --watch\rtouch RAN\r", patient)), resting);
    write("source", "b");
    assert.ok((await look()).endsWith(`result b\nWaiting for file changes...\n${resting}`));
    write("source", "end");
    assert.equal(statusOf(await look()), "[ready]");
    assert.ok(hasRun());
  });
});
