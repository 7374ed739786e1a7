// Tells from the times of a watcher's files whether its last run may lack an edit. Watchers start late, and some drop a
// change that comes during a run. Times are on the session's clock.

import { basename, extname, sep } from "node:path";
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

/** What is written this soon after a run's last words is still that run's. An edit can follow the reply at once, and a file's clock lags. */
const AFTER_RUN_MS = CALM.watcher - 50;

/** A watcher writes files too. What is an edit is learned from the changes that have set runs off. */
export class Edits {
  /** Changes up to here have been accounted for. */
  since = 0;
  readonly #sourceKinds = new Set<string>();
  /** `output`: it was written during a wait. `reported`: once is enough for a file that is like no source. */
  readonly #roles = new Map<string, "source" | "output" | "reported">();
  /** An edit of a source stays missed until a run begins, for every reader and however often it is told. */
  #stillMissed: Change | undefined;

  /** The latest edit that came after the last run began. */
  missed(look: Look): MissedEdit | undefined {
    const { runs, outputAt } = look;
    const endedAt = runs.endedAt ?? outputAt;
    const triggers = this.#triggers(look);
    const kinds = new Set([...this.#sourceKinds, ...triggers.map(kindOf)]);
    const latest = (changes: Change[]) =>
      changes.filter((change) => change.at > (runs.beganAt ?? endedAt)).sort((a, b) => b.at - a.at)[0];
    const edits = [...this.#edits(look, kinds), ...this.#relatedEdits(look, triggers, kinds)];
    const last =
      latest([...edits, ...(this.#stillMissed ? [this.#stillMissed] : [])]) ?? latest(this.#editsAfterAll(look, kinds));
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
    for (const change of look.changes.filter(({ path }) => this.#roles.get(path) !== "source")) {
      if (change.at >= look.calledAt) this.#roles.set(change.path, "output");
      else if (change.path === missed?.path && !this.#roles.has(change.path)) this.#roles.set(change.path, "reported");
    }
    if (missed && this.#sourceKinds.has(kindOf(missed))) this.#stillMissed = missed;
    this.since = at;
  }

  /** Changes to files that nothing has shown to be the watcher's own. */
  #edits({ changes, runs, outputAt, calledAt }: Look, kinds: Set<string>): Change[] {
    const isMadeByRun = ({ at, madeAt = 0 }: Change) => at >= calledAt && madeAt >= (runs.beganAt ?? 0);
    const trusted = changes.filter((change) => {
      const role = this.#roles.get(change.path);
      return role ? role === "source" : !isMadeByRun(change) && !closesRun(change, outputAt);
    });
    const early = trusted.filter((change) => change.at < calledAt);
    // A lone change of a new kind during a run is more likely some program's output, once sources are known.
    const lone = early.filter((change) => early.length === 1 && (kinds.size === 0 || change.at > outputAt));
    return [...trusted.filter((change) => kinds.has(kindOf(change))), ...lone];
  }

  /** A test is edited after its source, in another folder. What is built from that source has its name, or lies with other output. */
  #relatedEdits({ changes, outputAt, calledAt }: Look, triggers: Change[], kinds: Set<string>): Change[] {
    const endings = new Set([...kinds].map((kind) => kind.slice(kind.indexOf(sep) + 1)));
    const outputs = [...this.#roles].filter(([, role]) => role === "output");
    const taken = new Set([...kinds, ...outputs.map(([path]) => kindOf({ path }))]);
    const names = new Set(triggers.map(({ path }) => basename(path)));
    return changes
      .filter((change) => change.at < calledAt && !closesRun(change, outputAt))
      .filter(({ path }) => endings.has(extname(path)) && !taken.has(kindOf({ path })) && !names.has(basename(path)));
  }

  /**
   * A source may have been doubted by chance. No watcher writes while it rests. And if no other file has set the run off,
   * this one did, and was saved again.
   */
  #editsAfterAll({ changes, runs: { beganAt = 0 }, outputAt, calledAt }: Look, kinds: Set<string>): Change[] {
    const known = changes.filter((change) => kinds.has(kindOf(change)) && !closesRun(change, outputAt));
    const isUnexplained = beganAt > this.since && known.every(({ at }) => at > beganAt);
    return known.filter(({ at }) => at > outputAt + AFTER_RUN_MS || (isUnexplained && at < calledAt));
  }

  #triggers({ changes, runs }: Look): Change[] {
    const before = changes.filter((change) => precedesRun(change, runs));
    const isKnown = (change: Change) => this.#sourceKinds.has(kindOf(change));
    // A watcher may write its output before its first word.
    const likely = before.filter((change) => this.#roles.get(change.path) !== "output");
    // Beside a known source, another file may only have happened to change.
    return [likely.filter(isKnown), likely, before.filter(isKnown)].find((some) => some.length > 0) ?? [];
  }
}

function closesRun({ madeAt = Number.NaN }: Change, outputAt: number): boolean {
  return Math.abs(madeAt - outputAt) < CLOSING_MS;
}

function precedesRun({ at }: Change, { rests }: Look["runs"]): boolean {
  return rests.some(({ from, to }) => at >= Math.max(from + AFTER_RUN_MS, to - LATE_RUN_MS) && at <= to);
}

/** Sources and what is made of them differ in their top folder or their ending. */
function kindOf({ path }: Pick<Change, "path">): string {
  return path.slice(0, path.indexOf(sep) + 1) + extname(path);
}
