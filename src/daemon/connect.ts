// Reaches the daemon of a home, starting one if there is none.

import { spawn } from "node:child_process";
import { CallError, messageOf } from "../protocol/errors.ts";
import { type Env, homeOf } from "../protocol/settings.ts";
import { PROTOCOL } from "../protocol/version.ts";
import { DAEMON_MARKER, MARKER } from "../pty/environment.ts";
import { selfCommand } from "../pty/self.ts";
import { prepareAddress } from "./address.ts";
import { Remote } from "./remote.ts";

/** A daemon can be leaving just as we arrive, and so can the next one. */
const ATTEMPTS = 4;
const START_MS = 30_000;

/** `operator`: see `Client`. */
export async function connectToDaemon(env: Env, operator: boolean): Promise<Remote> {
  const home = homeOf(env);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const remote = await findDaemon(env, operator);
    if (remote) return remote;
    await startDaemon(home, env);
  }
  throw new CallError("the daemon starts but does not stay; see daemon.log in TERSETERM_HOME");
}

/** The running daemon, if there is one. */
export async function findDaemon(env: Env, operator: boolean): Promise<Remote | undefined> {
  const remote = new Remote(prepareAddress(homeOf(env)), { operator });
  const hello = await remote.hello;
  if (hello?.leaving) await remote.gone;
  if (!hello || hello.leaving) return undefined;
  if (hello.protocol === PROTOCOL) return remote;
  await remote.close();
  throw new CallError(
    `daemon ${hello.version} (pid ${hello.pid}) holds ${hello.sessions} live sessions and speaks another protocol; use that release to finish them, or run terseterm kill-server`,
  );
}

/** Ends the daemon and its sessions, whichever release it is. Resolves with how many those were, if there was one. */
export async function killDaemon(env: Env): Promise<number | undefined> {
  const remote = new Remote(prepareAddress(homeOf(env)), { operator: true, kill: true });
  const hello = await remote.hello;
  await remote.gone;
  return hello?.sessions;
}

/** Resolves once the new process listens, or has found that another one does. */
function startDaemon(home: string, env: Env): Promise<void> {
  const [node, bundle] = selfCommand();
  // NODE_OPTIONS is meant for the caller's own programs; an `--inspect` there would open the daemon up.
  const daemonEnv = { ...env, NODE_OPTIONS: undefined, TERSETERM_HOME: home, [MARKER]: DAEMON_MARKER };
  const child = spawn(node, [bundle, "--server"], {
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
    child.on("close", (code, signal) =>
      settle(() => (code === 0 ? resolve() : fail(complaint.trim() || `it ended with ${signal ?? code}`))),
    );
  }).finally(() => {
    child.stdout?.destroy();
    child.stderr?.destroy();
    child.unref();
  });
}
