// Chooses the system's terminal program, and says how to make it run a script in a new window.

import { realpathSync } from "node:fs";
import { basename } from "node:path";
import type { Command } from "../os/process/detached.ts";
import { windowsTool } from "../os/run.ts";
import { variable, which } from "../os/shell/which.ts";
import type { System } from "../os/system.ts";
import { CallError, quote } from "../protocol/errors.ts";
import type { Env } from "../protocol/settings.ts";
import type { Target } from "./ticket.ts";

export interface Opener extends Command {
  name: string;
  /** To add to its environment. */
  env?: Env;
}

type Size = Pick<Target, "cols" | "rows">;
type Flags = (size: Size) => string[];

const X11_STYLE: Flags = ({ cols, rows }) => ["-geometry", `${cols}x${rows}`, "-e"];
const gtkStyle =
  (run: string): Flags =>
  ({ cols, rows }) => [`--geometry=${cols}x${rows}`, run];

/** What goes before the script, in the order of choice: the desktop's own setting, desktops' terminals, the rest. */
const LINUX: Record<string, Flags> = {
  "xdg-terminal-exec": () => [],
  "x-terminal-emulator": () => ["-e"],
  "gnome-terminal": gtkStyle("--"),
  ptyxis: () => ["--new-window", "--"],
  kgx: () => ["-e"],
  konsole: () => ["-e"],
  "xfce4-terminal": gtkStyle("-x"),
  "mate-terminal": gtkStyle("-x"),
  lxterminal: gtkStyle("-e"),
  qterminal: () => ["-e"],
  tilix: gtkStyle("-e"),
  terminator: () => ["-x"],
  ghostty: ({ cols, rows }) => [`--window-width=${cols}`, `--window-height=${rows}`, "-e"],
  kitty: ({ cols, rows }) =>
    ["remember_window_size=no", `initial_window_width=${cols}c`, `initial_window_height=${rows}c`].flatMap(option),
  alacritty: ({ cols, rows }) => [
    ...[`window.dimensions.columns=${cols}`, `window.dimensions.lines=${rows}`].flatMap(option),
    "-e",
  ],
  wezterm: () => ["start", "--"],
  foot: ({ cols, rows }) => [`--window-size-chars=${cols}x${rows}`],
  urxvt: X11_STYLE,
  xterm: X11_STYLE,
  uxterm: X11_STYLE,
  lxterm: X11_STYLE,
};

export function openerFor(script: string, size: Size, env: Env, system: System): Opener {
  if (system.platform === "win32") return onWindows(script, size, env, system);
  return system.platform === "darwin" ? onMac(script, env) : onLinux(script, size, env, system);
}

function onLinux(script: string, size: Size, env: Env, system: System): Opener {
  if (!env.DISPLAY && !env.WAYLAND_DISPLAY) {
    throw new CallError(
      "no display: neither DISPLAY nor WAYLAND_DISPLAY is set (MCP clients strip them: set one in this server's env); or run terseterm attach in a terminal",
    );
  }
  const find = (name: string) => which(name, env, "/", system);
  const wanted = env.TERMINAL?.trim() ?? "";
  const [name = "", ...own] = find(wanted) ? [wanted] : wanted.split(/\s+/);
  const usual = Object.keys(LINUX).filter((each) => each !== "foot" || env.WAYLAND_DISPLAY);
  const file = wanted ? find(name) : usual.map(find).find(Boolean);
  if (!file) {
    throw new CallError(
      wanted
        ? `TERMINAL is ${quote(wanted)} which is no program; correct or unset it`
        : "no terminal program found; install one such as xterm or name yours in TERMINAL",
    );
  }
  // x-terminal-emulator is a link to one of the others.
  const flags = LINUX[basename(realpathSync(file))] ?? LINUX[basename(file)];
  // xterm is setgid, which hides its environment. The shell above it shows `stop` the marker.
  const args = ["-c", '"$@"; exit', "terseterm-window", file, ...own, ...(flags?.(size) ?? ["-e"]), script];
  return { name: basename(file), file: "/bin/sh", args };
}

/** Unlike AppleScript, `open` needs no permission. -g leaves the focus where it is. */
function onMac(script: string, env: Env): Opener {
  const name = env.TERMINAL?.trim() || (env.TERM_PROGRAM === "iTerm.app" ? "iTerm" : "Terminal");
  return { name, file: "/usr/bin/open", args: ["-g", "-a", name, script] };
}

function onWindows(script: string, { cols, rows }: Size, env: Env, system: System): Opener {
  const wt = which("wt", env, "/", system);
  if (wt) {
    // Windows Terminal splits commands at a semicolon, even inside an argument.
    const words = [process.execPath, script].map((word) => word.replaceAll(";", "\\;"));
    return {
      name: "Windows Terminal",
      file: wt,
      args: ["-w", "new", "--size", `${cols},${rows}`, "new-tab", ...words],
    };
  }
  // cmd expands a variable once and leaves its value alone, whatever the paths hold.
  return {
    name: "the console",
    file: windowsTool("cmd", variable(env, "SystemRoot")),
    args: ["/d", "/v:off", "/s", "/c", '"start "terseterm" "%TERSETERM_NODE%" "%TERSETERM_TICKET%""'],
    verbatim: true,
    env: { TERSETERM_NODE: process.execPath, TERSETERM_TICKET: script },
  };
}

function option(setting: string): string[] {
  return ["-o", setting];
}
