// A runner that gives each task a terminal passes their redraws on to one screen.

import assert from "node:assert/strict";
import { test } from "node:test";
import { feed, logOf, outputOf } from "../../support/terminal-text.js";

const frame = (seconds) => `web:test: running\r\nweb:test: ${seconds}s\r\n`;
const WIPE = "web:test: \x1b[K\x1b[1A\x1b[K\x1b[1A\x1b[K\rweb:test: ";

async function logAfter(between) {
  const output = outputOf({ cols: 40, rows: 8 });
  await feed(output, `${frame(1)}${between}${WIPE}passed\r\n`);
  return logOf(output).split("\n").filter(Boolean);
}

test("a task's redraw replaces its own lines, and keeps another's that came among them", async () => {
  assert.deepEqual(await logAfter(""), ["web:test: passed", "web:test:", "web:test:"]);
  assert.deepEqual((await logAfter("api:lint: error in a.js\r\n")).slice(-3), [
    "api:lint: error in a.js",
    "web:test:",
    "web:test: passed",
  ]);
});
