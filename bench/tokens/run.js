// The token benchmark: node bench/tokens/run.js [--transcripts] [--write] [TASK or SERVER ...]

import { readFileSync, writeFileSync } from "node:fs";
import { chartOf } from "./chart.js";
import { measure, transcriptOf } from "./measure.js";
import { terminalcp } from "./servers/terminalcp.js";
import { terseterm } from "./servers/terseterm.js";
import { tmux } from "./servers/tmux.js";
import { summaryOf, tableOf } from "./table.js";
import { TASKS } from "./tasks.js";

const SERVERS = [terseterm, terminalcp, tmux];
const FLAGS = ["--transcripts", "--write"];
const FIGURES = /(?<=<!-- figures -->\n)[\s\S]*?(?=<!-- \/figures -->)/;

const words = process.argv.slice(2);
const known = [...FLAGS, ...[...SERVERS, ...TASKS].map(({ name }) => name)];
const unknown = words.find((word) => !known.includes(word));
if (unknown) quit(`unknown argument "${unknown}"; use any of: ${known.join(" ")}`);
if (words.includes("--write") && words.some((word) => !FLAGS.includes(word))) quit("--write needs a full run");

const servers = chosen(SERVERS);
const names = servers.map(({ name }) => name);
const rows = [];
for (const task of chosen(TASKS)) {
  const results = [];
  for (const server of servers) {
    const result = await measure(server, task);
    results.push(result);
    console.error(`${task.name} on ${server.name}: ${result.failure ?? `${result.tokens} tokens`}`);
    if (words.includes("--transcripts")) console.log(`## ${task.name} on ${server.name}\n${transcriptOf(result)}\n`);
    const { calls, tokens } = task.ceiling;
    if (server === terseterm && (result.failure || result.tokens > tokens || result.calls.length > calls))
      process.exitCode = 1;
  }
  rows.push({ task, results });
}
const figures = `${tableOf(names, rows)}\n\n${summaryOf(names, rows).join("\n")}\n`;
console.log(figures);
if (process.exitCode) quit("terseterm failed a task or passed a ceiling");
if (words.includes("--write")) {
  const page = new URL("../../docs/tokens.md", import.meta.url);
  const updated = readFileSync(page, "utf8").replace(FIGURES, () => figures);
  writeFileSync(page, updated);
  writeFileSync(new URL("tokens.svg", page), chartOf(names, rows));
}

function chosen(all) {
  const named = all.filter(({ name }) => words.includes(name));
  return named.length > 0 ? named : all;
}

function quit(message) {
  console.error(message);
  process.exit(1);
}
