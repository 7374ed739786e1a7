// Watches for a pattern in what a program writes from some point on, looking at each line about once.

import { setImmediate as nextTurn } from "node:timers/promises";
import type { Pattern } from "../protocol/pattern.ts";
import type { AwaitedLine, Run, Screen } from "../protocol/results.ts";
import { linesOf, runOf, sliceRuns, withoutLines } from "../protocol/runs.ts";
import type { Tail } from "../terminal/log/transcript.ts";
import type { Output } from "../terminal/output.ts";
import { lineAfter } from "../wait/runs.ts";
import type { WaitState } from "../wait/state.ts";
import { type Echo, echoLines } from "./echo.ts";
import { knownRows } from "./passed-rows.ts";
import { type Bookmark, linesAfter } from "./position.ts";

export interface Since {
  bookmark: Bookmark;
  /** A painted screen whose rows are old news. */
  screen?: Screen;
  echoes: readonly Echo[];
  /** Text on the screen counts, however old. */
  anyRow?: boolean;
  /** What stood on the input's line before it does not count. */
  afterInput?: boolean;
}

/** A pattern can span this much of the text that was searched before. */
const OVERLAP_CHARS = 4096;
const OVERLAP_LINES = 50;
/** The other sessions get a turn this often. */
const TURN_MS = 5;

export class Until {
  readonly #state: WaitState;
  readonly #output: Output;
  readonly #pattern: Pattern;
  readonly #since: Since;
  #bookmark: Bookmark;
  /** The line at which the text that counts begins. */
  #from: number;
  #oldRows: string[];
  #checked = -1;
  #dropMatched = false;
  #failure: unknown;
  found = false;
  /** It had matched, but in text that a later run has replaced. */
  outdated = false;
  /** Some lines were dropped from the log before it could look at them. */
  skipped = false;

  constructor(state: WaitState, pattern: Pattern, since: Since) {
    this.#state = state;
    this.#output = state.output;
    this.#pattern = pattern;
    this.#since = since;
    this.#bookmark = since.bookmark;
    this.#from = lineAfter(since.bookmark);
    this.#oldRows = since.screen?.alternate && !since.anyRow ? since.screen.rows.map(({ text }) => text) : [];
  }

  /** Also searches the lines that a full log drops between two looks, until the function that it returns is called. */
  watchDrops(): () => void {
    return this.#output.transcript.onDrop((rough, tidy) => {
      const from = lineAfter(this.#bookmark);
      if (this.#dropMatched || this.#failure || tidy.first + tidy.count <= from) return;
      try {
        if (this.#pattern.ignoresLineEnds && !this.#pattern.test(rough)) return;
        this.#dropMatched = this.#inLost(sliceRuns([tidy], from));
      } catch (error) {
        this.#failure = error;
      }
    });
  }

  /** `ended`: the program's end can bring held-back text to light without a new byte. */
  async matches(ended: boolean): Promise<boolean> {
    if (this.#failure) throw this.#failure;
    this.found ||= this.#dropMatched || (await this.#search(ended));
    return this.found;
  }

  /** As `matches`, but only what follows `before` counts, where a watcher's latest run began. */
  async matchesAfter(before: Bookmark | undefined): Promise<boolean> {
    const found = await this.matches(false);
    if (!before || lineAfter(before) <= this.#from) return found;
    this.#from = lineAfter(before);
    if (!found) return false;
    this.outdated = true;
    this.found = this.#dropMatched = false;
    this.#bookmark = before;
    this.#checked = -1;
    return this.matches(false);
  }

  /** The last line that matches by itself. */
  get lastMatchLine(): number | undefined {
    return lastMatchLine(this.#output.transcript.runs(this.#since.bookmark.line), this.#pattern);
  }

  /** The same, for a reply that may lack it. The echo of the input does not count. */
  get awaitedLine(): AwaitedLine | undefined {
    const { transcript } = this.#output;
    const { echoes, bookmark } = this.#since;
    const echoed = new Set([...this.#echoLines(transcript.tail()), ...echoes.flatMap(typedAt)]);
    const line = lastMatchLine(withoutLines(transcript.runs(bookmark.line), echoed), this.#pattern);
    if (line === undefined || line < this.#from - 1) return undefined;
    const text = transcript.runs(line, line)[0]?.text.slice(0, -1) ?? "";
    return { line, text, index: this.#pattern.firstIn([text])[0]?.index, until: this.#pattern.source };
  }

  async #search(ended: boolean): Promise<boolean> {
    const output = this.#output;
    if (output.fed === this.#checked && output.fed === output.end && !ended) return false;
    this.#checked = output.fed;
    const tail = output.transcript.tail();
    if (output.emulator.modes.alternate && this.#onScreen()) return true;
    if (this.#since.anyRow && output.emulator.modes.alternate) return false;

    if (this.#inDropped()) return true;
    this.#skipFlood();
    const texts = this.#newTexts(tail);
    const { line, seen } = this.#bookmark;
    if (tail.first - OVERLAP_LINES > line + seen.length)
      this.#bookmark = { line: tail.first - OVERLAP_LINES, seen: [] };
    let text = "";
    for (let n = 0, turn = performance.now(); n < texts.length; n++) {
      text =
        (text.length > OVERLAP_CHARS ? text.slice(text.indexOf("\n", text.length - OVERLAP_CHARS) + 1) : text) +
        texts[n];
      if (n < texts.length - 1 && text.length < OVERLAP_CHARS) continue;
      if (n === texts.length - 1 ? this.#endMatches(text, tail) : this.#pattern.test(text.slice(0, -1))) return true;
      if (performance.now() - turn < TURN_MS) continue;
      await nextTurn();
      turn = performance.now();
    }
    return false;
  }

  #inDropped(): boolean {
    const { transcript } = this.#output;
    const from = lineAfter(this.#bookmark);
    if (from >= transcript.first) return false;
    this.skipped = true;
    return this.#inLost(transcript.excerpts(from));
  }

  /** Of lines that the log no longer has, an echo is known only by its place. */
  #inLost(runs: Run[]): boolean {
    const echoes = this.#since.echoes.flatMap((echo) => [echo, ...(echo.later ?? [])]);
    return withoutLines(runs, new Set(echoes.flatMap(typedAt))).some(({ text }) =>
      this.#pattern.test(text.slice(0, -1)),
    );
  }

  /** A prompt is matched with and without its trailing space, and a finished line with and without its newline. */
  #endMatches(text: string, { cursor }: Tail): boolean {
    const bare = text.slice(0, -1);
    const trimmed = cursor.before.trimEnd();
    const longer =
      cursor.before === "" ? text : bare.endsWith(trimmed) ? bare + cursor.before.slice(trimmed.length) : bare;
    return this.#pattern.test(bare) || (longer !== bare && this.#pattern.test(longer));
  }

  /** Tidying a flood's lines costs more than searching them, so blocks that cannot match are passed over as they are. */
  #skipFlood(): void {
    if (!this.#pattern.ignoresLineEnds) return;
    const deadline = performance.now() + TURN_MS;
    const { line, seen } = this.#bookmark;
    for (const { first, count, text } of this.#output.transcript.roughRuns(line)) {
      if (performance.now() > deadline || this.#pattern.test(text)) return;
      if (first + count >= line + seen.length) this.#bookmark = { line: first + count, seen: [] };
    }
  }

  #echoLines(tail: Tail): number[] {
    const found = this.#since.echoes.map((echo) => echoLines(this.#state, echo, tail));
    return found.flatMap(({ whole, doubtful }) => [...whole, ...doubtful]);
  }

  #newTexts(tail: Tail): string[] {
    const { echoes, afterInput, bookmark, screen } = this.#since;
    const { transcript } = this.#output;
    const known = knownRows(transcript, transcript.runs(bookmark.line, undefined, tail), screen, echoes);
    const hidden = new Set([...known, ...this.#echoLines(tail)]);
    const { runs: changed, redrawn } = linesAfter(this.#output, this.#bookmark, tail);
    const runs = withoutLines(afterInput ? changed : this.#withoutOldMatches(changed, redrawn), hidden);
    const echo = afterInput ? echoes.at(-1) : undefined;
    return runs.map((run) => (run.first === echo?.line ? withoutInput(run, echo) : run.text));
  }

  /** A line that has grown does not match again by its old start. One that has said something else meanwhile is new. */
  #withoutOldMatches(runs: Run[], redrawn: number[]): Run[] {
    const last = redrawn.at(-1);
    if (last === undefined) return runs;
    const { line: first, seen } = this.#bookmark;
    const still = [...seen];
    const rewritten = [...linesOf(sliceRuns(runs, first, last))].map(({ line, text }) => {
      const old = seen[line - first] ?? "";
      // A line that is only wiped, or half written, may be about to be drawn as it was.
      if (!old.startsWith(text) && !text.startsWith(old)) still[line - first] = "";
      // The log has no trailing spaces.
      const matchedBefore =
        old !== "" && [old, `${old} `].some((start) => text.startsWith(start) && this.#pattern.test(start));
      return runOf(line, [matchedBefore ? text.slice(old.length) : text]);
    });
    this.#bookmark = { line: first, seen: still };
    return [...rewritten, ...sliceRuns(runs, last + 1)];
  }

  #onScreen(): boolean {
    const old = [...this.#oldRows];
    const kept: string[] = [];
    const rows = this.#output.camera.take(true).rows.flatMap(({ text, wrapped }) => {
      const at = old.indexOf(text);
      if (at >= 0) kept.push(...old.splice(at, 1));
      return at >= 0 ? [] : [wrapped ? text : `\n${text}`];
    });
    // A row that has been away and comes back is new.
    this.#oldRows = kept;
    let text = rows.join("").replace(/^\n/, "");
    const typed = this.#since.afterInput ? (this.#since.echoes.at(-1)?.typed ?? []) : [];
    for (const line of typed.slice(-100)) if (line.length > 2) text = text.replace(line, "");
    return rows.length > 0 && this.#pattern.test(text);
  }
}

/** The place after the last line that matches, if one from `since` on does by itself. */
export function afterLastMatch(output: Output, pattern: Pattern, since: Bookmark): Bookmark | undefined {
  const line = lastMatchLine(output.transcript.runs(since.line), pattern);
  if (line === undefined) return undefined;
  const tail = output.transcript.tail();
  const next = line + 1;
  return { line: Math.min(next, tail.first), seen: tail.texts.slice(0, Math.max(0, next - tail.first)) };
}

/** The lines that an input was typed on, if no output came between them. */
function typedAt({ line, typed }: Echo): number[] {
  return typed.flatMap((text, n) => (text ? line + n : []));
}

function lastMatchLine(runs: Run[], pattern: Pattern): number | undefined {
  const run = runs.findLast(({ text }) => pattern.test(text));
  const hit = run && pattern.firstIn(run.text.slice(0, -1).split("\n")).at(-1);
  return run && hit ? run.first + hit.item : undefined;
}

/** For a first line that is more than an echo: a program may answer on the line that it was asked on. */
function withoutInput({ text }: Run, { before, typed, bare }: Echo): string {
  const end = text.indexOf("\n");
  const old = before.trimEnd();
  const line = text.startsWith(old) ? text.slice(old.length, end) : text.slice(0, end);
  return (bare || old ? line.replace(typed[0] ?? "", "") : line) + text.slice(end);
}
