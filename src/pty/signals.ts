// Sends one named signal to what runs in a terminal's foreground, as a key such as C-c would.

import { constants } from "node:os";
import { CallError, quote } from "../protocol/errors.ts";
import { send } from "./family.ts";
import { statOf } from "./procfs.ts";
import type { Pty } from "./pty.ts";
import { outputOf } from "./run.ts";

/** Takes `TERM`, `sigterm`, `-TERM` or `15`. */
export function signalNamed(text: string): NodeJS.Signals {
  const word = text
    .trim()
    .toUpperCase()
    .replace(/^-?(SIG)?/, "");
  const found = Object.entries(constants.signals).find(([name, n]) => name === `SIG${word}` || String(n) === word);
  if (!found) throw new CallError(`no signal ${quote(text)}; use one such as INT, TERM, HUP or USR1`);
  return found[0] as NodeJS.Signals;
}

export async function signalForeground(pty: Pty, signal: NodeJS.Signals): Promise<void> {
  if (process.platform === "win32") {
    if (signal === "SIGINT") return pty.write(Buffer.from("\x03"));
    if (signal === "SIGTERM" || signal === "SIGKILL") return void send(pty.pid, signal);
    throw new CallError(`Windows has no ${signal}; use INT, TERM or KILL`);
  }
  const group =
    process.platform === "linux"
      ? statOf(pty.pid)?.foreground
      : Number(await outputOf("ps", ["-o", "tpgid=", "-p", String(pty.pid)]));
  // Just after the fork the program has no terminal, and no group, of its own yet.
  if (!send(group && group > 1 && group !== ownGroup() ? -group : pty.pid, signal)) {
    throw new CallError(`cannot send ${signal}: the program has ended, or runs as another user`);
  }
}

function ownGroup(): number | undefined {
  return process.platform === "linux" ? statOf(process.pid)?.foreground : undefined;
}
