// The daemon's life: it claims the socket, serves clients, and leaves when told to or when nobody has needed it for a while.

import { appendFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Env, readSettings } from "../protocol/settings.ts";
import { dropInheritedTerminals } from "../pty/procfs.ts";
import { Door } from "./door.ts";
import { keepLedger } from "./ledger.ts";
import { serveClient } from "./serve-client.ts";
import { Service } from "./service.ts";

const LOG_BYTES = 1024 * 1024;

/** Resolves when the daemon has ended, or at once if another is running. `announce` gets one line, when clients can connect. */
export async function runDaemon(env: Env, announce: (line: string) => void): Promise<void> {
  const { home, lingerSeconds } = readSettings(env);
  dropInheritedTerminals();
  const report = (error: unknown) => log(home, error);
  let shutDown = () => {};
  const ending = new Promise<void>((resolve) => {
    shutDown = resolve;
  });
  const service = new Service(home, false, shutDown);
  const door = new Door(
    home,
    (socket) => serveClient(socket, service, report),
    report,
    () => {
      if (service.idle) shutDown();
      return !service.idle;
    },
  );
  if (!(await door.open())) return announce("a daemon is already running");

  const closeLedger = keepLedger(service.registry, report);
  let linger: NodeJS.Timeout | undefined;
  const onChange = () => {
    clearTimeout(linger);
    if (service.idle) linger = setTimeout(shutDown, lingerSeconds * 1000);
  };
  service.registry.on("change", onChange);
  onChange();
  // One session's fault must not end everybody's sessions.
  process.on("uncaughtException", report).on("unhandledRejection", report);
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) process.on(signal, shutDown);
  announce(`listening on ${door.address}`);

  await ending;
  // The ledger goes before the socket: once that is closed, the file is the next daemon's.
  if (door.isOurs()) closeLedger();
  door.close();
  await nextTurn();
  door.refuseCalls();
  await service.close();
  await door.hangUp();
}

function log(home: string, error: unknown): void {
  const path = join(home, "daemon.log");
  const entry = `${new Date().toISOString()} ${error instanceof Error ? error.stack : String(error)}\n`;
  try {
    const full = (statSync(path, { throwIfNoEntry: false })?.size ?? 0) > LOG_BYTES;
    (full ? writeFileSync : appendFileSync)(path, entry, { mode: 0o600 });
  } catch {
    // With the disk failing there is nowhere left to say so.
  }
}
