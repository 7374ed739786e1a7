// Stops a session that has waited for input for too long, with nobody reading or watching it.

import type { Session } from "./session.ts";

/** Silent work ends without a sign, so the program is looked at this often in each idle period. */
const LOOKS = 4;

export async function stopWhenIdle(session: Session, idleMs: number): Promise<void> {
  const { terminal, events } = session;
  let waitingSince: number | undefined;
  const unusedMs = () => (session.inUse ? 0 : Math.min(events.now() - session.usedAt, terminal.calmMs));
  while (!session.ending) {
    await events.sleep(idleMs / LOOKS);
    const { verdict } = await session.monitor.peek();
    // A server may listen to its terminal too, but is there for its port, as a watcher is for its files.
    const waiting = (verdict === "ready" || verdict === "quiet") && (await session.ports()).length === 0;
    waitingSince = waiting ? (waitingSince ?? events.now()) : undefined;
    if (waitingSince === undefined) continue;
    if (Math.min(events.now() - waitingSince, unusedMs()) >= idleMs) await session.stop();
  }
}
