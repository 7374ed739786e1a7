// The environment that a session's program gets.

import { dirname } from "node:path";
import type { Env } from "../../protocol/settings.ts";
import { helperFile, noHistoryFile } from "../home.ts";
import { windowsTool, withoutPwshModules } from "../run.ts";
import { selfCommand, shellWord } from "../self.ts";
import { SYSTEM, type System } from "../system.ts";
import { variable, which } from "./which.ts";

/** Holds a session's random marker. Children inherit it, so `stop` finds those that left the tree. */
export const MARKER = "TERSETERM_SESSION";
/** The marker of a daemon, which belongs to no session even if it was started from one. */
export const DAEMON_MARKER = "daemon";
/** Nor does a window. */
export const WINDOW_MARKER = "window";

/** These describe the caller's terminal, and would mislead a program in ours. */
const OF_THE_CALLERS_TERMINAL =
  /^(COLUMNS|LINES|TERMCAP|TMUX|TMUX_PANE|STY|WINDOW|WINDOWID|TERM_PROGRAM(_VERSION)?|TERM_SESSION_ID|ITERM_SESSION_ID|VTE_VERSION|KITTY_WINDOW_ID|WT_SESSION|GPG_TTY|TERSETERM_QUESTION)$/;

export interface EnvironmentOptions {
  caller: Env;
  overrides: Env;
  cwd: string;
  home: string;
  marker: string;
}

export function sessionEnvironment({ caller, overrides, cwd, home, marker }: EnvironmentOptions, system = SYSTEM): Env {
  const windows = system.platform === "win32";
  const own = windows
    ? forWindows(caller, system)
    : { ...utf8Locale({ ...caller, ...overrides }, system), ...noHistory(home), PWD: cwd };
  const env = layered(
    system,
    Object.fromEntries(Object.entries(caller).filter(([name]) => !OF_THE_CALLERS_TERMINAL.test(name))),
    { TERM: "xterm-256color", PAGER: "cat", GIT_PAGER: "cat", TERSETERM_HOME: home, ...own },
    // Apple's bash would greet every shell with three lines about zsh.
    system.platform === "darwin" ? { BASH_SILENCE_DEPRECATION_WARNING: "1" } : {},
    overrides,
    { [MARKER]: marker },
  );
  return layered(system, env, withLauncher(env, home, windows));
}

/** Later layers win, and `undefined` removes. Windows has one variable for all spellings of a name, and keeps the first. */
export function layered({ platform }: System, ...layers: Env[]): Env {
  const merged = new Map<string, [string, string | undefined]>();
  for (const [name, value] of layers.flatMap((layer) => Object.entries(layer))) {
    const key = platform === "win32" ? name.toUpperCase() : name;
    merged.set(key, [merged.get(key)?.[0] ?? name, value]);
  }
  return Object.fromEntries([...merged.values()].filter(([, value]) => value !== undefined));
}

/** Also for shells that other programs start, which our start-up scripts do not reach. */
export function noHistory(home: string): Env {
  return { HISTFILE: noHistoryFile(home) ?? "", fish_history: "" };
}

/** Our terminal speaks UTF-8 whatever the caller's did. LC_ALL is always somebody's deliberate choice. */
export function utf8Locale(env: Env, { platform }: System): Env {
  if (env.LC_ALL || /utf-?8/i.test(env.LC_CTYPE || env.LANG || "")) return {};
  const onlyDefault = !env.LC_CTYPE && ["", "C", "POSIX"].includes(env.LANG ?? "");
  return { [onlyDefault ? "LANG" : "LC_CTYPE"]: platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8" };
}

/** MCP clients strip variables that Windows programs take for granted. Without PATHEXT, PowerShell finds no program. */
function forWindows(caller: Env, system: System): Env {
  const given = (name: string) => variable(caller, name) || undefined;
  const root = given("SystemRoot") ?? "C:\\Windows";
  const endings = given("PATHEXT") ?? "";
  return {
    SystemRoot: root,
    windir: given("windir") ?? root,
    ComSpec: given("ComSpec") ?? windowsTool("cmd", root),
    PATHEXT: /\.EXE/i.test(endings) ? endings : ".COM;.EXE;.BAT;.CMD",
    TMP: given("TMP") ?? given("TEMP"),
    PSModulePath: withoutPwshModules(given("PSModulePath")),
    // git takes "cat" to mean no pager; other programs would try to run it.
    PAGER: which("cat", caller, "/", system) && "cat",
  };
}

/** Puts `terseterm` within reach of a session, also for someone who came by npx. */
function withLauncher(env: Env, home: string, windows: boolean): Env {
  const [node, bundle] = selfCommand();
  // cmd reads a batch file in the console's code page, which would garble a path with an accent in it.
  const launcher = windows
    ? helperFile(home, "terseterm.cmd", '@"%TERSETERM_NODE%" "%TERSETERM_BUNDLE%" %*\r\n')
    : helperFile(home, "terseterm", `#!/bin/sh\nexec ${shellWord(node)} ${shellWord(bundle)} "$@"\n`);
  if (!launcher) return {};
  const separator = windows ? ";" : ":";
  const path = windows ? variable(env, "PATH") : (env.PATH ?? "/usr/local/bin:/usr/bin:/bin");
  const others = (path ? path.split(separator) : []).filter((folder) => folder !== dirname(launcher));
  const PATH = [dirname(launcher), ...others].join(separator);
  return windows ? { PATH, TERSETERM_NODE: node, TERSETERM_BUNDLE: bundle } : { PATH };
}
