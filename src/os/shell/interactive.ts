// Starts an interactive shell with our start-up script, which marks its prompts and keeps its history off disk.

import { join } from "node:path";
import type { Env } from "../../protocol/settings.ts";
import { helperFolder } from "../home.ts";
import { encodedCommand } from "./powershell.ts";
import { BASH } from "./scripts/bash.ts";
import { FISH } from "./scripts/fish.ts";
import { LAUNCH } from "./scripts/nested.ts";
import { POWERSHELL } from "./scripts/pwsh.ts";
import { SH } from "./scripts/sh.ts";
import { ZSH_FILES } from "./scripts/zsh.ts";
import { nameOf } from "./which.ts";

export interface Program {
  file: string;
  args: string[];
  /** To add to the session's environment. */
  env?: Env;
  /** The program is a shell that will mark its prompts. */
  marked?: boolean;
}

/** Flags that leave a shell interactive, and its start-up simple enough to add a script to. */
const PLAIN_FLAGS = new Map([
  ["bash", /^(-[il]+|--login|--norc|--noprofile)$/],
  ["zsh", /^(-[ilf]+|--login|--interactive|--no-rcs)$/],
  ["fish", /^(-[ilNP]+|--interactive|--login|--no-config|--private)$/],
  ["sh", /^-[il]+$/],
  ["dash", /^-[il]+$/],
  ["pwsh", /^-(nologo|nop|noprofile)$/i],
  ["powershell", /^-(nologo|nop|noprofile)$/i],
]);

/** `scripts/nested.ts` knows these names too. */
const SCRIPTS = {
  ...ZSH_FILES,
  bashrc: BASH,
  shrc: SH,
  "init.fish": FISH,
  "init.ps1": POWERSHELL,
  launch: `__terseterm_dir=\${0%/*}${LAUNCH}__terseterm_launch "$@"\n`,
};

/** The folder of the start-up scripts. Undefined if it cannot be written. */
export function scriptsFolder(home: string): string | undefined {
  return helperFolder(home, SCRIPTS);
}

export function isInteractiveShell(file: string, flags: string[]): boolean {
  const plain = PLAIN_FLAGS.get(nameOf(file).toLowerCase());
  return plain !== undefined && flags.every((flag) => plain.test(flag));
}

/** Any other program comes back as it is. */
export function interactiveShell(file: string, flags: string[], env: Env, home: string): Program {
  const name = nameOf(file).toLowerCase();
  const has = (flag: RegExp) => flags.some((each) => flag.test(each));
  if (name === "pwsh" || name === "powershell") {
    const rest = flags.filter((flag) => !/^-nologo$/i.test(flag));
    return { file, args: ["-NoLogo", ...rest, "-NoExit", ...encodedCommand(POWERSHELL)], marked: true };
  }
  const folder = PLAIN_FLAGS.has(name) && scriptsFolder(home);
  if (!folder) return { file, args: flags };
  const login = has(/^(-\w*l|--login)/) ? ["--login"] : [];
  const marked = (args: string[], added: Env) => ({ file, args, env: added, marked: true });
  switch (name) {
    case "bash": {
      const TERSETERM_RC = join(folder, "bashrc");
      if (login.length === 0 && !has(/^--norc$/)) return marked(["--rcfile", TERSETERM_RC], {});
      // A login shell takes no --rcfile, and only --norc keeps bash from its system-wide file. The first prompt loads ours.
      const TERSETERM_READ = login.length > 0 && !has(/^--noprofile$/) ? "profile" : "";
      const PROMPT_COMMAND = '. "$TERSETERM_RC"';
      return marked(["--noprofile", "--norc", ...login], { TERSETERM_RC, TERSETERM_READ, PROMPT_COMMAND });
    }
    case "zsh": {
      const TERSETERM_READ = has(/^(-\w*f|--no-rcs)/) ? "" : undefined;
      return marked(login, { ZDOTDIR: folder, TERSETERM_ZDOTDIR: env.ZDOTDIR, TERSETERM_READ });
    }
    case "fish":
      return marked([...flags, "--init-command", "source $TERSETERM_RC"], {
        TERSETERM_RC: join(folder, "init.fish"),
      });
    default:
      // The shell expands ENV, so a path with a dollar in it must come by a variable.
      return marked(flags, { ENV: "$TERSETERM_RC", TERSETERM_RC: join(folder, "shrc"), TERSETERM_ENV: env.ENV });
  }
}
