// Where each client keeps the MCP servers of a user, what an entry looks like there, and its own commands for them.

import { homedir } from "node:os";
import { join } from "node:path";
import type { Env } from "../../protocol/settings.ts";
import type { Format, Table } from "./format.ts";
import { json } from "./json.ts";
import { toml } from "./toml.ts";

export const SERVER_NAME = "terseterm";

/** How a client is to start the server. */
export interface Launch {
  words: string[];
  env: Record<string, string>;
}

export interface Client {
  /** It is installed if this is on PATH, or if `folder` or one of `files` exists. */
  program?: string;
  folder: string;
  /** The first that has our entry is used, else the first that exists, else the first. */
  files: [string, ...string[]];
  format: Format;
  /** The top-level key that holds the servers. */
  section: string;
  entry(launch: Launch): Table;
  /** Arguments of `program`. */
  add?(launch: Launch): string[];
  remove?: string[];
}

const entry = ({ words: [command, ...args], env }: Launch) => ({ command, args, ...variables("env", env) });
const variables = (key: string, env: Launch["env"]) => (Object.keys(env).length > 0 ? { [key]: env } : {});
const envOptions = ({ env }: Launch) => Object.entries(env).map(([name, value]) => `--env=${name}=${value}`);
/** For a client whose name in `initialize` was never seen by us. */
const condensed = (launch: Launch) => ({ ...launch, env: { TERSETERM_CONDENSE: "on", ...launch.env } });

/** By the name that `terseterm setup` takes. */
export function knownClients(env: Env, platform = process.platform): Record<string, Client> {
  const home = (platform === "win32" ? env.USERPROFILE : env.HOME) || homedir();
  const config = env.XDG_CONFIG_HOME || join(home, ".config");
  const roaming = env.APPDATA || join(home, "AppData/Roaming");
  const apps =
    platform === "darwin" ? join(home, "Library/Application Support") : platform === "win32" ? roaming : config;
  const place = (folder: string, first: string, ...others: string[]): Pick<Client, "folder" | "files"> => ({
    folder,
    files: [join(folder, first), ...others.map((name) => join(folder, name))],
  });
  const usual = { format: json, section: "mcpServers" };
  const vscodeEntry = (launch: Launch) => ({ type: "stdio", ...entry(condensed(launch)) });
  return {
    "claude-code": {
      ...usual,
      program: "claude",
      folder: env.CLAUDE_CONFIG_DIR || join(home, ".claude"),
      files: [join(env.CLAUDE_CONFIG_DIR || home, ".claude.json")],
      entry: (launch) => ({ type: "stdio", ...entry(launch) }),
      add: (launch) => ["mcp", "add", "--scope", "user", SERVER_NAME, ...envOptions(launch), "--", ...launch.words],
      remove: ["mcp", "remove", "--scope", "user", SERVER_NAME],
    },
    codex: {
      ...place(env.CODEX_HOME || join(home, ".codex"), "config.toml"),
      program: "codex",
      format: toml,
      section: "mcp_servers",
      entry,
      add: (launch) => ["mcp", "add", SERVER_NAME, ...envOptions(launch), "--", ...launch.words],
      remove: ["mcp", "remove", SERVER_NAME],
    },
    gemini: {
      ...usual,
      ...place(join(env.GEMINI_CLI_HOME || home, ".gemini"), "settings.json"),
      program: "gemini",
      entry,
      add: (launch) => ["mcp", "add", "--scope", "user", ...envOptions(launch), SERVER_NAME, ...launch.words],
      remove: ["mcp", "remove", "--scope", "user", SERVER_NAME],
    },
    opencode: {
      ...place(join(config, "opencode"), "opencode.json", "opencode.jsonc", "config.json"),
      program: "opencode",
      format: json,
      section: "mcp",
      entry: (launch) => ({ type: "local", command: launch.words, ...variables("environment", launch.env) }),
      add: (launch) => ["mcp", "add", SERVER_NAME, ...envOptions(launch), "--", ...launch.words],
    },
    "claude-desktop": {
      ...usual,
      ...place(join(apps, "Claude"), "claude_desktop_config.json"),
      entry: (launch) => entry(condensed(launch)),
    },
    cursor: {
      ...usual,
      ...place(join(home, ".cursor"), "mcp.json"),
      program: "cursor",
      entry: (launch) => entry(condensed(launch)),
    },
    vscode: {
      ...place(join(apps, "Code/User"), "mcp.json"),
      program: "code",
      format: json,
      section: "servers",
      entry: vscodeEntry,
      add: (launch) => ["--add-mcp", JSON.stringify({ name: SERVER_NAME, ...vscodeEntry(launch) })],
    },
  };
}
