// Installs terminalcp under .tools/, apart from the project's dependencies, and starts it over MCP.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { connectMcp } from "./mcp.js";

export const TERMINALCP_VERSION = "1.3.3";
const PREFIX = fileURLToPath(new URL("../../.tools/terminalcp", import.meta.url));
const ENTRY = join(PREFIX, "node_modules/@mariozechner/terminalcp/dist/index.js");

/** Returns its entry script; `node ENTRY --mcp` serves MCP. The first run compiles node-pty, which needs g++. */
export function installTerminalcp() {
  const works = () =>
    existsSync(ENTRY) && spawnSync(process.execPath, ["-e", 'require("node-pty")'], { cwd: PREFIX }).status === 0;
  if (works()) return ENTRY;
  console.error(`installing terminalcp ${TERMINALCP_VERSION} in .tools/terminalcp`);
  mkdirSync(PREFIX, { recursive: true });
  const manifest = { private: true, dependencies: { "@mariozechner/terminalcp": TERMINALCP_VERSION } };
  writeFileSync(join(PREFIX, "package.json"), JSON.stringify(manifest));
  const npm = (...args) => execFileSync("npm", [...args, "--prefix", PREFIX], { cwd: PREFIX, stdio: ["ignore", 2, 2] });
  npm("install", "--ignore-scripts", "--no-audit", "--no-fund");
  npm("rebuild", "node-pty", "--ignore-scripts=false");
  if (!works()) throw new Error("terminalcp's node-pty did not build; it needs python3, make and g++");
  return ENTRY;
}

/**
 * Starts its session server and an MCP server, with a HOME of their own since that is where the socket lives.
 * `call` takes the tool's arguments without their `args` wrapper.
 */
export async function startTerminalcp({ cwd = process.cwd(), env: given = {} } = {}) {
  const entry = installTerminalcp();
  const home = mkdtempSync(join(tmpdir(), "terminalcp-"));
  const env = { PATH: process.env.PATH, SHELL: "/bin/bash", ...given, HOME: home };
  // Left to itself it gives the session server one second to come up, which a busy machine can miss.
  const server = spawn(process.execPath, [entry, "--server"], { cwd, env, stdio: "ignore" });
  const ended = once(server, "exit");
  while (!existsSync(join(home, ".terminalcp/server.sock"))) {
    if (server.exitCode !== null) throw new Error(`terminalcp --server exited with ${server.exitCode}`);
    await sleep(20);
  }
  const { client, call } = await connectMcp({ args: [entry, "--mcp"], cwd, env });
  return {
    client,
    serverPid: server.pid,
    call: (args) => call("terminalcp", { args }),
    async close() {
      await call("terminalcp", { args: { action: "stop" } }).catch(() => {});
      await client.close();
      server.kill("SIGKILL");
      await ended;
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
