// The daemon's life: it claims the socket, serves clients, and leaves when told to or when nobody has needed it for a while.

import { appendFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Service } from "../../engine/service.ts";
import { sourceStack } from "../../os/bundled.ts";
import { dropInheritedTerminals } from "../../os/process/procfs.ts";
import { type Env, readSettings } from "../../protocol/settings.ts";
import { setDaemonFlags } from "../v8-flags.ts";
import { Ledger } from "./ledger.ts";
import { Listener } from "./listener.ts";
import { type Leaving, serveClient } from "./serve-client.ts";

const LOG_BYTES = 1024 * 1024;

/** Resolves when the daemon has ended, or at once if another is running. `announce` gets one line, when clients can connect. */
export async function runDaemon(env: Env, announce: (line: string) => void): Promise<void> {
  const { home, lingerSeconds } = readSettings(env);
  dropInheritedTerminals();
  const report = (error: unknown) => log(home, error);
  let leave: (why: Leaving) => void = () => {};
  const leaving = new Promise<Leaving>((resolve) => {
    leave = (why) => {
      service.closing = true;
      resolve(why);
    };
  });
  const service = new Service(home, false, () => leave("asked"));
  const listener = new Listener(home)
    .on("client", (socket) => serveClient(socket, { service, leave, report }))
    .on("error", report);
  if (!(await listener.open())) return announce("a daemon is already running");

  const ledger = new Ledger(service.registry, report);
  let linger: NodeJS.Timeout | undefined;
  const onChange = () => {
    if (listener.isOurs()) ledger.write();
    clearTimeout(linger);
    if (service.idle) linger = setTimeout(() => leave("unneeded"), lingerSeconds * 1000);
  };
  service.registry.on("change", onChange);
  onChange();
  listener.on("open", () => ledger.write(true)).on("deleted", () => service.idle && leave("unneeded"));
  // One session's fault must not end everybody's sessions.
  process.on("uncaughtException", report).on("unhandledRejection", report);
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) process.on(signal, () => leave("signalled"));
  announce(`listening on ${listener.address}`);
  await setDaemonFlags();

  const why = await leaving;
  // Unless the end was asked for, the ledger stays to tell what was lost. Once the socket is closed it is the next daemon's.
  if (why === "asked" && listener.isOurs()) ledger.remove();
  listener.close();
  // A server that somebody left behind with nohup is not to die because the daemon has nothing to do.
  await service.close({ spareLeftovers: why === "unneeded" });
  await nextTurn();
  await listener.flush();
}

function log(home: string, error: unknown): void {
  const path = join(home, "daemon.log");
  const entry = `${new Date().toISOString()} ${sourceStack((error instanceof Error && error.stack) || String(error))}\n`;
  try {
    const full = (statSync(path, { throwIfNoEntry: false })?.size ?? 0) > LOG_BYTES;
    (full ? writeFileSync : appendFileSync)(path, entry, { mode: 0o600 });
  } catch {
    // With the disk failing there is nowhere left to say so.
  }
}
