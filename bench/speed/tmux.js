// A tmux server on a private socket, driven by plain commands.

import { execFileSync } from "node:child_process";
import { join } from "node:path";

export function tmuxIn({ dir, env }) {
  const run = (...args) =>
    execFileSync("tmux", ["-S", join(dir, "tmux.sock"), "-f", "/dev/null", ...args], {
      env,
      cwd: dir,
      encoding: "utf8",
    });
  return {
    run,
    start: (name, command) => run("new-session", "-d", "-s", name, "-x", "80", "-y", "24", command),
    /** Captures the pane until it shows `text`. */
    see(name, text) {
      while (!run("capture-pane", "-p", "-t", name).includes(text));
    },
  };
}
