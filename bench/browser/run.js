// Runs the login-and-submit task through terseterm and @playwright/mcp, and fails if terseterm needs more than half
// the tokens. Usage: npm run build && node bench/browser/run.js [--verbose]

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { connect } from "./caller.js";
import { CONFIRMATION, serveHelpdesk } from "./site.js";
import { playwrightMcp, terseterm } from "./tasks.js";

const PEER = "@playwright/mcp@0.0.86";
const TARGET = 0.5;

const root = fileURLToPath(new URL("../..", import.meta.url));
const bundle = join(root, "dist", "terseterm.mjs");
const browser = process.env.TERSETERM_BROWSER ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();

function installPeer() {
  const folder = join(root, ".tools", PEER.replace(/\W+/g, "-").slice(1));
  const cli = join(folder, "node_modules", "@playwright", "mcp", "cli.js");
  if (!existsSync(cli)) {
    mkdirSync(folder, { recursive: true });
    execFileSync("npm", ["install", "--prefix", folder, "--ignore-scripts", PEER], { stdio: "inherit" });
  }
  return cli;
}

async function measure(task, args, frugal) {
  const cwd = mkdtempSync(join(tmpdir(), "bench-"));
  const env = { TERSETERM_HOME: join(cwd, "home"), TERSETERM_BROWSER: browser };
  const site = await serveHelpdesk();
  const caller = await connect(args, { cwd, env });
  try {
    const last = await task(caller, { url: site.url, frugal, cwd });
    if (!last.includes(CONFIRMATION)) throw new Error(`${task.name} did not show the confirmation:\n${last}`);
  } finally {
    await caller.close();
    site.close();
    if (task === terseterm) execFileSync(process.execPath, [bundle, "kill-server"], { env, stdio: "ignore" });
    rmSync(cwd, { recursive: true, force: true, maxRetries: 5 });
  }
  const { transcript } = caller;
  if (process.argv.includes("--verbose")) {
    for (const { args, reply, tokens } of transcript) console.log(`${JSON.stringify(args)} (${tokens})\n${reply}\n`);
  }
  return { calls: transcript.length, tokens: transcript.reduce((sum, { tokens }) => sum + tokens, 0) };
}

const peer = [
  installPeer(),
  "--headless",
  "--isolated",
  "--no-sandbox",
  "--executable-path",
  browser,
  "--codegen",
  "none",
];
const rows = [];
for (const frugal of [false, true]) {
  const ours = await measure(terseterm, [bundle, "mcp"], frugal);
  const theirs = await measure(playwrightMcp, frugal ? [...peer, "--snapshot-mode", "none"] : peer, frugal);
  const ratio = ours.tokens / theirs.tokens;
  const cells = [ours, theirs].map(({ calls, tokens }) => `${calls} / ${tokens}`);
  rows.push(`| ${frugal ? "only what it needs" : "whole pages"} | ${cells.join(" | ")} | ${ratio.toFixed(2)} |`);
  if (ratio > TARGET) process.exitCode = 1;
}
console.log([`| the caller reads | terseterm | ${PEER} | ratio |`, "|---|---|---|---|", ...rows].join("\n"));
