// Speed and memory, through a real MCP client and the daemon: node bench/speed/run.js [peers|idle|memory|huge|faults|scale]
// With --beside=BUNDLE, `peers` also times the round trip and the flood of another build.
// Needs Linux, python3, less and tmux. Exits 1 if a target is missed.

import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { machine, startTerseterm } from "../support/terseterm.js";
import { faults, idle } from "./load.js";
import { huge, memory } from "./logs.js";
import { peers } from "./peers.js";
import { scale } from "./scale.js";

const { positionals: asked, values } = parseArgs({ allowPositionals: true, options: { beside: { type: "string" } } });
const beside = values.beside && resolve(values.beside);
console.log(`${machine()}\n`);
for (const [name, measure] of Object.entries({ peers, idle, memory, huge, faults, scale })) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  const server = await startTerseterm();
  const missed = await measure(server, { beside }).finally(() => server.close());
  for (const target of missed.filter(Boolean)) {
    console.log(`MISSED: ${target}\n`);
    process.exitCode = 1;
  }
}
