// Tells from the times of a watcher's files whether its last run may lack an edit. Watchers start late, and some drop a
// change that comes during a run. Times are on the session's clock.

import { extname, sep } from "node:path";
import type { Runs } from "../wait/runs.ts";
import { CALM, LATE_RUN_MS } from "../wait/timings.ts";

export interface Change {
  path: string;
  at: number;
  madeAt?: number;
}

/** What there is to go by when a wait is about to end. */
export interface Look {
  changes: Change[];
  runs: Pick<Runs, "rests" | "beganAt" | "endedAt">;
  /** The last output, and the start of the wait. */
  outputAt: number;
  calledAt: number;
}

export interface MissedEdit extends Change {
  /** The run was under way, so it may have read the file before the change or after it. */
  during: boolean;
  /** Requests have been answered since, and no such file has ever set a run off: it may be a template, which needs none. */
  served?: boolean;
}

/** A watcher that gives its output a new name each time must not fill the memory. */
const MOST_PATHS = 1000;

/** A file that is made this close to a run's last words, and is no known source, is that run's result. */
const CLOSING_MS = 100;

/** A watcher writes files too. What is an edit is learned from the changes that have set runs off. */
export class Edits {
  /** Changes up to here have been accounted for. */
  since = 0;
  readonly #sourceKinds = new Set<string>();
  /** `output`: it was written during a wait. `reported`: once is enough for a file that has never set a run off. */
  readonly #roles = new Map<string, "source" | "output" | "reported">();
  /** An edit of a source stays missed until a run begins, for every reader and however often it is told. */
  #stillMissed: Change | undefined;

  /** The latest edit that came after the last run began. */
  missed(look: Look): MissedEdit | undefined {
    const { changes, runs, outputAt, calledAt } = look;
    const endedAt = runs.endedAt ?? outputAt;
    const kinds = new Set([...this.#sourceKinds, ...this.#triggers(look).map(kindOf)]);
    const roleOf = ({ path, madeAt = Number.NaN }: Change) =>
      this.#roles.get(path) ?? (Math.abs(madeAt - outputAt) < CLOSING_MS ? "output" : "source");
    const edits = changes.filter((change) => change.at < calledAt && roleOf(change) === "source");
    // A lone change of a new kind during a run is more likely some program's output, once sources are known.
    const isEdit = (edit: Change) =>
      kinds.has(kindOf(edit)) || (edits.length === 1 && (kinds.size === 0 || edit.at > outputAt));
    const [last] = [...edits.filter(isEdit), ...(this.#stillMissed ? [this.#stillMissed] : [])]
      .filter((edit) => edit.at > (runs.beganAt ?? endedAt))
      .sort((a, b) => b.at - a.at);
    if (!last) return undefined;
    const during = last.at <= endedAt;
    const served = !during && last.at <= outputAt && !kinds.has(kindOf(last));
    return { ...last, during, ...(served && { served }) };
  }

  /** The wait has ended on this look, which was taken `at`. */
  learn(look: Look, at: number): void {
    const missed = this.missed(look);
    if (this.#roles.size > MOST_PATHS) this.#roles.clear();
    for (const trigger of this.#triggers(look)) {
      this.#roles.set(trigger.path, "source");
      this.#sourceKinds.add(kindOf(trigger));
    }
    for (const change of look.changes.filter(({ path }) => !this.#roles.has(path))) {
      if (change.at >= look.calledAt) this.#roles.set(change.path, "output");
      else if (change.path === missed?.path) this.#roles.set(change.path, "reported");
    }
    if (missed && this.#sourceKinds.has(kindOf(missed))) this.#stillMissed = missed;
    this.since = at;
  }

  /** A watcher may write its output before its first word, so what is known to be output has set nothing off. */
  #triggers({ changes, runs }: Look): Change[] {
    const before = changes.filter((change) => this.#roles.get(change.path) !== "output" && precedesRun(change, runs));
    // Beside a known source, another file may only have happened to change.
    const known = before.filter((change) => this.#sourceKinds.has(kindOf(change)));
    return known.length > 0 ? known : before;
  }
}

/** What is written just after a run's last words is still that run's. */
function precedesRun({ at }: Change, { rests }: Look["runs"]): boolean {
  return rests.some(({ from, to }) => at >= Math.max(from + CALM.watcher, to - LATE_RUN_MS) && at <= to);
}

/** Sources and what is made of them differ in their top folder or their ending. */
function kindOf({ path }: Change): string {
  return path.slice(0, path.indexOf(sep) + 1) + extname(path);
}
