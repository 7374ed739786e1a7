// One watcher's output can set another off, as when `tsc --watch` writes what `node --watch` serves. The second one's latest
// run then lacks an edit for as long as the first is at work on it.

import { sep } from "node:path";
import { type FileUse, fileUses } from "../os/changed-files.ts";
import type { Session } from "../session/session.ts";
import type { Goal } from "../wait/goals.ts";
import { isCalmForServer, isWaiting, type Observation } from "../wait/observation.ts";
import type { Rest } from "../wait/runs.ts";
import { EDIT_MS, FILE_CLOCK_MS, LATE_RUN_MS } from "../wait/timings.ts";

/** For one read of `session`. Times are in milliseconds since 1970, as each session has a clock of its own. */
export class Upstream {
  readonly #session: Session;
  readonly #others: Session[];
  /** Those that are known to set it off, and how long that took. */
  readonly #feeders = new Map<Session, number>();
  readonly #examined = new Set<Rest>();

  constructor(session: Session, others: Session[]) {
    this.#session = session;
    this.#others = others.filter((other) => other !== session);
  }

  /** `goal`, but not while another watcher is about to set a run off. */
  holds(goal: Goal): Goal {
    return async (now, last) => {
      // At once, as the run that is under way will write the same files again.
      if (!last) for (const other of this.#others) await this.#examine(other);
      const reached = await goal(now, last);
      return reached && !last && (this.#isStarting(now) || (await this.#atWork()).length > 0) ? undefined : reached;
    };
  }

  /** For the status line, once the wait has ended. */
  async notes(): Promise<string[]> {
    return (await this.#atWork()).map(({ id }) => `${id} is in a later run`);
  }

  /** It feeds this session if its run before the latest ended by writing a file, which a run of this one followed or its first run read. */
  async #examine(other: Session): Promise<void> {
    const run = other.terminal.state.runs.previous;
    if (!run || other.ending || this.#examined.has(run)) return;
    const otherEpoch = other.events.epoch();
    const end = otherEpoch + run.to;
    const from = otherEpoch + Math.max(0, run.from - FILE_CLOCK_MS, run.to - EDIT_MS);
    const epoch = this.#session.events.epoch();
    const { runs, input, outputAt } = this.#session.terminal.state;
    const starts = runs.starts.map((at) => epoch + at);
    const firstRun = { from: epoch + Math.max(0, input.at), to: epoch + (runs.rests[0]?.from ?? outputAt) };
    if (firstRun.from < from && !starts.some((start) => start > from && start < end + LATE_RUN_MS)) return;
    this.#examined.add(run);
    const built = await this.#mayBeOutputOf(other, { from, to: end + FILE_CLOCK_MS });
    const lags = built.flatMap(({ writtenAt }) => starts.map((start) => start - writtenAt));
    const lagMs = Math.min(...lags.filter((lag) => lag > 0));
    if (lagMs < LATE_RUN_MS) this.#feeders.set(other, lagMs);
    else if (built.some(({ writtenAt, readAt }) => readAt > Math.max(writtenAt, firstRun.from) && readAt < firstRun.to))
      this.#feeders.set(other, EDIT_MS);
  }

  /** Who wrote a file is not known. A folder beside this one is often another project's, where any edit would pass for output. */
  async #mayBeOutputOf(other: Session, { from, to }: Rest): Promise<FileUse[]> {
    const { cwd } = this.#session;
    const isNested = isAtOrAbove(cwd, other.cwd) || isAtOrAbove(other.cwd, cwd);
    // The inner folder is looked at by itself too, as a look from the outer one may not get so deep.
    const files = await Promise.all([...new Set([other.cwd, cwd])].map(fileUses));
    return files
      .flat()
      .filter(({ writtenAt }) => writtenAt > from && writtenAt < to)
      .filter(({ isBuilt, writtenAt, readAt }) => isNested || (isBuilt && readAt > writtenAt));
  }

  /** Its own files need not show why it has begun a run, as a feeder's sources may lie outside its folder. */
  #isStarting(now: Observation): boolean {
    const { beganAt = 0 } = this.#session.terminal.state.runs;
    const rests = isWaiting(now) || isCalmForServer(now);
    return this.#feeders.size > 0 && !rests && now.at - beganAt < LATE_RUN_MS;
  }

  async #atWork(): Promise<Session[]> {
    const found: Session[] = [];
    for (const [feeder, lagMs] of this.#feeders) if (await this.#isAtWork(feeder, lagMs)) found.push(feeder);
    return found;
  }

  /** A run that has only just ended may yet have its effect. A server never looks done. */
  async #isAtWork(feeder: Session, lagMs: number): Promise<boolean> {
    if (feeder.ending) return false;
    const { state, calmMs } = feeder.terminal;
    if (!state.isAtClosingLine)
      return (await feeder.monitor.peek()).verdict === "working" && (await feeder.ports()).length === 0;
    const { beganAt = 0 } = this.#session.terminal.state.runs;
    return calmMs < lagMs + EDIT_MS && this.#session.events.now() - beganAt > calmMs;
  }
}

const isAtOrAbove = (outer: string, inner: string) => (inner + sep).startsWith(outer + sep);
