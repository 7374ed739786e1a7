// `until` on a program whose first round no wait has read, and which has gone on since a file changed.

import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import { connected, statusOf } from "../support/sandbox.js";

const patient = { timeout: 50 };

/** Starts `script`, waits for `first` without reading it, edits, and waits for `next` likewise. */
async function edited(t, script, first, next) {
  const { dir, write, call } = await connected(t);
  write("app/a.src", "a");
  const args = [process.execPath, "-e", script, "--", "--watch"];
  await call({ action: "start", args, cwd: join(dir, "app"), timeout: 0 });
  await call({ action: "stdout", id: "t1", until: first, ...patient });
  write("app/a.src", "b");
  await call({ action: "stdout", id: "t1", until: next, ...patient });
  return (until) => call({ action: "stream", id: "t1", until, ...patient });
}

const watcher = (opening) => `
  const read = () => fs.readFileSync("a.src", "utf8");
  fs.watch(".", () => read() === "b" && !global.ran && setTimeout(() => {
    console.log(${JSON.stringify(opening)});
    setTimeout(() => console.log("result b"), 600);
  }, global.ran = 400));
  console.log("building site\\nresult a");`;

describe("a later round", { concurrency: 4 }, () => {
  for (const [name, opening] of [
    ["names its cause first", "[event] a.src\nbuilding again\nbuilding site"],
    ["only speaks of a change", "regenerating again: 1 file(s) changed"],
    ["opens with blank lines", "\n\n\n\nbuilding site again"],
  ])
    test(`is waited for where it ${name}`, async (t) => {
      const stream = await edited(t, watcher(opening), "result a", "again");
      assert.match(await stream("result"), /^result b$/m);
    });

  test("is waited for after two rounds that were slow to fail", async (t) => {
    const builder = `
      const results = ["error", "error", "result b"];
      const round = (n) => {
        fs.writeFileSync("a.src", "b" + n);
        setTimeout(() => console.log("building site"), 100);
        setTimeout(() => console.log(results[n] + (n === 1 ? " again" : "")) || (n < 2 && setTimeout(round, 600, n + 1)), 900);
      };
      const watcher = fs.watch(".", () => watcher.close() || setTimeout(round, 600, 0));
      setInterval(() => {}, 1e6);
      console.log("building site\\nresult a");`;
    const stream = await edited(t, builder, "result a", "again\\nbuilding");
    assert.match(await stream("result"), /^result b$/m);
  });

  test("is not the next line of a log whose lines all begin alike", async (t) => {
    const worker = `
      const log = (text) => console.log("INFO worker: " + text);
      fs.watch(".", () => setTimeout(setInterval, 400, log, 100, "job done"));
      log("starting");
      log("connected");`;
    const stream = await edited(t, worker, "connected", "job done");
    assert.doesNotMatch(statusOf(await stream("connected")), /may not be over/);
  });
});
