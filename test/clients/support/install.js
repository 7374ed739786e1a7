// Pinned copies of the real clients, installed apart from the project's dependencies, and a PATH that holds no others.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const PINNED = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@openai/codex": "0.177.3",
  "@google/gemini-cli": "0.72.0",
  "opencode-ai": "1.19.5",
};
/** What the clients and the tests run. */
const SYSTEM_PROGRAMS = "sh bash env cat ls sleep touch mkdir rm uname which grep sed ps pgrep git python3".split(" ");

const FOLDER = process.env.CLIENTS_FOLDER ?? fileURLToPath(new URL("../../../.tools/clients", import.meta.url));
/** The whole PATH of everything that these tests start. */
export const BIN = join(FOLDER, "bin");

export function installClients() {
  const stamp = join(FOLDER, "installed");
  const wanted = JSON.stringify([PINNED, SYSTEM_PROGRAMS]);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  mkdirSync(BIN, { recursive: true });
  writeFileSync(join(FOLDER, "package.json"), JSON.stringify({ private: true, dependencies: PINNED }));
  // Their install scripts only put a platform's binary in place, which `program` does below.
  execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"], {
    cwd: FOLDER,
    stdio: "inherit",
  });
  const packaged = (path) => join(FOLDER, "node_modules", path);
  const node = recentNode();
  program("node", node);
  program("claude", packaged(`@anthropic-ai/claude-code-linux-${process.arch}/claude`));
  program("codex", node, packaged("@openai/codex/bin/codex.js"));
  program("gemini", node, packaged("@google/gemini-cli/bundle/gemini.js"));
  program("opencode", packaged(`opencode-linux-${process.arch}/bin/opencode`));
  for (const name of SYSTEM_PROGRAMS) program(name, systemProgram(name));
  writeFileSync(stamp, wanted);
}

function program(name, ...words) {
  const quoted = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  writeFileSync(join(BIN, name), `#!/bin/sh\nexec ${quoted.join(" ")} "$@"\n`, { mode: 0o755 });
}

function systemProgram(name) {
  const folders = ["/usr/bin", "/bin", ...process.env.PATH.split(delimiter)];
  const found = folders.map((folder) => join(folder, name)).find(existsSync);
  if (!found) throw new Error(`these tests need ${name}`);
  return found;
}

function recentNode() {
  if (Number.parseInt(process.versions.node, 10) >= 22) return process.execPath;
  return execFileSync(systemProgram("node22"), ["-p", "process.execPath"], { encoding: "utf8" }).trim();
}
