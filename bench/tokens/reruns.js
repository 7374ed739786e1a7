// The edit-and-rerun benchmark: node bench/tokens/reruns.js [--transcripts] [--bundle OTHER.mjs] [PROJECT ...]

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { connectMcp } from "../support/mcp.js";
import { BUNDLE } from "../support/terseterm.js";
import { lacking, rerun } from "./rerun.js";
import { PROJECTS } from "./rerun-projects.js";

const options = { transcripts: { type: "boolean" }, bundle: { type: "string", default: BUNDLE } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const home = mkdtempSync(join(tmpdir(), "b"));
const env = { PATH: process.env.PATH, HOME: home, SHELL: "/bin/bash", LANG: "C.UTF-8", TERSETERM_CONDENSE: "on" };
const { client, call } = await connectMcp({ args: [values.bundle, "mcp"], cwd: home, env });
try {
  console.log("| tokens of the reply | first run | second run | second run, 97d6ca0 | share |\n|---|---|---|---|---|");
  for (const project of PROJECTS.filter(({ name }) => positionals.length === 0 || positionals.includes(name))) {
    const replies = await rerun((args) => call("terminal", args), project);
    const [first, second] = replies.map((reply) => countTokens(reply));
    const { command, released, ceiling } = project;
    if (values.transcripts) console.error(replies.join("\n\n"));
    console.log(`| \`${command}\` | ${first} | ${second} | ${released} | ${Math.round((100 * second) / released)}% |`);
    const faults = [
      ...lacking(replies, project).map((what) => `lacks ${what}`),
      ...(second > ceiling ? [`over ${ceiling}`] : []),
    ];
    if (faults.length === 0) continue;
    console.error(`${project.name}: ${faults.join(", ")}`);
    process.exitCode = 1;
  }
} finally {
  await client.close();
  execFileSync(process.execPath, [values.bundle, "kill-server"], { env, stdio: "ignore" });
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
