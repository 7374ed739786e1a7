// What condensing costs, at a usual size, ten times that, and a full buffer: node bench/tokens/cost.js
// Exits 1 if another session's call is held for more than 250 ms.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { machine, startTerseterm } from "../support/terseterm.js";

const SIZES = [5000, 50_000, 150_000];
const LONGEST_HOLD_MS = 250;
const word = (n) => ((n * 48271) % 2147483647).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
const LOGS = {
  routine: (n) => `[${n}/999999] Compiling src/module${n}.c`,
  "no two lines alike": (n) => `${word(n)} ${word(n + 7)} ${word(3 * n)} ${word(5 * n)}`,
  "all errors": (n) => `ERROR job ${word(n)} refused by ${word(3 * n)}`,
};

const { call, dir, close } = await startTerseterm({ TERSETERM_CONDENSE: "on" });
const timed = async (args) => {
  const began = performance.now();
  await call(args);
  return performance.now() - began;
};
try {
  await call({ action: "start", command: "cat", name: "other" });
  console.log(`${machine()}\n\n| reply / longest hold, ms | ${SIZES.join(" lines | ")} lines |\n|---|---|---|---|`);
  for (const [name, lineOf] of Object.entries(LOGS)) {
    const cells = [];
    for (const size of SIZES) {
      writeFileSync(join(dir, "log"), Array.from({ length: size }, (_, n) => `${lineOf(n + 1)}\n`).join(""));
      await call({ action: "start", command: "cat log; exit 1", name: "log", lines: 1, timeout: 55 });
      let ms;
      const reading = timed({ action: "stream", id: "log", since_last: false }).then((took) => (ms = took));
      let hold = 0;
      while (ms === undefined) hold = Math.max(hold, await timed({ action: "stream", id: "other" }));
      await reading;
      cells.push(`${Math.round(ms)} / ${Math.round(hold)}`);
      if (hold > LONGEST_HOLD_MS) process.exitCode = 1;
    }
    console.log(`| ${name} | ${cells.join(" | ")} |`);
  }
} finally {
  await close();
}
