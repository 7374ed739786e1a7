// Sends one named signal to what runs in a terminal's foreground, as a key such as C-c would.

import { constants } from "node:os";
import { CallError, quote } from "../../protocol/errors.ts";
import type { Pty } from "../pty/pty.ts";
import { SYSTEM, type System } from "../system.ts";
import { statOf } from "./procfs.ts";

/** Takes `TERM`, `sigterm`, `-TERM` or `15`. */
export function signalNamed(text: string): NodeJS.Signals {
  const word = text
    .trim()
    .toUpperCase()
    .replace(/^-?(SIG)?/, "");
  const found = Object.entries(constants.signals).find(([name, n]) => name === `SIG${word}` || String(n) === word);
  if (!found) throw new CallError(`no signal ${quote(text)}; use one such as INT, TERM, HUP or KILL`);
  return found[0] as NodeJS.Signals;
}

export async function signalForeground(pty: Pty, signal: NodeJS.Signals, system = SYSTEM): Promise<void> {
  if (system.platform === "win32") {
    if (signal === "SIGINT") return pty.write(Buffer.from("\x03"));
    if (signal === "SIGHUP") return pty.close();
    if (signal !== "SIGTERM" && signal !== "SIGKILL")
      throw new CallError(`Windows has no ${signal}; use INT, HUP, TERM or KILL`);
    if (pty.pid === 0) return pty.close();
  }
  const group = await foregroundGroup(pty.pid, system);
  if (pty.departure || !system.send(group > 1 ? -group : pty.pid, signal)) {
    throw new CallError(`cannot send ${signal}: the program has ended, or runs as another user`);
  }
}

async function foregroundGroup(leader: number, system: System): Promise<number> {
  if (system.platform === "win32") return 0;
  if (system.platform !== "linux") return Number(await system.outputOf("ps", ["-o", "tpgid=", "-p", String(leader)]));
  const stat = statOf(leader);
  // Just after the fork the program is still on the terminal of whoever started us.
  return stat?.session === leader ? stat.foreground : 0;
}
