// Decides which program runs a `start`: the binary itself, a shell with `-c`, or an interactive shell.

import { join } from "node:path";
import type { Env } from "../../protocol/settings.ts";
import { windowsTool } from "../run.ts";
import { shellWord } from "../self.ts";
import { SYSTEM } from "../system.ts";
import { keepingJobs } from "./background-jobs.ts";
import { interactiveShell, isInteractiveShell, type Program, scriptsFolder } from "./interactive.ts";
import { encodedCommand, withExitCode } from "./powershell.ts";
import { ZSH_LIKE_BASH } from "./scripts/zsh.ts";
import { nameOf, variable, which } from "./which.ts";

export { nameOf };

const POSIX_SHELLS = /^(sh|bash|zsh|dash|ash|ksh|mksh|oksh|yash)$/;
/** The last command of a list, from its program on. */
const LAST_COMMAND = /(?<=(?:^|&&|;|\n) {0,9}(?:\w+=[\w./:-]* )*(?:exec )?)[\w./-]*sh(?: -[\w-]+){0,4}$/;

export function programFor(
  command: string | undefined,
  args: string[] | undefined,
  env: Env,
  home: string,
  system = SYSTEM,
): Program {
  const windows = system.platform === "win32";
  const find = (name: string) => which(name, env, "/", system);
  if (command === undefined && !args?.length)
    return interactiveShell(windows ? powerShell(env, find) : userShell(env, find), [], env, home);
  const given = command === undefined ? [] : args?.length ? [command] : wordsOf(command);
  const [file = "", ...rest] = [...given, ...(args ?? [])];
  // `bash` on Windows may be WSL's, which cannot read our start-up file.
  const reachable = !windows || /^p/i.test(nameOf(file));
  if (reachable && isInteractiveShell(file, rest) && find(file)) return interactiveShell(file, rest, env, home);
  if (command === undefined || args?.length) return { file, args: rest };
  if (windows)
    return { file: powerShell(env, find), args: ["-NoLogo", "-NoProfile", ...encodedCommand(withExitCode(command))] };
  const own = userShell(env, find);
  const shell = POSIX_SHELLS.test(nameOf(own)) ? own : fallbackShell(find);
  const options = nameOf(shell) === "zsh" ? ZSH_LIKE_BASH.flatMap((option) => ["-o", option]) : [];
  return {
    file: shell,
    args: [...options, "-c", "--", keepingJobs(withLastShellMarked(command, home), env.PWD, nameOf(shell))],
  };
}

/** For `cd app && exec bash`. After an escape or a here-document, the last word may be only text. */
function withLastShellMarked(command: string, home: string): string {
  const text = command.trimEnd();
  const last = /\\|<</.test(text) ? "" : (LAST_COMMAND.exec(text)?.[0] ?? "");
  const [file = "", ...flags] = wordsOf(last);
  const folder = isInteractiveShell(file, flags) && scriptsFolder(home);
  return folder ? `${text.slice(0, -last.length)}/bin/sh ${shellWord(join(folder, "launch"))} ${last}` : command;
}

function wordsOf(command: string): string[] {
  return command.trim().split(/[ \t]+/);
}

type Find = (name: string) => string | undefined;

function powerShell(env: Env, find: Find): string {
  return find("pwsh") ?? windowsTool("powershell", variable(env, "SystemRoot"));
}

function userShell({ SHELL }: Env, find: Find): string {
  return (SHELL && !/^(nologin|false)$/.test(nameOf(SHELL)) && find(SHELL)) || fallbackShell(find);
}

function fallbackShell(find: Find): string {
  return find("bash") ?? "/bin/sh";
}
