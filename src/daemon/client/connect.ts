// Reaches the daemon of a home, starting one if there is none.

import { spawn } from "node:child_process";
import { join } from "node:path";
import { selfCommand } from "../../os/self.ts";
import { DAEMON_MARKER, MARKER } from "../../os/shell/environment.ts";
import { CallError, messageOf } from "../../protocol/errors.ts";
import { type Env, homeOf, readSettings } from "../../protocol/settings.ts";
import { PROTOCOL } from "../../protocol/version.ts";
import { daemonAddress } from "../address.ts";
import type { DaemonHello } from "../frames.ts";
import { readLedger } from "../server/ledger.ts";
import { START_FLAGS } from "../v8-flags.ts";
import { Remote } from "./remote.ts";

/** A daemon can be leaving just as we arrive, and so can the next one. */
const ATTEMPTS = 5;
/** A start takes a tenth of a second, but may have to outwait a stale lock on an overloaded machine. */
const START_MS = 30_000;

/** `operator`: see `Client`. */
export async function connectToDaemon(env: Env, operator: boolean): Promise<Remote> {
  const { home, daemon } = readSettings(env);
  if (!daemon) throw new CallError("TERSETERM_DAEMON is off, and this needs the daemon; unset it");
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    if (attempt > 0) await startDaemon(home, env);
    const remote = await findDaemon(env, operator);
    if (remote) return remote;
  }
  throw new CallError(`the daemon hangs up at once, as when it is out of open files; see ${join(home, "daemon.log")}`);
}

/** The running daemon, if there is one. */
export async function findDaemon(env: Env, operator: boolean): Promise<Remote | undefined> {
  const { remote, hello } = await greet(env, { operator });
  if (!hello || hello.leaving) return undefined;
  if (hello.protocol === PROTOCOL) return remote;
  await remote.close();
  const use = hello.sessions > 0 ? `holds ${hello.sessions} live sessions` : "has other clients";
  throw new CallError(
    `daemon ${hello.version} (pid ${hello.pid}) ${use} and speaks another protocol; finish with that release, or run terseterm kill-server`,
  );
}

/** Asks who is there, without starting a daemon and whatever protocol it speaks. */
export async function daemonHello(env: Env): Promise<DaemonHello | undefined> {
  const { remote, hello } = await greet(env, { operator: true });
  await remote.close();
  return hello?.leaving ? undefined : hello;
}

/** Ends the daemon and its sessions, whichever release it is. Resolves with how many those were, if there was one. */
export async function killDaemon(env: Env): Promise<number | undefined> {
  return (await greet(env, { operator: true, kill: true })).hello?.sessions;
}

/** Waits for a daemon that says it is leaving to have left. */
async function greet(env: Env, greeting: { operator: boolean; kill?: boolean }) {
  const home = homeOf(env);
  const remote = new Remote(daemonAddress(home), greeting);
  const hello = await remote.hello.catch((error) => {
    const pid = readLedger(home)?.pid;
    throw pid ? new CallError(`${messageOf(error)} (the last daemon had pid ${pid})`) : error;
  });
  if (hello?.leaving) await remote.gone;
  return { remote, hello };
}

/** opencode ends all of a server's descendants when it leaves, so the daemon must not be one. */
const AS_ORPHAN = process.platform === "win32" ? [] : ["/bin/sh", "-c", '"$@" &', "sh"];

/** Resolves once the new process listens, or has found that another one does. */
function startDaemon(home: string, env: Env): Promise<void> {
  const [node, bundle] = selfCommand();
  // NODE_OPTIONS is meant for the caller's own programs; an `--inspect` there would open the daemon up.
  const daemonEnv = { ...env, NODE_OPTIONS: undefined, TERSETERM_HOME: home, [MARKER]: DAEMON_MARKER };
  const [file = "", ...args] = [...AS_ORPHAN, node, ...START_FLAGS, bundle, "--server"];
  const child = spawn(file, args, {
    env: daemonEnv,
    cwd: "/",
    detached: true,
    windowsHide: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  return new Promise<void>((resolve, reject) => {
    let complaint = "";
    const fail = (why: string) => reject(new CallError(`the daemon cannot start: ${messageOf(why)}`));
    const timer = setTimeout(() => fail("it did not come up in time"), START_MS);
    const settle = (outcome: () => void) => {
      clearTimeout(timer);
      outcome();
    };
    child.on("error", (error) => settle(() => fail(error.message)));
    child.stderr?.on("data", (text) => {
      complaint += text;
    });
    child.stdout?.once("data", () => settle(resolve));
    child.on("close", () => settle(() => fail(complaint.trim() || "it ended at once")));
  }).finally(() => {
    child.stdout?.destroy();
    child.stderr?.destroy();
    child.unref();
  });
}
