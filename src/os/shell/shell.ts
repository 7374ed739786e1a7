// Decides which program runs a `start`: the binary itself, a shell with `-c`, or an interactive shell with marks.

import { dirname } from "node:path";
import type { Env } from "../../protocol/settings.ts";
import { helperFile } from "../home.ts";
import { windowsTool } from "../run.ts";
import { SYSTEM } from "../system.ts";
import { encodedCommand, withExitCode } from "./powershell.ts";
import { BASH, FISH, POWERSHELL, ZSH } from "./shell-scripts.ts";
import { variable, which } from "./which.ts";

export interface Program {
  file: string;
  args: string[];
  /** To add to the session's environment. */
  env?: Env;
  /** The program is a shell that will mark its prompts. */
  marked?: boolean;
}

const POSIX_SHELLS = /^(sh|bash|zsh|dash|ash|ksh|mksh|oksh|yash)$/;
/** Flags that leave a shell interactive and its start-up simple enough to add marks to. */
const PLAIN_FLAGS: Record<string, RegExp> = {
  bash: /^(-i|--norc|--noprofile)$/,
  zsh: /^(-i|-l|-f|--login|--no-rcs)$/,
  fish: /^(-i|-l|-N|-P|--interactive|--login|--no-config|--private)$/,
  pwsh: /^-(nologo|nop|noprofile)$/i,
  powershell: /^-(nologo|nop|noprofile)$/i,
};

export function programFor(
  command: string | undefined,
  args: string[] | undefined,
  env: Env,
  home: string,
  system = SYSTEM,
): Program {
  if (args?.length) {
    const [file = "", ...rest] = command === undefined ? args : [command, ...args];
    return { file, args: rest };
  }
  const windows = system.platform === "win32";
  const find = (name: string) => which(name, env, "/", system);
  if (command === undefined) return withMarks(windows ? powerShell(env, find) : userShell(env, find), [], env, home);
  const [first = "", ...flags] = command.trim().split(/[ \t]+/);
  const name = nameOf(first).toLowerCase();
  // `bash` on Windows may be WSL's, which cannot read our start-up file.
  const plain = Object.hasOwn(PLAIN_FLAGS, name) && (!windows || name.startsWith("p")) ? PLAIN_FLAGS[name] : undefined;
  if (plain && flags.every((flag) => plain.test(flag)) && find(first)) return withMarks(first, flags, env, home);
  if (windows)
    return { file: powerShell(env, find), args: ["-NoLogo", "-NoProfile", ...encodedCommand(withExitCode(command))] };
  const shell = userShell(env, find);
  return { file: POSIX_SHELLS.test(nameOf(shell)) ? shell : fallbackShell(find), args: ["-c", "--", command] };
}

/** A program's name without its folder, its `.exe`, or the dash of a login shell. */
export function nameOf(path: string): string {
  return path.replace(/^.*[/\\]|^-/, "").replace(/\.exe$/i, "");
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

function withMarks(file: string, flags: string[], env: Env, home: string): Program {
  const unmarked = { file, args: flags };
  const without = (noRc: RegExp) => ({
    rest: flags.filter((flag) => !noRc.test(flag)),
    noRc: flags.some((flag) => noRc.test(flag)) ? "1" : undefined,
  });
  switch (nameOf(file).toLowerCase()) {
    case "bash": {
      const rc = helperFile(home, "bashrc", BASH);
      const { rest, noRc } = without(/^--norc$/);
      // bash reads its system-wide file before any --rcfile, and only --norc keeps it from that.
      if (rc && noRc) return { file, args: flags, env: bootByPrompt(rc), marked: true };
      return rc ? { file, args: ["--rcfile", rc, ...rest.sort()], marked: true } : unmarked;
    }
    case "zsh": {
      const rc = helperFile(home, ".zshenv", ZSH);
      const { rest, noRc } = without(/^(-f|--no-rcs)$/);
      if (!rc) return unmarked;
      const added = { ZDOTDIR: dirname(rc), TERSETERM_ZDOTDIR: env.ZDOTDIR, TERSETERM_NO_RC: noRc };
      return { file, args: rest, env: added, marked: true };
    }
    case "fish":
      return { file, args: [...flags, "--init-command", FISH], marked: true };
    case "pwsh":
    case "powershell": {
      const { rest } = without(/^-nologo$/i);
      return { file, args: ["-NoLogo", ...rest, "-NoExit", ...encodedCommand(POWERSHELL)], marked: true };
    }
    default:
      return unmarked;
  }
}

/** Has bash load our script just before its first prompt, when it reads no start-up file at all. */
function bootByPrompt(rc: string): Env {
  return {
    TERSETERM_NO_RC: "1",
    TERSETERM_RC: rc,
    PROMPT_COMMAND: 'unset PROMPT_COMMAND; . "$TERSETERM_RC"; unset TERSETERM_RC; __terseterm_prompt',
  };
}
