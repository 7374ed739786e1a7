// Runs one of the system's own tools for its output.

import { execFile } from "node:child_process";
import { win32 } from "node:path";

/** A tool that hangs (on a dead network mount, say) must not hold a reply for long. A cold PowerShell needs seconds. */
const TIMEOUT_MS = process.platform === "win32" ? 15_000 : 5000;

/** By its full path, as Windows would look in the current folder first. */
export function windowsTool(name: string, root = "C:\\Windows"): string {
  return win32.join(root, "System32", name === "powershell" ? "WindowsPowerShell\\v1.0" : "", `${name}.exe`);
}

/** Windows PowerShell cannot load the modules that PowerShell 7 has put on PSModulePath. 7 adds them again by itself. */
export function withoutPwshModules(path: string | undefined): string | undefined {
  const ofPwsh = /\\(PowerShell(\\\d[^\\]*)?|Microsoft\.PowerShell\w*_[^\\]*)\\Modules\\?$/i;
  const folders = path?.split(";").filter((folder) => !ofPwsh.test(folder));
  return folders?.join(";") || undefined;
}

/** What the tool printed, also if it failed: `lsof` and `ps` exit 1 when one of several processes has gone. */
export function outputOf(tool: string, args: string[]): Promise<string> {
  const { PATH, SystemRoot, PSModulePath } = process.env;
  const windows = process.platform === "win32";
  const own = windows
    ? { windir: SystemRoot, PSModulePath: withoutPwshModules(PSModulePath) }
    : { LC_ALL: "C", TZ: "UTC", PATH: `/usr/bin:/bin:/usr/sbin:${PATH}` };
  const env = { ...process.env, ...own };
  const options = { timeout: TIMEOUT_MS, maxBuffer: 64 * 1024 * 1024, windowsHide: true, cwd: "/", env };
  return new Promise((resolve) => {
    try {
      const file = windows && /^\w+$/.test(tool) ? windowsTool(tool, SystemRoot) : tool;
      // Windows PowerShell waits for the end of a piped stdin.
      execFile(file, args, options, (_error, stdout) => resolve(stdout ?? "")).stdin?.destroy();
    } catch {
      resolve("");
    }
  });
}
