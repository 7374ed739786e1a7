// What one reader has seen of each session.

import type { Run, Screen, State } from "../protocol/results.ts";
import { linesOf, withoutLines } from "../protocol/runs.ts";
import type { Tail } from "../terminal/log/transcript.ts";
import type { Output } from "../terminal/output.ts";
import { ECHO_REACH, type Echo, type EchoLines, findEcho } from "./echo.ts";

/** A point in a log: every line before `line` is behind it, and so are those from there on that still read as `seen`. */
export interface Bookmark {
  readonly line: number;
  readonly seen: readonly string[];
  /** The first line that was not finished then. If lines are dropped, those from here on were never seen whole. */
  readonly unfinished?: number;
}

/** Never changed, only replaced, so that a reply which was not delivered can be taken back. */
export interface Place extends Bookmark {
  /** In the raw bytes. */
  readonly offset: number;
  /** The screen as last shown, while a program paints it. */
  readonly screen?: Screen;
  readonly prompt?: string;
  readonly state?: State;
  /** Input whose echo may still come. */
  readonly echoes: readonly Echo[];
  /** Counters of the session, as they stood at the last reply. */
  readonly command: number;
  readonly personInputs: number;
  readonly climbs: number;
  readonly ports: readonly number[];
}

const BEGINNING: Place = {
  line: 1,
  seen: [],
  offset: 0,
  echoes: [],
  command: 0,
  personInputs: 0,
  climbs: 0,
  ports: [],
};

export class Reader {
  readonly #places = new WeakMap<object, Place>();

  placeIn(session: object): Place {
    return this.#places.get(session) ?? BEGINNING;
  }

  move(session: object, change: Partial<Place>): void {
    this.#places.set(session, { ...this.placeIn(session), ...change });
  }

  /** Goes back to an earlier place. If that repeats later replies, so be it: nothing is lost. */
  restore(session: object, place: Place): void {
    this.#places.set(session, { ...place, screen: undefined });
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
  return { runs: withoutLines(output.transcript.runs(line, undefined, tail), same), redrawn };
}

export function echoLines(output: Output, echo: Echo, tail: Tail): EchoLines {
  const runs = output.transcript.runs(echo.line, echo.line + echo.typed.length + ECHO_REACH, tail);
  return findEcho(echo, linesOf(runs), output.prompts);
}
