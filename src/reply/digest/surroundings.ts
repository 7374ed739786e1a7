// Fills a failure's digest with the lines most likely to explain it, whatever their words: those near the end, and
// those near an error, that are not of a kind which the log is full of.

import { addTo } from "../forms/mine.ts";
import type { Entry } from "../forms/survey.ts";
import { withoutNumbers } from "../forms/words.ts";
import { tokensOf } from "../lines.ts";
import { isFine } from "./classify.ts";
import { type Excerpt, LINE_BYTES, span } from "./excerpt.ts";
import { runtimeFrames } from "./frames.ts";
import type { Kinds } from "./kinds.ts";
import type { LineIndex } from "./line-index.ts";
import type { Trouble } from "./trouble.ts";

export const T = {
  end: 1,
  endHalf: 25,
  after: 1,
  afterHalf: 10,
  before: 0.6,
  beforeHalf: 4,
  common: 0.3,
  rep: 0.5,
  cost: 0.3,
  mention: 0.4,
  target: 750,
  ending: 150,
  floor: 0.02,
  errBytes: 6000,
};
/** Further from the end or from an error, a line's worth is next to nothing. */
const REACH = 300;
/** Only so many errors are looked around: the first ones and the last. */
const MOST_ERRORS = 40;

/** Those lines, the likeliest first. */
export function likelyCauses(index: LineIndex, kinds: Kinds, errors: Trouble[], mentions: Trouble[]): Entry[] {
  const frames = runtimeFrames(index.entries);
  const lines = index.entries.length;
  // What a program says before it sets to work is its banner, where an error comes later.
  const start = Math.min(...[...kinds.routine.values()].map(([first]) => first?.line ?? 0), errors[0]?.first ?? 0);
  const filler = ({ form, text, line, wording }: Entry) =>
    frames.has(line) ||
    (line < start && kinds.routine.size > 0 && line < index.first + 10) ||
    (form && (kinds.routine.has(form) || (form.count > lines / 10 && form.count > 100))) ||
    (wording !== "warning" && isFine(text.slice(0, 200)));
  const candidates = index.entries.filter((entry) => entry.text && !filler(entry));
  const worth = new Map<number, number>();
  const spread = (from: number, step: 1 | -1, weight: number, half: number, reach: number) => {
    for (let n = 0; n < REACH && candidates[from + n * step]; n++) {
      const at = from + n * step;
      const distance = reach ? Math.abs((candidates[at] as Entry).line - reach) : n;
      worth.set(at, Math.max(worth.get(at) ?? 0, weight / (1 + (distance / half) ** 2)));
    }
  };
  spread(candidates.length - 1, -1, T.end, T.endHalf, 0);
  const around = (troubles: Trouble[], weight: number) => {
    for (const { line } of troubles.slice(-MOST_ERRORS)) {
      const at = candidates.findIndex((entry) => entry.line >= line);
      spread(at, 1, weight * T.after, T.afterHalf, line);
      spread(at, -1, weight * T.before, T.beforeHalf, line);
    }
  };
  around(errors, 1);
  around(mentions, T.mention);

  const same = new Map<string, number[]>();
  for (const at of [...worth.keys()].sort((a, b) => (worth.get(b) ?? 0) - (worth.get(a) ?? 0)))
    addTo(same, withoutNumbers((candidates[at] as Entry).text.slice(0, 200)), at);
  return [...same.values()]
    .flatMap((places) =>
      places.map((at, n) => {
        const entry = candidates[at] as Entry;
        const rarity = (entry.form ? T.common : 1) * T.rep ** n;
        return { entry, worth: ((worth.get(at) ?? 0) * rarity) / (tokensOf(entry.text.slice(0, 300)) / 15) ** T.cost };
      }),
    )
    .filter(({ worth }) => worth > T.floor)
    .sort((a, b) => b.worth - a.worth)
    .map(({ entry }) => entry);
}

/** Adds `entries` in their order until the excerpt costs `tokens`. */
export function fill(excerpt: Excerpt, index: LineIndex, entries: Entry[], tokens: number): void {
  for (const { line } of entries) {
    if (excerpt.tokens >= tokens) return;
    const blanks = span(line - 1, line + 1).filter((n) => n === line || index.at(n)?.text === "");
    excerpt.add(blanks, LINE_BYTES.explaining);
  }
}
