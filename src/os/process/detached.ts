// Starts a program that outlives us and holds nothing of ours.

import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { devNull } from "node:os";
import type { Env } from "../../protocol/settings.ts";
import { numbersIn, targetOf } from "./procfs.ts";

export interface Command {
  file: string;
  args: string[];
  /** On Windows, `args` are already quoted. */
  verbatim?: boolean;
}

/** `errors` is a descriptor for its stderr. A pipe would break under it when we leave. */
export function spawnDetached({ file, args, verbatim }: Command, env: Env, errors: number): ChildProcess {
  // On Linux a child inherits every pty master, and could read and type in those sessions for as long as it lives.
  // Node cannot close a descriptor in the child, but it can put another in its place.
  const masters = new Set(numbersIn("self/fd").filter((fd) => targetOf(process.pid, fd).endsWith("/ptmx")));
  const nothing = openSync(devNull, "r");
  try {
    const stdio = Array.from({ length: Math.max(2, ...masters) + 1 }, (_, fd) =>
      fd === 2 ? errors : masters.has(fd) ? nothing : "ignore",
    );
    const child = spawn(file, args, { env, stdio, cwd: "/", detached: true, windowsVerbatimArguments: verbatim });
    child.unref();
    return child;
  } finally {
    closeSync(nothing);
  }
}
