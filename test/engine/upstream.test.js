// A server that restarts on what a slow compiler in another session writes.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { LATE_RUN_MS } from "../../src/wait/timings.ts";
import { connected, statusOf } from "../support/sandbox.js";

const patient = { timeout: 50 };
/** A wait that is held to its end reads like one that ended in time, so the client gives up first. */
const beforeTimeIsUp = { timeout: 45_000 };

/** It takes as many milliseconds as its source says. No wait looks into `dist`. */
const COMPILER = `
  const fs = require("fs");
  console.log("Watching for file changes.");
  fs.watch("src", (_, name) => {
    if (name !== "a.src") return;
    const ms = fs.readFileSync("src/a.src", "utf8");
    setTimeout(() => {
      console.log("Compiling...");
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Number(ms));
      fs.writeFileSync("dist/built.cjs", "module.exports = " + ms);
      console.log("Found 0 errors. Watching for file changes.");
    }, 50);
  });`;
const SERVER = `
  const built = require("./dist/built.cjs");
  require("http").createServer().listen(0, "127.0.0.1", () => console.log("Serving " + built));`;
const MATCHED = /^\[server matched(, listening :\d+)?\]$/;
const edit = (ms) => `printf ${ms} >next; mv next src/a.src`;

/** A restart any sooner would pass for that build's effect. */
const untilFirstBuildIsOld = () => sleep(LATE_RUN_MS);

/** `built`: the folder that has the compiler's `src` and `dist`. `served`: the server's. */
async function started(t, { compiler = COMPILER, built = ".", served = ".", watch = "--watch" } = {}) {
  const { call, write } = await connected(t, { TERSETERM_CONDENSE: "on" });
  write(`${built}/src/a.src`, "0");
  const output = write(`${built}/dist/built.cjs`, "module.exports = 0");
  write(`${built}/compiler.cjs`, compiler);
  write(`${served}/server.cjs`, SERVER.replace("./dist/built.cjs", output));
  const start = (name, cwd, command, until) => call({ action: "start", name, cwd, command, until, ...patient });
  await start("compiler", built, "node compiler.cjs", "Watching");
  await start("server", served, `node ${watch} server.cjs`, "Serving");
  return call;
}

/** Then the server's restart for a first edit is unread, and a second edit is awaited there. */
async function afterTwoEdits(t, ms, wait, folders = {}) {
  const call = await started(t, folders);
  const cwd = folders.built;
  await call({ action: "start", id: "compiler", command: edit(200), cwd, until: "Found", ...patient });
  await call({ action: "stdout", id: "server", until: "Serving 200$", ...patient });
  return call({ action: "start", id: "server", command: edit(ms), cwd, ...wait }, beforeTimeIsUp);
}

/** One edit sets the other off for good, and the server too. */
async function assertNotHeld(call) {
  const both = `${edit(99_000)}; echo 'module.exports = 7' >dist/built.cjs`;
  const reply = await call({ action: "start", id: "server", command: both, until: "Serving 7", ...patient });
  assert.match(statusOf(reply), MATCHED);
}

describe("a watcher that another sets off", { concurrency: 4 }, () => {
  for (const [built, served] of [
    [".", "."],
    [".", "api"],
    ["lib", "api"],
  ]) {
    test(`is awaited until the other's run has had its effect, from ${built} to ${served}`, async (t) => {
      const reply = await afterTwoEdits(t, 3500, { until: "Serving", ...patient }, { built, served });
      assert.match(reply, /^Serving 3500\n\[server matched(, listening :\d+)?\]$/m);
    });
  }

  test("is awaited at the first edit, if it read at its start what the other had built", async (t) => {
    const buildsFirst = `require("fs").writeFileSync("dist/built.cjs", "module.exports = 1");${COMPILER}`;
    const call = await started(t, { compiler: buildsFirst, watch: "--watch-path=src --watch-path=dist" });
    await untilFirstBuildIsOld();
    const reply = await call({ action: "start", id: "server", command: edit(3500), until: "Serving", ...patient });
    assert.match(reply, /^Serving 3500$/m);
  });

  test("is not one that has not read what the other has built", async (t) => {
    const checker = `require("fs").writeFileSync("dist/cache", "");${COMPILER}`;
    const call = await started(t, { compiler: checker });
    await untilFirstBuildIsOld();
    await assertNotHeld(call);
  });

  test("is not one in another project, which an edit has set off at the same time", async (t) => {
    const { call, write } = await connected(t, { TERSETERM_CONDENSE: "on" });
    for (const file of ["a/src/a.src", "a/dist/built.cjs", "b/source.cjs"]) write(file, "0");
    const start = (name, cwd, command, until) => call({ action: "start", name, cwd, command, until, ...patient });
    await start("compiler", "a", `node ${write("compiler.cjs", COMPILER)}`, "Watching");
    await start(
      "server",
      "b",
      `node --watch ${write("b/server.cjs", SERVER.replace("dist/built", "source"))}`,
      "Serving",
    );
    const serve = (before, n) => {
      const command = `(cd a; ${before}); echo 'module.exports = ${n}' >b/source.cjs`;
      return call({ action: "start", id: "server", command, cwd: ".", until: `Serving ${n}`, ...patient });
    };
    await serve(`${edit(200)}; until [ dist/built.cjs -nt src/a.src ]; do sleep 0.04; done`, 6);
    assert.match(statusOf(await serve(edit(99_000), 7)), MATCHED);
  });

  test("is not one that only starts when the other has ended", async (t) => {
    const checker = COMPILER.replace(/fs.writeFileSync.*/, "");
    const call = await started(t, { compiler: checker });
    await call({ action: "start", id: "compiler", command: edit(200), until: "Found", ...patient });
    await assertNotHeld(call);
  });

  test("says so if the time is up first", async (t) => {
    const reply = await afterTwoEdits(t, 99_000, { until: "Serving", timeout: 3 });
    assert.match(statusOf(reply), /compiler is in a later run/);
  });
});
