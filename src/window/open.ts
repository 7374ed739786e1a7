// Opens a window of the system's terminal on a session, and waits for proof that it has opened.

import { randomBytes } from "node:crypto";
import { closeSync, existsSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ensurePrivate } from "../os/home.ts";
import { spawnDetached } from "../os/process/detached.ts";
import { layered, MARKER, utf8Locale, WINDOW_MARKER } from "../os/shell/environment.ts";
import { SYSTEM } from "../os/system.ts";
import { CallError, shorten } from "../protocol/errors.ts";
import type { Env } from "../protocol/settings.ts";
import { openerFor } from "./terminals.ts";
import { type Target, ticketFor } from "./ticket.ts";

/** A desktop's terminal that starts cold, on a busy machine. */
const OPEN_MS = 20_000;
/** About a frame, so that the reply follows the window at once. */
const POLL_MS = 15;
const COMPLAINT_CHARS = 120;

/** Resolves with the name of the terminal program. */
export async function openWindow(target: Target, callerEnv: Env, system = SYSTEM): Promise<string> {
  const folder = join(target.home, "windows");
  const { ending, text } = ticketFor(target, system.platform);
  const script = join(folder, randomBytes(8).toString("hex") + ending);
  const log = `${script}.log`;
  const opener = openerFor(script, target, callerEnv, system);
  const locale = system.platform === "win32" ? {} : utf8Locale(callerEnv, system);
  const env = layered(system, callerEnv, locale, opener.env ?? {}, { [MARKER]: WINDOW_MARKER });

  ensurePrivate(folder);
  const errors = openSync(log, "w", 0o600);
  try {
    writeFileSync(script, text, { mode: 0o700 });
    let failure: string | undefined;
    // Many terminals hand the job to a server of theirs and exit 0 before the window is there.
    spawnDetached(opener, env, errors)
      .on("error", (error) => {
        failure = error.message;
      })
      .on("exit", (code, signal) => {
        if (code !== 0) failure = `it ended with ${signal ?? code}`;
      });
    for (const deadline = performance.now() + OPEN_MS; existsSync(script); await sleep(POLL_MS)) {
      if (failure === undefined && performance.now() < deadline) continue;
      const complaint = readFileSync(log, "utf8").trim().split("\n").slice(-2).join(" ");
      const why = shorten(complaint, COMPLAINT_CHARS) || failure || `nothing came in ${OPEN_MS / 1000} s`;
      const advice = system.platform === "linux" ? "check DISPLAY XAUTHORITY and TERMINAL" : "use terseterm attach";
      throw new CallError(`${opener.name} did not open (${why}); ${advice}`);
    }
    return opener.name;
  } finally {
    closeSync(errors);
    for (const path of [script, log]) rmSync(path, { force: true });
  }
}
