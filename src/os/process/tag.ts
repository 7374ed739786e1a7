// A second marker on Linux, for servers such as nginx and redis that detach and then write their title over their
// environment. It is the soft limit on file locks, which Linux has not enforced since 2.4, every child inherits,
// and anybody can read.

import { spawnSync } from "node:child_process";
import { codeOf } from "../../protocol/errors.ts";
import { shortHash } from "../home.ts";
import type { Launch } from "../pty/pty.ts";
import { readProc } from "./procfs.ts";

const PRLIMIT = "/usr/bin/prlimit";

let usable: boolean | undefined;

/** Far above any real use, should the limit ever be enforced again. */
export function tagFor(marker: string): string {
  return String(2 ** 48 + Number.parseInt(shortHash(marker), 16));
}

export function tagOf(pid: number): string | undefined {
  return readProc(`${pid}/limits`)?.match(/^Max file locks +(\d+)/m)?.[1];
}

/** Node cannot set a limit, so prlimit does, and then becomes the program. Without it there is no tag. */
export function tagged(launch: Launch, marker: string): Launch {
  const flags = [`--locks=${tagFor(marker)}:`, "--"];
  if (usable === undefined) {
    const { status, error } = spawnSync(PRLIMIT, [...flags, PRLIMIT, "--version"], { stdio: "ignore", cwd: "/" });
    // A lack of descriptors or processes passes.
    if (!error || codeOf(error) === "ENOENT") usable = status === 0;
  }
  return usable ? { ...launch, file: PRLIMIT, args: [...flags, launch.file, ...launch.args] } : launch;
}
