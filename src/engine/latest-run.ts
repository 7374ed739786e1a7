// Keeps a wait from ending on a watcher's run that is older than an edit, and says so where no later run comes.

import { changedFiles } from "../os/changed-files.ts";
import { quote } from "../protocol/errors.ts";
import type { Edits, Look, MissedEdit } from "../read/edits.ts";
import type { Until } from "../read/until.ts";
import { isFine } from "../reply/digest/classify.ts";
import type { Session } from "../session/session.ts";
import type { Outcome } from "../session/wait.ts";
import { type Goal, stateOf } from "../wait/goals.ts";
import { isCalmForServer, isWaiting, type Observation } from "../wait/observation.ts";
import { rowsOf } from "../wait/picture.ts";
import type { Restart } from "../wait/restarts.ts";
import { type LogEnd, lineAfter } from "../wait/runs.ts";
import { CALM, EDIT_MS, LATE_RUN_MS, TIMER } from "../wait/timings.ts";
import { trailsOff } from "../wait/wording.ts";
import { LaterRound, touchesIn } from "./later-round.ts";

const PATH_CHARS = 80;

/** When `until` matched, and the time of an edit that its run lacked. */
interface Match {
  at: number;
  lacksEditAt: number | undefined;
}

/** For one wait. `isRead`: it typed nothing, so what it waits for may be the effect of an edit. */
export class LatestRun {
  readonly #session: Session;
  readonly #edits: Edits;
  readonly #isRead: boolean;
  readonly #calledAt: number;
  /** The first line that `until` looks at. */
  readonly #firstLine: number;
  #start: LogEnd | undefined;
  /** The last restart that has been compared with the files' times, the last that they bore out, and the last that sets a run apart. */
  #restarts: { compared: Restart; real: Restart | undefined; apart: Restart | undefined } | undefined;
  /** Set if it looks at the log's latest run, and not at the screen. */
  #until: Until | undefined;
  readonly #laterRound: LaterRound;
  #match: Match | undefined;
  /** The longest timer of the present silence that may be a run's. One that is set again for what is left of it only looks shorter. */
  #timerMs = 0;
  #last: { look: Look; at: number } | undefined;

  constructor(session: Session, edits: Edits, isRead: boolean, firstLine: number) {
    this.#firstLine = firstLine;
    this.#session = session;
    this.#edits = edits;
    this.#isRead = isRead;
    this.#calledAt = session.events.now();
    this.#laterRound = new LaterRound(session, this.#calledAt);
  }

  /** Whether `until` matches in the latest run. What that run lacks is found out at once, as the next may begin at any time. */
  async matches(until: Until): Promise<boolean> {
    this.#until = until;
    const found = await until.matchesAfter(await this.#latestStart());
    if (found && this.#isRead) await this.#noteMatch(this.#session.events.now());
    return found;
  }

  /** The end of the log before the latest run. Any log repeats its first words, so it takes a closing line or an edit to set a run apart. */
  async #latestStart(): Promise<LogEnd | undefined> {
    await this.#compareRestarts();
    const restart = this.#restarts?.apart?.before;
    const { before, closed } = this.#session.terminal.state.runs;
    const start = restart && (!closed || lineAfter(restart) > lineAfter(closed)) ? restart : closed;
    // What matched before a new start is void, and so is what it lacked.
    if (start !== this.#start) this.#match = undefined;
    this.#start = start;
    return this.#followsEdit ? before : start;
  }

  /** `goal`, but not while a run may be about to begin. */
  holds(goal: Goal): Goal {
    const { state } = this.#session.terminal;
    return async (now, last) => {
      this.#noteTimer(now);
      const reached = await goal(now, last);
      if (!reached || last || !this.#isRead) return reached;
      const rests = this.#rests(now, reached.ports !== undefined);
      const watches = this.#mayWatch(now);
      // A watcher may also have a prompt of its own between runs.
      if (watches && (rests || isWaiting(now)) && now.at - this.#calledAt < EDIT_MS) return undefined;
      if (!rests) return reached.state === "matched" && (await this.#isOvertaken(now)) ? undefined : reached;
      const look = await this.#look();
      const missed = this.#edits.missed(look);
      // Without a sign that it is a watcher, its output says nothing of when a run began.
      const due = missed && (watches || !missed.during) && now.at < nextRunBy(missed, look, this.#timerMs);
      return due || state.outputAt > now.at ? undefined : reached;
    };
  }

  /** For a wait that follows a command: the program has had the time to stir, and neither a file nor a timer suggests that it will. */
  readonly isUnmoved: Goal = async (now) => {
    const { at, calmMs, verdict, sample } = now;
    if (Math.min(at - this.#calledAt, calmMs) < LATE_RUN_MS || this.#timerMs > 0) return undefined;
    if (!this.#mayWatch(now)) return (await this.#isIdleServer(now)) ? { state: stateOf(now) } : undefined;
    const isIdle = verdict === "watching" && sample.job && !this.#edits.missed(await this.#look());
    return isIdle ? { state: "quiet" } : undefined;
  };

  #noteTimer({ sample, calmMs }: Observation): void {
    const timerMs = sample.job?.longestTimerMs ?? 0;
    if (calmMs < CALM.watcher) this.#timerMs = 0;
    if (timerMs > TIMER.filePoll && timerMs < TIMER.housekeeping) this.#timerMs = Math.max(this.#timerMs, timerMs);
  }

  /** For the status line, once the wait has ended. */
  async notes(outcome: Outcome): Promise<string[]> {
    const { now, state, ports } = outcome;
    const edits = this.#edits;
    const watches = this.#mayWatch(now);
    const hasRested = state === "matched" || this.#rests(now, ports !== undefined);
    const isOver = hasRested || ((await this.#servesSilently(outcome)) && this.#rests(now, true));
    if (isOver && watches && now.verdict !== "ready") await this.#look();
    const unfinished = this.#mayBeInRun(outcome) ? ["run may not be over"] : [];
    if (!this.#last) return unfinished;
    const missed = isOver && watches ? edits.missed(this.#last.look) : undefined;
    edits.learn(this.#last.look, this.#last.at);
    // A server that logs no requests may have served a changed page, which needs no run.
    if (!missed || missed.served || !(hasRested || edits.mayBeSource(missed))) return unfinished;
    return [noteOf(missed)];
  }

  /** For a read that did not wait. It learns nothing, as a run may be about to begin. */
  async glanceNotes({ now }: Outcome): Promise<string[]> {
    const missed = now.verdict === "watching" ? this.#edits.missed(await this.#look()) : undefined;
    return missed && !missed.served && this.#edits.isLikelySource(missed) ? [noteOf(missed)] : [];
  }

  /** The session has not learned what only an onlooker has seen. */
  #mayWatch({ verdict }: Observation): boolean {
    return this.#session.terminal.state.mayWatch || verdict === "watching";
  }

  /** A round that followed an edit goes on. Or a watcher that ends its runs with a closing line has not, and has a timer pending or may have one, as for a slow test in its own process. */
  #mayBeInRun({ now: { verdict, rule, sample }, ports }: Outcome): boolean {
    const { closingLine, input, output, outputAt } = this.#session.terminal.state;
    if (this.#laterRound.isUnderWay && verdict === "working") return true;
    const answersInput = outputAt - input.at < CALM.watcher;
    const isSilent = verdict === "quiet" && !sample.job;
    const isTimed = sample.job?.fileWatchers.length === 1 && sample.job.longestTimerMs !== undefined;
    const isIdle = verdict === "watching" && rule === "file watches" && isTimed;
    if (!closingLine.known || ports || answersInput || !(isSilent || isIdle)) return false;
    const rows = rowsOf(output, output.transcript.tail());
    const last = rows.at(-1) ?? "";
    // Some watchers say only once that they watch, so the silence alone tells nothing.
    return closingLine.isDue(rows) && (isIdle || last === "" || trailsOff(last) || isFine(last));
  }

  /** A server that has had nothing to say ends no wait, so it is found idle only at the timeout. */
  async #servesSilently({ now, timedOut }: Outcome): Promise<boolean> {
    return Boolean(timedOut) && this.#isRead && this.#session.terminal.state.mayWatch && this.#isIdleServer(now);
  }

  async #isIdleServer(now: Observation): Promise<boolean> {
    const serves = isCalmForServer(now) && (await this.#session.ports()).length > 0;
    return serves && this.#session.terminal.state.outputAt <= now.at;
  }

  /** The run that matched lacks an edit, and the next is under way or may be about to begin. */
  async #isOvertaken(now: Observation): Promise<boolean> {
    const { at, verdict } = now;
    const { runs } = this.#session.terminal.state;
    if (verdict === "ready") return false;
    // A deletion just after a run is not seen as an edit, so after a restart that is unread, another gets the time to begin.
    const restart = runs.restarts.all.findLast(({ announced }) => announced);
    if (restart && lineAfter(restart.before) >= this.#firstLine && at - this.#calledAt < EDIT_MS) return true;
    // A run can begin while the text is searched or the files are looked at, and then the next look must judge it.
    const isUncompared = this.#until && runs.restarts.all.at(-1) !== this.#restarts?.compared;
    if ((isUncompared || this.#isInLaterRound) && at - this.#calledAt < LATE_RUN_MS) return true;
    if (this.#until && (await this.#laterRound.holds(this.#until, now))) return true;
    const match = await this.#noteMatch(at);
    if (match?.lacksEditAt === undefined) return false;
    // A server's run has no closing line, so its end shows only in its calm.
    return this.#followsEdit ? !(await this.#isIdleServer(now)) : at < match.at + LATE_RUN_MS;
  }

  async #noteMatch(at: number): Promise<Match | undefined> {
    const { terminal } = this.#session;
    if (!terminal.state.mayWatch && !terminal.state.isAtClosingLine) return undefined;
    this.#match ??= { at, lacksEditAt: this.#edits.missed(await this.#look())?.at };
    return this.#match;
  }

  /** A run has begun since an edit that the run which matched lacks. */
  get #followsEdit(): boolean {
    const { beganAt = 0 } = this.#session.terminal.state.runs;
    return beganAt > (this.#match?.lacksEditAt ?? Number.POSITIVE_INFINITY);
  }

  /** A job that writes files in rounds looks the same as such a watcher, so the match stands, and only waits a little for the round's end. */
  get #isInLaterRound(): boolean {
    const { state } = this.#session.terminal;
    const real = this.#restarts?.real;
    if (!real || real === this.#restarts?.apart || real !== state.runs.restarts.all.at(-1)) return false;
    return lineAfter(real.before) > this.#firstLine && !state.isAtClosingLine;
  }

  /** A restart is real if it followed a change to the files. One that was not announced takes a change while a watcher rested. */
  async #compareRestarts(): Promise<void> {
    const { terminal } = this.#session;
    const restarts = [...terminal.state.runs.restarts.all];
    const compared = restarts.at(-1);
    if (!compared || compared === this.#restarts?.compared) return;
    const times = await touchesIn(this.#session);
    const isTouched = (from: number, to: number) => times.some((time) => time > from && time <= to);
    const real = restarts.filter(({ editFrom, at }) => isTouched(editFrom, at));
    // A server's silences are those between requests.
    const reruns = terminal.state.reruns && (await this.#session.ports()).length === 0;
    const apart = real.findLast(({ announced, pausedAt, at }) => announced || (reruns && isTouched(pausedAt, at)));
    this.#restarts = { compared, real: real.at(-1), apart };
  }

  /** It may be a watcher between two runs: the verdict says so, or it is idle under a log that has gone on by itself before. */
  #rests({ verdict }: Observation, listens: boolean): boolean {
    if (verdict === "watching") return true;
    const { output, runs, mayWatch } = this.#session.terminal.state;
    if ((verdict !== "quiet" && !listens) || output.emulator.modes.alternate) return false;
    const hasGoneOn = runs.rests.length > 0 || runs.endedAt !== undefined;
    return (mayWatch || hasGoneOn) && output.transcript.tail().cursor.before === "";
  }

  /** The files are looked at once for each silence, and again when an edit made with the call has had its time. */
  async #look(): Promise<Look> {
    const { cwd, events, terminal } = this.#session;
    const { runs, outputAt, input, isAtClosingLine: isClosed } = terminal.state;
    const at = events.now();
    const isEarly = (time: number) => time - this.#calledAt < EDIT_MS;
    if (this.#last?.look.outputAt === outputAt && isEarly(this.#last.at) === isEarly(at)) return this.#last.look;
    const epoch = events.epoch();
    const { changed, deleted, paths } = await changedFiles(cwd, epoch + this.#edits.since, this.#edits.paths);
    const deletions = deleted.map(({ path, changedAt }) => ({ path, at: changedAt - epoch, deleted: true }));
    const changes = changed.map(({ path, changedAt, madeAt, readAt }) => ({
      path,
      at: changedAt - epoch,
      madeAt: madeAt - epoch,
      readAt: readAt - epoch,
    }));
    this.#last = {
      look: { changes, deletions, paths, runs, outputAt, calledAt: this.#calledAt, inputAt: input.at, isClosed },
      at,
    };
    return this.#last.look;
  }
}

function noteOf({ path, during, deleted }: MissedEdit): string {
  const name = quote(path, PATH_CHARS);
  if (during) return `${name} changed during this run: save it again to be sure`;
  return `no run since ${name} ${deleted ? "was deleted" : "changed"}`;
}

/** A run that says nothing until its end shows only as a timer, or by its read of the file. */
function nextRunBy({ at, nextRunMs }: MissedEdit, { outputAt }: Look, timerMs: number): number {
  return Math.max(at, outputAt) + LATE_RUN_MS + (nextRunMs ?? timerMs);
}
