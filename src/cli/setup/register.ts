// Adds our server to one client, or removes it: through the client's own command where that spoils nothing.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { selfCommand, shellWord } from "../../os/self.ts";
import { which } from "../../os/shell/which.ts";
import { type Env, homeOf } from "../../protocol/settings.ts";
import { type Client, type Launch, SERVER_NAME } from "./clients.ts";
import { ConfigFile } from "./config-file.ts";

/** A client's first start can take long. */
const COMMAND_MS = 60_000;
/** What clients replace in their configuration: `$NAME`, `${name}`, `{env:NAME}`. */
const PLACEHOLDER = /\$[\w{]|\{(env|file):/;

export function isInstalled({ program, folder, files }: Client, env: Env): boolean {
  return [folder, ...files].some((path) => existsSync(path)) || Boolean(program && which(program, env));
}

/** By full paths, as a client that is opened from a menu has a bare PATH. */
export function ownLaunch(env: Env): Launch {
  const [node, bundle] = selfCommand();
  // A link such as Homebrew's outlasts an upgrade, and what it points to does not. fnm's last only as long as a shell.
  const link = which("node", env);
  const lasting = link && !link.includes("fnm_multishells") && realpathSync(link) === realpathSync(node);
  return {
    words: [lasting ? link : node, bundle, "mcp"],
    env: env.TERSETERM_HOME ? { TERSETERM_HOME: homeOf(env) } : {},
  };
}

/** As `setup` and the README write it. Any other command, such as `ssh HOST terseterm mcp`, is a person's choice. */
export function runsBundle(words: string[]): boolean {
  return words.length === 3 && /terseterm\.mjs$/.test(words[1] ?? "");
}

export const commandLine = (words: string[]) => words.map(shellWord).join(" ");

/** Says what was done, or with `print` what would be. Throws with the reason if the file was left alone. */
export function register(client: Client, launch: Launch, env: Env, print: boolean): string {
  const file = ConfigFile.of(client);
  const { path, words } = file;
  if (file.entry && commandLine(words) === commandLine(launch.words)) return `already in ${path}`;
  if (file.entry && !runsBundle(words)) return `kept your own entry in ${path}; to replace it, use --remove first`;
  const odd = [...launch.words, ...Object.values(launch.env)].find((word) => PLACEHOLDER.test(word));
  if (odd) throw new Error(`a client would take part of ${odd} for a variable; use another folder`);
  if (file.entry) {
    if (!print) file.replaceWords(launch.words);
    return `${print ? "would update" : "updated"} ${path}, which ran ${commandLine(words)}`;
  }
  const command = ownCommand(client, file, client.add?.(launch), env);
  const entry = client.entry(launch);
  if (print) {
    const text = client.format.add("", client.section, SERVER_NAME, entry).trimEnd();
    return command ? `would run ${commandLine(command)}` : `would add to ${path}:\n${text}`;
  }
  if (command) run(command, dirname(path), env);
  // Where a command has put it somewhere else, such as another profile, this file still needs it.
  const now = ConfigFile.of(client);
  if (now.entry) return `added to ${now.path} by ${client.program}'s own command`;
  now.add(entry);
  return `added to ${now.path}`;
}

export function unregister(client: Client, env: Env, print: boolean): string {
  const file = ConfigFile.of(client);
  if (!file.entry) return `not in ${file.path}`;
  const command = ownCommand(client, file, client.remove, env);
  if (print) return command ? `would run ${commandLine(command)}` : `would remove it from ${file.path}`;
  if (command) run(command, dirname(file.path), env);
  const now = ConfigFile.of(client);
  if (now.entry) now.remove();
  return `removed from ${file.path}`;
}

function ownCommand({ program }: Client, file: ConfigFile, args: string[] | undefined, env: Env): string[] | undefined {
  const found = program && args && file.isPlain ? which(program, env) : undefined;
  // A batch file needs cmd, which would act on the quotes and percent signs in a path.
  return found && args && !/\.(cmd|bat)$/i.test(found) ? [found, ...args] : undefined;
}

/** In the configuration's own folder, so that no project's settings have a say. */
function run([program = "", ...args]: string[], cwd: string, env: Env): void {
  mkdirSync(cwd, { recursive: true });
  const options = { cwd, env, input: "", encoding: "utf8", timeout: COMMAND_MS, windowsHide: true } as const;
  const { status, error, stdout, stderr } = spawnSync(program, args, options);
  if (status === 0) return;
  const said = error?.message ?? (stderr.trim() || stdout.trim() || `exit ${status}`);
  throw new Error(`${commandLine([program, ...args.slice(0, 2)])} failed: ${said}`);
}
