// Records the benchmark's programs as the traces that test/wait/replay.test.js replays: node bench/readiness/record.js [PROGRAM...]
// A run in which a step went wrong is not kept, so each trace shows verdicts that were right. Without the probe,
// `quiet` is a right verdict on a misleading program's false prompt: it says that it is a guess.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { chosenFrom } from "../support/figures.js";
import { startTerseterm } from "../support/terseterm.js";
import { drive } from "./drive.js";
import { MISLEADING, PROGRAMS } from "./programs.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const FOLDER = join(ROOT, "test/wait/traces");
const QUICK_STEPS = 3;
const SILENCES = [1];

/** With the same number of characters, so that nothing wraps otherwise. */
const withoutHost = (text) => text.replaceAll(`@${hostname()}`, `@${"x".repeat(hostname().length)}`);

async function record(name, program, probe) {
  const server = await startTerseterm({ TERSETERM_PROBE: probe, TERSETERM_TRACE: "~/traces" });
  try {
    const steps = await drive(server, program, QUICK_STEPS, SILENCES);
    const mayGuess = name in MISLEADING && probe === "off";
    if (steps.some(({ early, state, timedOut }) => timedOut || (early && !(mayGuess && state === "quiet"))))
      return console.log(`${name}, probe ${probe}: a step went wrong`);
    const traces = join(server.dir, "traces");
    const file = readdirSync(traces).find((each) => each.startsWith("subject-"));
    const [header, ...events] = readFileSync(join(traces, file), "utf8").split("\n");
    // Neither this machine's name nor its paths belong in a fixture.
    const text = [JSON.stringify({ ...JSON.parse(header), command: name }), ...events]
      .join("\n")
      .replaceAll(ROOT, "")
      .replace(/"foreground":"[^"]*\//g, '"foreground":"');
    const path = join(FOLDER, `${name.replace(/\W+/g, "-")}.${probe === "on" ? "probe" : "blind"}.trace.gz`);
    writeFileSync(path, gzipSync(withoutHost(text), { level: 9 }));
  } finally {
    await server.close();
  }
}

mkdirSync(FOLDER, { recursive: true });
for (const [name, program] of chosenFrom({ ...PROGRAMS, ...MISLEADING }))
  await Promise.all(["on", "off"].map((probe) => record(name, program, probe)));
