// One watcher's output can set another off, as when `tsc --watch` writes what `node --watch` serves. The second one's latest
// run then lacks an edit for as long as the first is at work on it, though no file's time shows that.

import type { Session } from "../session/session.ts";
import type { Goal } from "../wait/goals.ts";
import { EDIT_MS } from "../wait/timings.ts";

/** For one read of `session`. */
export class Upstream {
  readonly #session: Session;
  readonly #others: Session[];

  constructor(session: Session, others: Session[]) {
    this.#session = session;
    this.#others = others.filter((other) => other !== session);
  }

  /** `goal`, but not while a watcher that has set the last run off is about to set off another. */
  holds(goal: Goal): Goal {
    return async (now, last) => {
      const reached = await goal(now, last);
      if (!reached || last) return reached;
      for (const other of this.#feeders()) if (await isAtWork(other)) return undefined;
      return reached;
    };
  }

  /** For the status line, once the wait has ended. */
  async notes(): Promise<string[]> {
    const notes: string[] = [];
    for (const other of this.#feeders()) if (await isAtWork(other)) notes.push(`${other.id} is in a later run`);
    return notes;
  }

  /** Those that ended a run just as this session's last one began, and have begun another since. */
  #feeders(): Session[] {
    const { events, terminal } = this.#session;
    const { beganAt } = terminal.state.runs;
    if (beganAt === undefined) return [];
    return this.#others.filter((other) => {
      const onItsClock = beganAt + other.events.now() - events.now();
      return !other.ending && other.terminal.state.runs.ends.some((end) => Math.abs(onItsClock - end) < EDIT_MS);
    });
  }
}

/** A run that has only just ended may yet have its effect. A server never looks done. */
async function isAtWork(session: Session): Promise<boolean> {
  const { state, calmMs } = session.terminal;
  if (state.isAtClosingLine) return calmMs < EDIT_MS;
  return (await session.monitor.peek()).verdict === "working" && (await session.ports()).length === 0;
}
