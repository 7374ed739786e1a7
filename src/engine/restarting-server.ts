// Holds a request back while the server that it is for restarts, or is about to: it would fail, or get the old code's answer.

import { changedFiles } from "../os/changed-files.ts";
import type { Session } from "../session/session.ts";
import type { Observation } from "../wait/observation.ts";
import { rowsOf } from "../wait/picture.ts";
import { LATE_RUN_MS, SERVER } from "../wait/timings.ts";
import { namesAddress, soundsUnfinished } from "../wait/wording.ts";

/** Each look lists the job's sockets. */
const EVERY_MS = 100;

/** For a server under a watcher. It is over once the server listens or has crashed, or an edit has set nothing off. */
export async function awaitRestart(server: Session, timeoutMs: number, signal: AbortSignal): Promise<void> {
  const { cwd, events, monitor, terminal } = server;
  const { state, output } = terminal;
  const epoch = events.epoch();
  const { changed: edits } = await changedFiles(cwd, epoch + events.now() - SERVER.restartMs);
  const editAt = Math.max(...edits.map(({ changedAt }) => changedAt - epoch));
  const isPending = async ({ at, verdict, calmMs }: Observation) => {
    if (terminal.exited) return false;
    const restartAt = state.runs.restarts.all.at(-1)?.at ?? 0;
    if (restartAt < editAt && at - editAt < LATE_RUN_MS) return true;
    if ((await server.ports()).length === 0) return verdict === "working";
    // The old process may keep its port while it shuts down.
    const last = rowsOf(output, output.transcript.tail()).findLast(Boolean) ?? "";
    const isUnfinished = soundsUnfinished(last) && !namesAddress(last);
    return state.outputAt > editAt && at - editAt < SERVER.restartMs && (calmMs < SERVER.newPortMs || isUnfinished);
  };
  const isOver = async (now: Observation) => ((await isPending(now)) ? undefined : true);
  await monitor.until(isOver, { timeoutMs, everyMs: EVERY_MS, peeks: true, signal });
}
