// Writes out an excerpt: its lines, and for each gap the mark that promises as much as is true of it.

import { type Entry, type Form, type Passed, printed } from "../forms/survey.ts";
import { withoutNumbers } from "../forms/words.ts";
import { fold, omitted, type Shown, sizeOf, tokensOf, withCount } from "../lines.ts";
import { UNDERLINE } from "./context.ts";
import { type Excerpt, GAP, span } from "./excerpt.ts";
import { isRuntimeFrame } from "./frames.ts";
import type { LineIndex } from "./line-index.ts";

export interface Promises {
  /** Forms whose lines may be called alike, once one of them is shown. */
  alike: Set<Form>;
  /** Chosen lines that the reader has from the last run. */
  told: Set<number>;
  /** Lines that report a failed test for the second time. */
  copies?: Set<number>;
  /** Some lines were not searched, so a count may be too low. */
  uncounted: boolean;
  condense: boolean;
}

/** A gap is filled if its text costs no more than its mark. Beyond this size none does. */
const FILLED_BYTES = 100;

/** So many odd lines, each above a gap of routine, look like the routine themselves. One routine line then shows what is in the gaps. */
const TWINS_LIKE_A_RULE = 3;

type Piece = Entry | Passed;
type Fate = "shown" | "told" | "left out";

interface Stretch {
  fate: Fate;
  pieces: Piece[];
  /** All of it may be called alike. */
  routine: boolean;
}

const GAP_KINDS = ["as before", "as above", "node frames", "library frames", "alike"] as const;
type GapKind = (typeof GAP_KINDS)[number] | "blank";
type KindOf = (piece: Piece) => GapKind | undefined;

/** `lacks`: there is a gap about which nothing is promised. */
export function withMarks(index: LineIndex, excerpt: Excerpt, promises: Promises): Shown & { lacks: boolean } {
  const { alike, told, copies = new Set(), uncounted, condense } = promises;
  const examples = new Set(
    [...excerpt.chosen.keys()].map((line) => (told.has(line) ? undefined : index.at(line)?.form)),
  );
  const isAlike = (form: Form | undefined) => form !== undefined && alike.has(form) && examples.has(form);
  const fateOf = (piece: Piece): Fate =>
    !("line" in piece && excerpt.has(piece.line)) ? "left out" : told.has(piece.line) ? "told" : "shown";
  let spare = excerpt.left;
  let lacks = false;
  let twins = 0;
  const gaps = new Set<Piece[]>();

  const isRoutine = (piece: Piece) =>
    alike.size > 0 && ("line" in piece ? !piece.text || isAlike(piece.form) : [...piece.forms].every(isAlike));
  const kindOf = (piece: Piece): GapKind | undefined => {
    if (!("line" in piece)) return isRoutine(piece) ? "alike" : undefined;
    if (!piece.text) return "blank";
    if (fateOf(piece) === "told") return "as before";
    if (copies.has(piece.line)) return "as above";
    if (index.isInLibrary(piece.line)) return "library frames";
    return isRuntimeFrame(piece) ? "node frames" : isRoutine(piece) ? "alike" : undefined;
  };
  /** The budget has been charged for told lines, as if they were to be shown. */
  const toldBytes = (pieces: Piece[]) =>
    pieces.reduce((sum, piece) => sum + ("line" in piece && fateOf(piece) === "told" ? piece.text.length : 0), 0);
  const all = stretches(index, fateOf, isRoutine);
  if (condense) joinToldGaps(all, kindOf);
  const lines = all.flatMap(({ fate, pieces, routine }) => {
    const entries = pieces.filter((piece) => "line" in piece);
    if (fate === "shown") return shown(entries, excerpt, uncounted ? "+" : "");
    const texts = entries.length === pieces.length && entries.length < FILLED_BYTES ? entries.map(textOf) : [];
    const size = sizeOf(texts.join("\n"));
    const extra = fate === "told" ? 0 : Math.max(0, size - GAP.bytes);
    const tokens = size > FILLED_BYTES ? size : texts.reduce((sum, text) => sum + (text ? tokensOf(text) : 0), 0);
    const cheap = fate === "told" ? size <= GAP.bytes || tokens <= 1.5 * GAP.tokens : tokens <= GAP.tokens;
    if (texts.length > 0 && extra <= Math.max(0, spare) && cheap) {
      spare -= extra;
      return texts;
    }
    const promise = fate === "told" ? "as before" : routine ? "alike" : "omitted";
    gaps.add(pieces);
    const [next, ...rest] = pieces;
    // Right under a warning, the mark would read as more warnings; and under one 502 after another, as more of those.
    const above = index.at(firstOf(next as Piece) - 1);
    const isTwin = above && next && "line" in next && differsInOutcome(above, next) && ++twins === TWINS_LIKE_A_RULE;
    const misleads =
      promise === "alike" && (isTwin || above?.wording === "warning" || UNDERLINE.test(above?.text ?? ""));
    if (misleads && next && "line" in next && rest.length > 0 && sizeOf(textOf(next)) <= spare) {
      spare -= sizeOf(textOf(next));
      return [textOf(next), `[lines ${rangeOf(rest).join("-")} alike]`];
    }
    const kinds = condense && promise === "omitted" ? kindsIn(pieces, kindOf) : [];
    const named = omitted(...rangeOf(pieces), "lines", kinds.join(", "));
    const over = Math.max(0, sizeOf(named) - GAP.bytes - toldBytes(pieces));
    if (kinds.length > 0 && over <= Math.max(0, spare)) {
      spare -= over;
      return [named];
    }
    lacks ||= promise === "omitted";
    return [`[lines ${rangeOf(pieces).join("-")} ${promise}]`];
  });
  return { lines, lacks, ranges: all.filter(({ pieces }) => !gaps.has(pieces)).map(({ pieces }) => rangeOf(pieces)) };
}

/** Only a number tells the odd line from the routine one. */
function differsInOutcome(odd: Entry, routine: Entry): boolean {
  return odd.form !== routine.form && withoutNumbers(odd.text) === withoutNumbers(routine.text);
}

/** The kinds of line in a gap, if each is known to hold no news. */
function kindsIn(pieces: Piece[], kindOf: KindOf): GapKind[] {
  const kinds = new Set(pieces.map(kindOf));
  return kinds.has(undefined) ? [] : GAP_KINDS.filter((kind) => kinds.has(kind));
}

/** Frames in the middle of an unchanged explanation would make two marks of it. */
function joinToldGaps(all: Stretch[], kindOf: KindOf): void {
  for (let n = all.length - 1; n > 0; n--) {
    const [told, gap] = [all[n - 1], all[n]] as [Stretch, Stretch];
    if (told.fate !== "told" || gap.fate !== "left out" || gap.routine) continue;
    if (kindsIn(gap.pieces, kindOf).length === 0) continue;
    all.splice(n - 1, 2, { ...gap, pieces: [...told.pieces, ...gap.pieces] });
  }
}

const textOf = (entry: Entry) => printed(entry).text;
const rangeOf = (pieces: Piece[]): [number, number] => [firstOf(pieces[0] as Piece), lastOf(pieces.at(-1) as Piece)];
const firstOf = (piece: Piece) => ("line" in piece ? piece.line : piece.first);
const lastOf = (piece: Piece) => ("line" in piece ? piece.line : piece.last);

function stretches(index: LineIndex, fateOf: (piece: Piece) => Fate, isRoutine: (piece: Piece) => boolean): Stretch[] {
  const all: Stretch[] = [];
  for (const piece of [...index.entries, ...index.passed].sort((a, b) => firstOf(a) - firstOf(b))) {
    let fate = fateOf(piece);
    const gap = all.at(-1)?.fate === "left out" ? all.at(-1) : undefined;
    if (fate === "left out" && all.at(-1)?.fate === "told" && "line" in piece && !piece.text) fate = "told";
    // After a gap, the reader could not tell which lines of the last run are meant. Nor are they to spoil an `alike`.
    if (fate === "told" && gap) fate = gap.routine && !isRoutine(piece) ? "shown" : "left out";
    if (all.at(-1)?.fate !== fate) all.push({ fate, pieces: [], routine: true });
    const stretch = all.at(-1) as Stretch;
    stretch.pieces.push(piece);
    stretch.routine &&= isRoutine(piece);
  }
  return all;
}

function shown(entries: Entry[], { chosen, counts }: Excerpt, more: string): string[] {
  const folded = [...fold(entries.map(({ line }) => ({ line, text: chosen.get(line) ?? "" })))];
  return folded.flatMap(({ line, text, count }) => {
    const others = span(line, line + count - 1).reduce((sum, n) => sum + (counts.get(n)?.unshown() ?? 0), 0);
    const next = counts.get(line)?.others.find((other) => !chosen.has(other.line));
    const place = next ? ` from line ${next.line}` : "";
    return [withCount(text, count), ...(others > 0 ? [`[${others}${more} more like it${place}]`] : [])];
  });
}
