// For a program whose runs cannot be told apart yet: text that `until` finds from before an edit may be an earlier run's.
// A job that writes files between its rounds looks the same, so the match stands, and the wait only goes on for a while.

import { touchTimes } from "../os/changed-files.ts";
import type { Until } from "../read/until.ts";
import type { Session } from "../session/session.ts";
import type { Observation } from "../wait/observation.ts";
import { lineAfter, type Rest } from "../wait/runs.ts";
import { EDIT_MS, FILE_CLOCK_MS, LATE_RUN_MS } from "../wait/timings.ts";

/** For one read. */
export class LaterRound {
  readonly #session: Session;
  readonly #calledAt: number;
  #touches: Promise<number[]> | undefined;
  /** At the last look the program had gone on after an edit, and had not said the text again. */
  isUnderWay = false;

  constructor(session: Session, calledAt: number) {
    this.#session = session;
    this.#calledAt = calledAt;
  }

  /** `until` has matched. */
  async holds(until: Until, { at }: Observation): Promise<boolean> {
    const { runs, outputAt, restsFrom, closingLine, reruns } = this.#session.terminal.state;
    this.isUnderWay = false;
    if (closingLine.known) return false;
    const latest = runs.pauses.at(-1);
    if (outputAt > this.#calledAt && (!latest || until.matchesFrom(lineAfter(latest.end)))) return false;
    const touches = await this.#touchTimes();
    const hasEdit = ({ from, to }: Rest) =>
      touches.some((time) => time > Math.max(from, to - LATE_RUN_MS) && time <= to);
    const waitedMs = at - this.#calledAt;
    if (hasEdit({ from: restsFrom, to: this.#calledAt + FILE_CLOCK_MS })) return waitedMs < EDIT_MS;
    const pause = runs.pauses.findLast(hasEdit);
    this.isUnderWay = pause !== undefined && !until.matchesFrom(lineAfter(pause.end));
    // A watcher will come to rest, which a server may never do.
    return this.isUnderWay && (waitedMs < LATE_RUN_MS || (reruns && (await this.#session.ports()).length === 0));
  }

  #touchTimes(): Promise<number[]> {
    const { cwd, events } = this.#session;
    const epoch = Date.now() - events.now();
    this.#touches ??= touchTimes(cwd).then((times) => times.map((time) => time - epoch));
    return this.#touches;
  }
}
