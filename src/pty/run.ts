// Runs one of the system's own tools for its output.

import { execFile } from "node:child_process";

/** A tool that hangs (on a dead network mount, say) must not hold a reply for long. */
const TIMEOUT_MS = 5000;

/** What the tool printed, also if it failed: `lsof` and `ps` exit 1 when one of several processes has gone. */
export function outputOf(file: string, args: string[]): Promise<string> {
  const options = {
    timeout: TIMEOUT_MS,
    maxBuffer: 64 * 1024 * 1024,
    windowsHide: true,
    cwd: "/",
    env: { ...process.env, LC_ALL: "C", PATH: `/usr/bin:/bin:/usr/sbin:${process.env.PATH}` },
  };
  return new Promise((resolve) => {
    try {
      execFile(file, args, options, (_error, stdout) => resolve(stdout ?? ""));
    } catch {
      resolve("");
    }
  });
}
