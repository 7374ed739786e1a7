// What a full log keeps of the lines that it drops: each that stands out, with the lines around it that may explain it.

import type { Run } from "../../protocol/results.ts";
import { sliceRuns } from "../../protocol/runs.ts";
import { tidyLines } from "./block.ts";
import { type OddLine, OddLines } from "./odd-lines.ts";

/** Lines, with what is known of the one among them that stands out. `unkept`: how many after it there was no room for. */
export type Excerpt = Run & Omit<OddLine, "at"> & { line: number; unkept: number };

/** A stack trace or a compiler's notes follow an error, and Python's trace comes before it. */
const CONTEXT = { lines: 12, chars: 1500 };
/** Of a longer line nothing is kept: a part of one would pass for the whole. */
const LINE_CHARS = 8192;
/** Of excerpts of one form, so many of the first are kept, and as many of the last or of other wordings. */
const OF_A_FORM = 8;
const OBJECT_CHARS = 100;

export class Excerpts {
  readonly #capacity: number;
  readonly #byForm = new Map<string, Excerpt[]>();
  readonly #oddLines = new OddLines();
  #kept: Excerpt[] = [];
  chars = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  between(from: number, to: number): Excerpt[] {
    return this.#kept.flatMap((excerpt) => sliceRuns([excerpt], from, to).map((run) => ({ ...excerpt, ...run })));
  }

  /** Takes lines that are being dropped, as they were stored. */
  sift(firstLine: number, text: string): void {
    const odd = this.#oddLines.in(text);
    let taken = 0;
    let [first, counted] = [firstLine, 0];
    for (const [n, line] of odd.entries()) {
      if (line.at < taken) continue;
      const { start, end, count, before } = extentOf(text, line, taken);
      if (count === 0) continue;
      const trouble = odd.slice(n, n + count).some((each) => each.trouble && each.at < end);
      for (; counted < start; first++) counted = text.indexOf("\n", counted) + 1;
      // Tidying makes a copy, so the block's text is not held on to.
      this.#add({
        first,
        count,
        text: tidyLines(text.slice(start, end)),
        form: line.form,
        wording: line.wording,
        trouble,
        line: first + before,
        unkept: 0,
      });
      taken = end;
    }
  }

  #add(excerpt: Excerpt): void {
    const alike = this.#byForm.get(excerpt.form) ?? [];
    this.#byForm.set(excerpt.form, [...alike, excerpt]);
    this.#kept.push(excerpt);
    this.chars += excerpt.text.length + OBJECT_CHARS;
    const repeats = (each: Excerpt) => alike.find(({ wording }) => wording === each.wording) !== each;
    if (alike.length >= 2 * OF_A_FORM) this.#remove(alike.slice(OF_A_FORM).find(repeats) ?? alike[OF_A_FORM]);
    // The first trouble is often the cause of the rest, and the last is the present command's, so the middle gives way.
    while (this.chars > this.#capacity) {
      const later = this.#kept.slice(this.#kept.length >> 1);
      this.#remove(later.slice(0, later.length >> 1).find(({ trouble }) => !trouble) ?? later[0]);
    }
  }

  #remove(excerpt: Excerpt | undefined): void {
    if (!excerpt) return;
    const alike = this.#byForm.get(excerpt.form)?.filter((each) => each !== excerpt) ?? [];
    if (alike.length > 0) this.#byForm.set(excerpt.form, alike);
    else this.#byForm.delete(excerpt.form);
    const at = this.#kept.lastIndexOf(excerpt);
    const previous = this.#kept[at - 1];
    if (previous) previous.unkept += 1 + excerpt.unkept;
    this.#kept.splice(at, 1);
    this.chars -= excerpt.text.length + OBJECT_CHARS;
  }
}

/** The line with the indented lines next to it, and the one that heads those above. None starts before `least`. */
function extentOf(text: string, { at }: OddLine, least: number) {
  const isIndented = (start: number) => text[start] === " " || text[start] === "\t";
  let end = text.indexOf("\n", at) + 1;
  if (end - at > LINE_CHARS) return { start: at, end, count: 0, before: 0 };
  let [start, before, after] = [at, 0, 0];
  while (start > least && before < CONTEXT.lines && !isIndented(at)) {
    const above = start < 2 ? 0 : text.lastIndexOf("\n", start - 2) + 1;
    if (at - above > CONTEXT.chars || !(isIndented(above) || isIndented(start))) break;
    start = above;
    before++;
  }
  for (const from = end; isIndented(end) && after < CONTEXT.lines; after++) {
    const next = text.indexOf("\n", end) + 1;
    if (next - from > CONTEXT.chars) break;
    end = next;
  }
  return { start, end, count: before + 1 + after, before };
}
