// What one reader has been told of each session. A position is a value: never changed, only replaced.

import { extended } from "../protocol/objects.ts";
import type { Run, Screen, State } from "../protocol/results.ts";
import { linesOf, withoutLines } from "../protocol/runs.ts";
import type { Tail } from "../terminal/log/transcript.ts";
import type { Output } from "../terminal/output.ts";
import type { Echo } from "./echo.ts";
import type { Question } from "./seen-question.ts";

/** A point in a log: every line before `line` is behind it, and so are those from there on that still read as `seen`. */
export interface Bookmark {
  readonly line: number;
  readonly seen: readonly string[];
  /** The first line that was not finished then. If lines are dropped, those from here on were never seen whole. */
  readonly unfinished?: number;
}

export interface ReadPosition extends Bookmark {
  /** Of two positions of one reader, the later has the higher. 0: it has had nothing of this session. */
  readonly serial: number;
  /** In the raw bytes: what it has been given, and what there was when its last wait ended. */
  readonly offset: number;
  readonly waitedTo: number;
  /** The screen as last shown, while a program paints it. */
  readonly screen?: Screen;
  /** The program has been seen to print a log, though it takes keys and hides its cursor. */
  readonly printsLog?: boolean;
  /** The serial number of the last link or notification. */
  readonly notice?: number;
  readonly prompt?: string;
  /** The serial of the shell's last command when that prompt came. */
  readonly promptAfter?: number;
  readonly knowsOfHiddenLogs?: boolean;
  readonly state?: State;
  /** Input of its own whose echo may still come. */
  readonly echoes: readonly Echo[];
  /** Calls of its own that were still typing at the last reply. If one stops short, the next reply says why. */
  readonly typing?: readonly { readonly done: boolean; readonly stopped?: string; readonly cutOff?: boolean }[];
  /** Where an `until` matched in a call that did not move it: text up to here ends no later wait. */
  readonly matched?: Bookmark;
  /** The cursor's line when it last read the log's last lines. */
  readonly looked?: number;
  /** The last search of a read that waited, and the last line that it covered. */
  readonly searched?: { grep: string; line: number };
  /** Counters of the session, as they stood at the last reply. */
  readonly command: number;
  readonly personInputs: number;
  readonly inputAt: number;
  readonly climbs: number;
  readonly ports: readonly number[];
  /** The serial of the shell command that it was last told wants input, until it is told of that one's end. */
  readonly talksTo?: number;
  /** At the last reply there was evidence that input was wanted, whatever ended the wait. */
  readonly ready?: boolean;
  /** A program's prompt that was at the cursor then. */
  readonly question?: Question;
  /** It was last told that a password is wanted. */
  readonly hiddenInput?: boolean;
  /** Why its last call was not to type. That holds too for a call which was written before that one's reply was seen. */
  readonly obstacle?: string;
  /** It knows that the present shell tells no status. */
  readonly noStatus?: boolean;
  /** What replies about other sessions have said of this one: its end, failures up to a command, a prompt at an offset, the crash of a run that began at a time. */
  readonly mentioned: {
    ended?: boolean;
    /** That was only shown in a list, which is a look and so spoils no later wait. */
    listed?: boolean;
    command?: number;
    offset?: number;
    crashedRun?: number;
    /** Where the output and the reader stood then. Until it reads on, it takes the port for closed. */
    closed?: { offset: number; waitedTo: number };
  };
}

export const BEGINNING: ReadPosition = {
  serial: 0,
  line: 1,
  seen: [],
  offset: 0,
  waitedTo: 0,
  echoes: [],
  command: 0,
  personInputs: 0,
  inputAt: 0,
  climbs: 0,
  ports: [],
  mentioned: {},
};

export interface WaitUnderWay {
  began: ReadPosition;
  /** Returns whether another of the reader's calls still waits on the session. */
  end(): boolean;
}

export class Reader {
  /** Its connection has closed. */
  hasLeft = false;
  readonly #positions = new WeakMap<object, ReadPosition>();
  readonly #reading: object[] = [];
  readonly #waits = new Set<{ session: object }>();
  readonly #afterReading = new Set<() => void>();
  #moves = 0;

  /** Runs a call that will tell this reader about `session`. */
  async whileReading<T>(session: object, call: () => Promise<T>): Promise<T> {
    this.#reading.push(session);
    try {
      return await call();
    } finally {
      this.#reading.splice(this.#reading.indexOf(session), 1);
      for (const listener of this.#afterReading) listener();
    }
  }

  /** Calls `listener` whenever such a call ends. Returns how to stop that. */
  afterReading(listener: () => void): () => void {
    this.#afterReading.add(listener);
    return () => this.#afterReading.delete(listener);
  }

  isReading(session: object): boolean {
    return this.#reading.includes(session);
  }

  /** A call has typed what it had to, and what comes from now on is its news too. */
  beginWait(session: object): WaitUnderWay {
    const entry = { session };
    this.#waits.add(entry);
    const end = () => {
      this.#waits.delete(entry);
      return [...this.#waits].some((other) => other.session === session);
    };
    return { began: this.positionIn(session), end };
  }

  positionIn(session: object): ReadPosition {
    return this.#positions.get(session) ?? BEGINNING;
  }

  /** A change that tells the reader nothing, and so is never taken back. */
  amend(session: object, change: Partial<ReadPosition>): void {
    this.#positions.set(session, extended(this.positionIn(session), change));
  }

  /**
   * Returns the way back, for a reply that was not delivered. That never goes forward, so replies can be taken back in
   * any order. If it repeats later ones, so be it: nothing is lost.
   */
  move(session: object, change: Partial<ReadPosition>): () => void {
    const before = this.positionIn(session);
    const serial = ++this.#moves;
    this.#positions.set(session, Object.assign(extended(before, change), { serial }));
    return () => {
      const now = this.positionIn(session);
      if (before.serial >= now.serial) return;
      // What it has typed since stays typed, and it still believes what a later reply said about who is reading.
      const later = now.serial === serial ? undefined : now;
      this.#positions.set(session, {
        ...before,
        screen: undefined,
        echoes: [...new Set([...before.echoes, ...now.echoes])],
        typing: [...new Set([...(before.typing ?? []), ...(now.typing ?? [])])],
        talksTo: later?.talksTo ?? before.talksTo,
        hiddenInput: later?.hiddenInput ?? before.hiddenInput,
      });
    };
  }
}

export function bookmarkAt({ first, texts, cursor }: Tail): Bookmark {
  return { line: first, seen: texts, unfinished: cursor.line };
}

/** The lines after `bookmark`, and the numbers of those before it that have been redrawn since. */
export function linesAfter(output: Output, { line, seen }: Bookmark, tail: Tail): { runs: Run[]; redrawn: number[] } {
  const same = new Set<number>();
  const redrawn: number[] = [];
  for (const now of linesOf(output.transcript.runs(line, line + seen.length - 1, tail))) {
    if (now.text === seen[now.line - line]) same.add(now.line);
    else redrawn.push(now.line);
  }
  // As a rule nothing was redrawn, and what is new simply follows.
  let from = line;
  while (same.delete(from)) from++;
  return { runs: withoutLines(output.transcript.runs(from, undefined, tail), same), redrawn };
}
