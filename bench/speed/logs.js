// What a full log costs in memory, and whether the start of one that is far too long to keep still reaches the reply.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { residentMiB } from "../support/daemon.js";
import { printTable, timed } from "../support/figures.js";

const FILE_BYTES = 10e6;
/** The first sessions also pay for the heap that floods need, so only those after them are counted. */
const SESSIONS = { first: 5, counted: 20 };

function writeLog({ dir }) {
  const line = (n) => `[${n}] Compiling src/part_${n % 977}/file_${n}.c (${(n * 7919) % 1000} ms)\n`;
  let text = "";
  for (let n = 0; text.length < FILE_BYTES; n++) text += line(n);
  writeFileSync(join(dir, "build.log"), text);
}

export async function memory(server) {
  writeLog(server);
  const megabytesAfter = async (sessions) => {
    for (let n = 0; n < sessions; n++) {
      const command = "cat build.log; echo END; exec sleep 999";
      assert.match(await server.call({ action: "start", command, until: "^END", timeout: 50 }), /\nEND\n/);
    }
    await sleep(3000);
    return (residentMiB(server.daemonPid()) * 2 ** 20) / 1e6;
  };
  const before = await megabytesAfter(SESSIONS.first);
  const each = ((await megabytesAfter(SESSIONS.counted)) - before) / SESSIONS.counted;
  printTable(
    ["", "measured", "target"],
    [["memory for each session with a full log", `${each.toFixed(1)} MB`, "20 MB"]],
  );
  return [each > 20 && "memory for each session"];
}

export async function huge(server) {
  writeLog(server);
  const command = "echo 'ERROR: config missing'; echo marker 42; for n in 0 1 2 3 4 5 6 7 8 9; do cat build.log; done";
  const run = (more) => timed(() => server.call({ action: "start", command, timeout: 55, ...more }));
  const [digest, grep] = [await run(), await run({ grep: "marker" })];
  const rows = [
    ["the error on its first line is in the reply", /^ERROR: config missing$/m.test(digest.result), digest.ms],
    ["`grep` finds its second line", /^2:marker 42\n\[t\d+ exit 0\]$/.test(grep.result), grep.ms],
  ];
  printTable(
    ["100 MB in one `start`", "holds", "time"],
    rows.map(([name, holds, ms]) => [name, holds ? "yes" : "no", `${ms.toFixed(0)} ms`]),
  );
  return rows.map(([name, holds]) => !holds && name);
}
