// Under Bun or Deno: runs the same command line with Node, and ends as that does.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { messageOf } from "../protocol/errors.ts";
import { selfCommand } from "./self.ts";

export async function handOverToNode(args: string[]): Promise<void> {
  try {
    const [node, bundle] = selfCommand();
    const child = spawn(node, [bundle, ...args], { stdio: "inherit" });
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
    const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    process.exit(code ?? 128 + constants.signals[signal]);
  } catch (error) {
    console.error(messageOf(error));
    process.exit(1);
  }
}
