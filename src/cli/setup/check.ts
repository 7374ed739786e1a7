// For `doctor`: whether each installed client has our server, and whether the command that it has starts one.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { which } from "../../os/shell/which.ts";
import type { Env } from "../../protocol/settings.ts";
import { VERSION } from "../../protocol/version.ts";
import { type Client, knownClients } from "./clients.ts";
import { ConfigFile } from "./config-file.ts";
import { commandLine, isInstalled, runsBundle } from "./register.ts";

const START_MS = 20_000;
const INITIALIZE = {
  jsonrpc: "2.0",
  id: 1,
  method: "initialize",
  params: {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "terseterm doctor", version: VERSION },
  },
};

/** By client. Each gives what it found, or throws what is wrong. */
export function clientChecks(env: Env): Record<string, () => string> {
  const installed = Object.entries(knownClients(env)).filter(([, client]) => isInstalled(client, env));
  if (installed.length === 0) return { clients: () => "none that terseterm setup knows is installed" };
  return Object.fromEntries(installed.map(([name, client]) => [name, () => check(name, client, env)]));
}

function check(name: string, client: Client, env: Env): string {
  const { entry, words, path } = ConfigFile.of(client);
  if (!entry) return `not set up; run terseterm setup ${name}`;
  if (entry.enabled === false || entry.disabled === true) return `switched off in ${path}`;
  if (!runsBundle(words)) return `${path} has your own entry, which was not tried`;
  const [node = "", bundle = "", ...args] = words;
  const broken = (why: string) => new Error(`${path} runs ${commandLine(words)}, ${why}; run terseterm setup ${name}`);
  if (!which(node, env) || !existsSync(bundle)) throw broken("which is not there");
  const input = `${JSON.stringify(INITIALIZE)}\n`;
  const { stdout } = spawnSync(node, [bundle, ...args], { cwd: dirname(path), env, input, timeout: START_MS });
  const version = /"serverInfo":{"name":"terseterm","version":"([\w.-]+)"/.exec(String(stdout))?.[1];
  if (!version) throw broken("which does not answer");
  return `${path} starts terseterm ${version}`;
}
