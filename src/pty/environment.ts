// The environment that a session's program gets.

import { delimiter, dirname } from "node:path";
import type { Env } from "../protocol/settings.ts";
import { helperFile } from "./home.ts";
import { selfCommand, shellWord } from "./self.ts";
import { pathKey } from "./which.ts";

/** Holds a session's random marker. Children inherit it, so `stop` finds those that left the tree. */
export const MARKER = "TERSETERM_SESSION";
/** The marker of a daemon, which belongs to no session even if it was started from one. */
export const DAEMON_MARKER = "daemon";

/** These describe the caller's terminal, and would mislead a program in ours. */
const OF_THE_CALLERS_TERMINAL =
  /^(COLUMNS|LINES|TERMCAP|TMUX|TMUX_PANE|STY|WINDOW|WINDOWID|TERM_PROGRAM(_VERSION)?|TERM_SESSION_ID|VTE_VERSION|KITTY_WINDOW_ID|WT_SESSION)$/;

export interface EnvironmentOptions {
  caller: Env;
  overrides: Env;
  cwd: string;
  home: string;
  marker: string;
}

export function sessionEnvironment({ caller, overrides, cwd, home, marker }: EnvironmentOptions): Env {
  const inherited = Object.entries(caller).filter(([name]) => !OF_THE_CALLERS_TERMINAL.test(name));
  const env: Env = {
    ...Object.fromEntries(inherited),
    ...utf8Locale({ ...caller, ...overrides }),
    TERM: "xterm-256color",
    PAGER: "cat",
    GIT_PAGER: "cat",
    PWD: cwd,
    TERSETERM_HOME: home,
    ...overrides,
    [MARKER]: marker,
  };
  const launcher = writeLauncher(home);
  const key = pathKey(env);
  if (launcher) env[key] = [dirname(launcher), env[key] ?? "/usr/local/bin:/usr/bin:/bin"].join(delimiter);
  return env;
}

function utf8Locale(env: Env): Env {
  if (env.LC_ALL || env.LC_CTYPE || (env.LANG && env.LANG !== "C" && env.LANG !== "POSIX")) return {};
  if (process.platform === "win32") return {};
  return { LANG: process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8" };
}

/** Puts `terseterm` within reach of a session, also for someone who came by npx. */
function writeLauncher(home: string): string | undefined {
  const words = selfCommand();
  if (process.platform !== "win32") {
    return helperFile(home, "terseterm", `#!/bin/sh\nexec ${words.map(shellWord).join(" ")} "$@"\n`);
  }
  return helperFile(
    home,
    "terseterm.cmd",
    `@${words.map((word) => `"${word.replaceAll("%", "%%")}"`).join(" ")} %*\r\n`,
  );
}
