// Tells from the times of a watcher's files whether its last run may lack an edit. Watchers start late, and some drop a
// change that comes during a run. Times are on the session's clock.

import { basename, extname, sep } from "node:path";
import type { Rest, Runs } from "../wait/runs.ts";
import { CALM, FILE_CLOCK_MS, LATE_RUN_MS } from "../wait/timings.ts";
import { type LateEdit, SilentRuns } from "./silent-runs.ts";

export interface Change {
  path: string;
  at: number;
  madeAt?: number;
  readAt?: number;
  deleted?: boolean;
}

type File = Pick<Change, "path">;

/** What there is to go by when a wait is about to end. */
export interface Look {
  changes: Change[];
  deletions?: Change[];
  /** Of all the files. */
  paths?: string[];
  runs: Pick<Runs, "rests" | "beganAt" | "endedAt">;
  /** The last output, and the start of the wait. */
  outputAt: number;
  calledAt: number;
  /** The last input, or the session's start. */
  inputAt: number;
  /** The output ends in a closing line. */
  isClosed: boolean;
}

export interface MissedEdit extends LateEdit {
  /** The run was under way, so it may have read the file before the change or after it. */
  during: boolean;
  /** Requests have been answered since, and no such file has ever set a run off: it may be a template, which needs none. */
  served?: boolean;
}

/** A watcher that gives its output a new name each time must not fill the memory. */
const MOST_PATHS = 1000;

/** A file that is made this close to a run's last words, and is no known source, is that run's result. */
const CLOSING_MS = 100;

/** Files that are saved this close together are one edit. */
const ONE_EDIT_MS = 100;

/** What is written this soon after a run's last words is still that run's. */
const AFTER_RUN_MS = CALM.watcher - FILE_CLOCK_MS;

/** A save that a run has not read is put this long after the run's start. The run may be one piece of output, and so take no time. */
const JUST_AFTER_MS = 1;

/** Notes are written between runs all the time, and few watchers read them. */
const PROSE = /\.(md|rst|adoc|txt)$/;

type Role =
  /** It has set a run off alone. That holds for good, as a needless note does less harm than a missing one. */
  | "proven"
  /** It has set a run off, or was written together with the file that did. */
  | "source"
  /** So it has, but was then written during a wait for a run that another file had set off. */
  | "suspect"
  /** It was written during a wait. */
  | "output"
  /** It changed during a rest, and no run followed. */
  | "inert"
  /** Once is enough for a file that is like no source. */
  | "reported";

const EDITED: ReadonlySet<Role> = new Set(["proven", "source", "suspect"]);

/** A watcher writes files too. What is an edit is learned from the changes that have set runs off. */
export class Edits {
  /** Changes up to here have been accounted for. */
  since = 0;
  /** The files that there were then. */
  paths: string[] = [];
  #sourceKinds = new Set<string>();
  #roles = new Map<string, Role>();
  /** Sources that were read by the run which they last set off, on a file system that shows it. */
  #readByRuns = new Set<string>();
  #silentRuns = new SilentRuns();
  /** An edit of a source stays missed until a run begins, however often it is told. */
  #stillMissed: Change | undefined;

  copy(): Edits {
    const copy = new Edits();
    copy.since = this.since;
    copy.paths = this.paths;
    copy.#sourceKinds = new Set(this.#sourceKinds);
    copy.#roles = new Map(this.#roles);
    copy.#readByRuns = new Set(this.#readByRuns);
    copy.#silentRuns = this.#silentRuns.copy();
    copy.#stillMissed = this.#stillMissed;
    return copy;
  }

  /** The latest edit that came after the last run began, or that it has not read. */
  missed(look: Look): MissedEdit | undefined {
    const { runs, outputAt } = look;
    const endedAt = runs.endedAt ?? outputAt;
    const triggers = this.#triggers(look);
    const kinds = new Set([...this.#sourceKinds, ...triggers.map(kindOf)]);
    const latest = (changes: Change[]) =>
      changes.filter((change) => change.at > (runs.beganAt ?? endedAt)).sort((a, b) => b.at - a.at)[0];
    const plain = this.#edits(look, kinds);
    const edits = [...plain, ...this.#relatedEdits(look, triggers, kinds), ...this.#unread(look, plain)];
    const last =
      latest([...edits, ...(this.#stillMissed ? [this.#stillMissed] : [])]) ??
      latest([...this.#editsAfterAll(look, kinds), ...this.#deletions(look, kinds)]);
    if (!last) return undefined;
    const during = last.at <= endedAt + JUST_AFTER_MS;
    const served = !during && last.at <= outputAt && !kinds.has(kindOf(last));
    return { ...last, during, ...(served && { served }) };
  }

  /** It ends as a file that has set a run off does, or none has yet. */
  mayBeSource(file: File): boolean {
    return this.#sourceKinds.size === 0 || endsLike(file, this.#sourceKinds);
  }

  /** The same, but prose takes one that has. */
  isLikelySource(file: File, kinds = this.#sourceKinds): boolean {
    return kinds.size === 0 ? !PROSE.test(file.path) : endsLike(file, kinds);
  }

  /** The wait has ended on this look, which was taken `at`. */
  learn(look: Look, at: number): void {
    const missed = this.missed(look);
    const triggers = this.#triggers(look);
    for (const trigger of triggers) this.#sourceKinds.add(kindOf(trigger));
    this.#silentRuns.learn(this.#edits(look, this.#sourceKinds), look);
    // A deleted file may have been of no use, and saving it again is no way to find out.
    if (missed && !missed.deleted && this.#sourceKinds.has(kindOf(missed)) && !this.#isOwn(missed))
      this.#stillMissed = missed;
    for (const paths of [this.#roles, this.#readByRuns]) if (paths.size > MOST_PATHS) paths.clear();
    for (const change of triggers) {
      if (isReadBy(change, look.outputAt + FILE_CLOCK_MS)) this.#readByRuns.add(change.path);
      else this.#readByRuns.delete(change.path);
    }
    for (const change of look.changes) {
      const role = this.#roleAfter(change, { look, missed, triggers });
      if (role) this.#roles.set(change.path, role);
    }
    this.since = at - FILE_CLOCK_MS;
    this.paths = look.paths ?? [];
  }

  /** The other roles can come by chance, and so can change. */
  #roleAfter(change: Change, seen: { look: Look; missed?: MissedEdit; triggers: Change[] }): Role | undefined {
    const { look, missed, triggers } = seen;
    const role = this.#roles.get(change.path);
    const isMissed = change.path === missed?.path;
    if (role === "proven") return role;
    if (triggers.includes(change)) return triggers.length === 1 ? "proven" : "source";
    const isUnwatched = isMissed && !missed.during && endsLike(change, this.#sourceKinds);
    if (role === "inert" || (isUnwatched && (role === "output" || !this.#sourceKinds.has(kindOf(change)))))
      return "inert";
    if (change.at < look.calledAt) return role ?? (isMissed ? "reported" : undefined);
    if (role === "source") return triggers.length > 0 ? "suspect" : role;
    return "output";
  }

  /** Changes to files that nothing has shown to be the watcher's own. */
  #edits({ changes, outputAt, calledAt }: Look, kinds: Set<string>): Change[] {
    const trusted = changes.filter((change) => {
      const role = this.#roles.get(change.path);
      return role ? EDITED.has(role) : change.at < calledAt && !closesRun(change, outputAt);
    });
    // A lone change of a new kind during a run is more likely some program's output, once sources are known.
    const inRest = trusted.filter(({ at, path }) => at > outputAt + AFTER_RUN_MS && !PROSE.test(path));
    const isLone = (change: Change) =>
      trusted.length === 1 ? kinds.size === 0 || change.at > outputAt : inRest.length === 1 && inRest[0] === change;
    return trusted.filter((change) => kinds.has(kindOf(change)) || isLone(change));
  }

  /** A test is edited after its source, in another folder. What is built from that source has its name, or lies with other output. */
  #relatedEdits({ changes, outputAt, calledAt }: Look, triggers: Change[], kinds: Set<string>): Change[] {
    const outputs = [...this.#roles.keys()].map((path) => ({ path })).filter((file) => this.#isOwn(file));
    const taken = new Set([...kinds, ...outputs.map(kindOf)]);
    const names = new Set(triggers.map(({ path }) => basename(path)));
    return changes
      .filter((change) => change.at < calledAt && !closesRun(change, outputAt) && endsLike(change, kinds))
      .filter((change) => !taken.has(kindOf(change)) && !names.has(basename(change.path)));
  }

  /**
   * A source may have been doubted by chance. No watcher writes while it rests. And if no other file has set the run off,
   * this one did, and was saved again.
   */
  #editsAfterAll({ changes, runs: { beganAt = 0 }, outputAt, calledAt }: Look, kinds: Set<string>): Change[] {
    const isUnexplained = beganAt > this.since && changes.every(({ at }) => at > beganAt);
    const isOnly = (change: Change) =>
      kinds.size === 0 && isUnexplained && changes.length === 1 && !this.#isOwn(change);
    return changes
      .filter((change) => change.at < calledAt && !closesRun(change, outputAt))
      .filter((change) => endsLike(change, kinds) || isOnly(change))
      .filter(({ path, at }) => this.#roles.get(path) !== "inert" && (isUnexplained || at > outputAt + AFTER_RUN_MS));
  }

  /** A run deletes files too, and the time is only their folder's, so none counts but those of a rest. */
  #deletions({ deletions = [], outputAt }: Look, kinds: Set<string>): Change[] {
    return deletions.filter(
      (file) => file.at > outputAt + AFTER_RUN_MS && !this.#isOwn(file) && this.isLikelySource(file, kinds),
    );
  }

  /**
   * A save empties a file and then fills it, and a quick watcher may read in between. Its first words can reach us after
   * the save, which in truth came within the run. So can those of a run that works in silence.
   */
  #unread(look: Look, edits: Change[]): LateEdit[] {
    const { beganAt } = look.runs;
    if (beganAt === undefined) return [];
    const halfRead = look.changes.filter(
      (change) => change.at <= beganAt && this.#readByRuns.has(change.path) && isReadWithinSave(change),
    );
    return [...this.#silentRuns.lacks(edits, look), ...halfRead].map((change) => ({
      ...change,
      at: beganAt + JUST_AFTER_MS,
    }));
  }

  /** The first changes before each run. A watcher may write its output before its first word, but not before the edit. */
  #triggers({ changes, runs, outputAt }: Look): Change[] {
    return runs.rests.flatMap((rest, n) => {
      const before = changes.filter((change) => endsRest(change, rest)).sort((a, b) => a.at - b.at);
      const likely = before.filter((change) => !this.#isOwn(change));
      // Beside a known source, another file may only have happened to change.
      const known = likely.filter((change) => this.#sourceKinds.has(kindOf(change)));
      const alike = before.filter((change) => endsLike(change, this.#sourceKinds));
      const best = [known, likely, alike].find((some) => some.length > 0) ?? [];
      // A run can be over within a tick of the files' clock, and then their times tell nothing apart.
      const isInstant = (runs.rests[n + 1]?.from ?? outputAt) - rest.to < CLOSING_MS;
      const first = best.filter(({ at }) => at - (best[0] as Change).at < ONE_EDIT_MS);
      return isInstant && first.length > 1 ? first.filter(({ at }) => at < rest.to - FILE_CLOCK_MS) : first;
    });
  }

  #isOwn({ path }: File): boolean {
    const role = this.#roles.get(path);
    return role === "output" || role === "inert";
  }
}

function closesRun({ madeAt = Number.NaN }: Change, outputAt: number): boolean {
  return Math.abs(madeAt - outputAt) < CLOSING_MS;
}

/** It was last read just before its last write. A file that is new has the time at which it was made for that. */
function isReadWithinSave({ at, readAt = Number.NaN, madeAt }: Change): boolean {
  return readAt <= at && at - readAt < ONE_EDIT_MS && readAt !== madeAt;
}

function isReadBy({ at, readAt = Number.NaN }: Change, time: number): boolean {
  return readAt > at && readAt <= time;
}

function endsRest({ at }: Change, { from, to }: Rest): boolean {
  return at >= Math.max(from + AFTER_RUN_MS, to - LATE_RUN_MS) && at <= to;
}

/** Sources and what is made of them differ in their top folder or their ending. */
function kindOf(file: File): string {
  return file.path.slice(0, file.path.indexOf(sep) + 1) + endingOf(file);
}

function endsLike(file: File, kinds: Set<string>): boolean {
  return [...kinds].some((kind) => kind.slice(kind.indexOf(sep) + 1) === endingOf(file));
}

/** TypeScript's declarations end as its sources do. */
function endingOf({ path }: File): string {
  return /\.d\.[cm]?ts$/.exec(path)?.[0] ?? extname(path);
}
