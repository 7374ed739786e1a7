// A request that is made with the id of a server which reloads.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { connected, statusOf } from "../support/sandbox.js";

const patient = { timeout: 50 };

/** It closes its port at an edit, and is slow to open it again. */
const RELOADS = `
  const fs = require("fs");
  let port = 0, server, timer;
  function serve() {
    const version = fs.readFileSync("source", "utf8");
    if (version === "broken") return console.log("Error: broken\\nWaiting for changes...");
    server = require("http").createServer((_, response) => response.end(console.log("served") ?? version));
    server.listen(port, "127.0.0.1", () => console.log("listening on", (port = server.address().port)));
  }
  fs.watch("source", () => {
    if (server.listening) server.close(() => console.log("restarting due to changes..."));
    clearTimeout(timer);
    timer = setTimeout(serve, 400);
  });
  serve();`;

test("a request waits for the restart that an edit sets off, or for its crash", async (t) => {
  const { start, write, dir } = await connected(t, { TERSETERM_CONDENSE: "on" });
  const source = write("source", "first");
  // Emptied first, the file could set its run off before it is filled, which gets a note.
  const edit = (text) => writeFileSync(resolve(dir, source), text, { flag: "r+" });
  write("watch.cjs", RELOADS);
  write("get.cjs", "fetch(process.argv[2]).then((r) => r.text()).then(console.log, () => process.exit(7))");
  const [port] = /:\d+/.exec(statusOf(await start("node watch.cjs", { name: "api", ...patient })));
  const request = () => start(`node get.cjs http://127.0.0.1${port}/`, { id: "api", ...patient });
  edit("second");
  assert.match(await request(), /^second\n\[t1 exit 0\]\n.*served\n\[api /s);
  edit("broken");
  assert.match(await request(), /^\[t2 exit 7.*Error: broken\n.*\[api quiet, watching\]$/s);
});
