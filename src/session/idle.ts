// Stops a session that has waited for input for too long, with nobody reading or watching it.

import { NEVER } from "../wait/timings.ts";
import type { Goal } from "./monitor.ts";
import type { Session } from "./session.ts";

/** Silent work ends without a sign, so the program is looked at this often in each idle period. */
const LOOKS = 4;

export async function stopWhenIdle(session: Session, idleMs: number): Promise<void> {
  const { terminal, events, monitor } = session;
  let waitingSince: number | undefined;
  const unusedMs = () => (session.inUse ? 0 : Math.min(events.now() - session.usedAt, terminal.calmMs));
  const isIdle: Goal<true> = async ({ verdict, at }) => {
    // A server may listen to its terminal too, but is there for its port, as a watcher is for its files.
    const waiting = (verdict === "ready" || verdict === "quiet") && (await session.ports()).length === 0;
    waitingSince = waiting ? (waitingSince ?? at) : undefined;
    return (waitingSince !== undefined && Math.min(at - waitingSince, unusedMs()) >= idleMs) || undefined;
  };
  const ended = new AbortController();
  void session.ended.then(() => ended.abort());
  const limits = { timeoutMs: NEVER, everyMs: idleMs / LOOKS, peeks: true, signal: ended.signal };
  try {
    await monitor.until(isIdle, limits);
  } catch (error) {
    if (!ended.signal.aborted) throw error;
  }
  if (!session.ending) await session.stop();
}
