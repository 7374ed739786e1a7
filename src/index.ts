// The library: drive real terminal programs from code, with structured results.

import type { ConnectOptions, Session, StartOptions, Terminals } from "./library/types.ts";

export type * from "./library/types.ts";
export { WaitError } from "./library/wait-error.ts";

/** Opens a set of terminals: in this process, or with `daemon: true` those that the CLI and MCP clients share. */
export async function connect(options: ConnectOptions = {}): Promise<Terminals> {
  return (await import("./library/terminals.ts")).openTerminals(options);
}

let shared: Promise<Terminals> | undefined;

/** Starts a program in this process, and waits until it wants input or ends. With no command, starts a shell. */
export async function start(command?: string | string[], options?: StartOptions): Promise<Session> {
  shared ??= connect();
  return (await shared).start(command, options);
}
