// A server that restarts on what a slow compiler in another session writes.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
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
const edit = (ms) => `printf ${ms} >next; mv next src/a.src`;

async function started(t, compiler, folder = ".") {
  const { call, write } = await connected(t, { TERSETERM_CONDENSE: "on" });
  write("src/a.src", "0");
  write("dist/built.cjs", "module.exports = 0");
  write("compiler.cjs", compiler);
  write(`${folder}/server.cjs`, SERVER.replace("./", folder === "." ? "./" : "../"));
  await call({ action: "start", name: "compiler", command: "node compiler.cjs", until: "Watching", ...patient });
  const command = "node --watch server.cjs";
  await call({ action: "start", name: "server", command, cwd: folder, until: "Serving", ...patient });
  return call;
}

/** Then the server's restart for a first edit is unread, and a second edit is awaited there. */
async function afterTwoEdits(t, ms, wait, folder) {
  const call = await started(t, COMPILER, folder);
  await call({ action: "start", id: "compiler", command: edit(200), until: "Found", ...patient });
  await call({ action: "stdout", id: "server", until: "Serving 200$", ...patient });
  return call({ action: "start", id: "server", command: edit(ms), ...wait }, beforeTimeIsUp);
}

describe("a watcher that another sets off", { concurrency: 4 }, () => {
  for (const folder of [".", "api"]) {
    test(`is awaited until the other's run has had its effect, in the folder ${folder}`, async (t) => {
      const reply = await afterTwoEdits(t, 3500, { until: "Serving", ...patient }, folder);
      assert.match(reply, /^Serving 3500\n\[server matched(, listening :\d+)?\]$/m);
    });
  }

  test("is not one that only starts when the other has ended", async (t) => {
    const checker = COMPILER.replace(/fs.writeFileSync.*/, "");
    const call = await started(t, checker);
    await call({ action: "start", id: "compiler", command: edit(200), until: "Found", ...patient });
    const both = `${edit(99_000)}; echo 'module.exports = 7' >dist/built.cjs`;
    const reply = await call({ action: "start", id: "server", command: both, until: "Serving 7", ...patient });
    assert.match(statusOf(reply), /^\[server matched(, listening :\d+)?\]$/);
  });

  test("says so if the time is up first", async (t) => {
    const reply = await afterTwoEdits(t, 99_000, { until: "Serving", timeout: 3 });
    assert.match(statusOf(reply), /compiler is in a later run/);
  });
});
