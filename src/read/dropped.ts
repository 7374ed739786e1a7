// What a reader gets of the lines that a full log has dropped: the excerpts that stand out, and the matches of a search
// that was under way when they went.

import { LIMITS } from "../protocol/limits.ts";
import { addTo } from "../protocol/objects.ts";
import type { Part, Run } from "../protocol/results.ts";
import { lastLineOf, runOf, sliceRuns, textsOf } from "../protocol/runs.ts";
import type { Excerpt } from "../terminal/log/excerpts.ts";
import type { Transcript } from "../terminal/log/transcript.ts";
import type { Search } from "./search.ts";

/** Excerpts may take a third of a reply, and each costs a mark as well. */
const SHOWN = { excerpts: 12, ofMany: 3, chars: LIMITS.replyBytes / 3 };
/** Of the lines that one search finds as they are dropped. Those past it are only counted. */
const CAUGHT_CHARS = 1024 * 1024;

type Matches = Extract<Part, { kind: "matches" }>;
type Gone = Extract<Part, { kind: "gone" }>;

interface Choice {
  /** Whether a line reports an error, and does not just have a word for one. */
  isError: (text: string) => boolean;
  most?: number;
  /** Those that there is no room for are counted. */
  counts?: boolean;
}

/** A gap, with the excerpts from it that matter most: the first of each form, then of each wording, then the rest, or a few of many. A first one that is too long comes without the lines around it. */
export function withExcerpts(transcript: Transcript, gone: Gone, choice: Choice): Part[] {
  const { isError, most = SHOWN.excerpts, counts } = choice;
  const ranked = byWeight(transcript.excerpts(gone.first, gone.last), isError);
  const firsts = groupsOf(ranked, ({ form }) => form).flatMap((group) => group.slice(0, 1));
  const wordings = groupsOf(ranked, ({ wording }) => wording);
  const others = [
    ...wordings.flatMap((group) => group.slice(0, 1)),
    ...wordings.flatMap((group) => (group.length > most ? group.slice(0, SHOWN.ofMany) : group)),
  ];
  const chosen = new Map<Excerpt, Run>();
  let left = SHOWN.chars;
  const choose = (excerpt: Excerpt, run: Run | undefined, room = left) => {
    if (!run || chosen.has(excerpt) || chosen.size === most || run.text.length > room) return;
    chosen.set(excerpt, run);
    left -= run.text.length;
  };
  const ownLine = (excerpt: Excerpt) => sliceRuns([excerpt], excerpt.line, excerpt.line)[0];
  for (const excerpt of firsts) for (const run of [excerpt, ownLine(excerpt)]) choose(excerpt, run);
  for (const excerpt of others) choose(excerpt, excerpt);
  if (firsts[0] && chosen.size === 0) choose(firsts[0], ownLine(firsts[0]), Number.POSITIVE_INFINITY);
  const parts: Part[] = [];
  let next = gone.first;
  for (const { first, count, text } of [...chosen.values()].sort((a, b) => a.first - b.first)) {
    if (first > next) parts.push({ ...gone, first: next, last: first - 1 });
    parts.push({ kind: "page", runs: [{ first, count, text }], keep: "start" });
    next = first + count;
  }
  if (next <= gone.last) parts.push({ ...gone, first: next });
  const unshown = counts ? ranked.filter((each) => !chosen.has(each) || each.unkept > 0) : [];
  const count = unshown.reduce((sum, each) => sum + each.unkept + Number(!chosen.has(each)), 0);
  const startOf = (each: Excerpt) => (chosen.has(each) ? each.first + each.count : each.first);
  const line = unshown.reduce((least, each) => Math.min(least, startOf(each)), Number.POSITIVE_INFINITY);
  const gap = parts.find((part): part is Gone => part.kind === "gone" && line <= part.last);
  return parts.map((part) => (part === gap ? { ...gap, odd: { count, line: Math.max(line, gap.first) } } : part));
}

/** Errors come before trouble, and that before what is only odd, of which the rarest is first. */
function byWeight(excerpts: Excerpt[], isError: Choice["isError"]): Excerpt[] {
  const counts = new Map(groupsOf(excerpts, ({ form }) => form).map((group) => [group[0]?.form, group.length]));
  const weightOf = (excerpt: Excerpt) =>
    textsOf(excerpt).some(isError) ? 2 : excerpt.trouble ? 1 : -(counts.get(excerpt.form) ?? 0);
  return excerpts
    .map((excerpt) => ({ excerpt, weight: weightOf(excerpt) }))
    .sort((a, b) => b.weight - a.weight)
    .map(({ excerpt }) => excerpt);
}

function groupsOf(excerpts: Excerpt[], keyOf: (excerpt: Excerpt) => string): Excerpt[][] {
  const groups = new Map<string, Excerpt[]>();
  for (const excerpt of excerpts) addTo(groups, keyOf(excerpt), excerpt);
  return [...groups.values()];
}

/** Searches the lines that are dropped while a call waits. */
export class DropSearch {
  readonly #search: Search;
  /** The matching lines with their context. */
  #caught: Run[] = [];
  #chars = 0;
  /** The block that was dropped last, since context crosses blocks; the first line after those caught; and the last that is owed. */
  #previous: Run[] = [];
  #next: number;
  #owedTo = 0;
  #failure: unknown;
  /** Matches that there was no room for. */
  uncaught = 0;
  /** The first line that it covers. */
  readonly from: number;
  readonly stop: () => void;

  constructor(transcript: Transcript, search: Search, from: number) {
    this.#search = search;
    this.from = Math.max(from, transcript.first);
    this.#next = this.from;
    this.stop = transcript.onDrop((rough, tidy) => {
      try {
        this.#catch([tidy], tidy.first, this.#owedTo);
        if (!search.pattern.ignoresLineEnds || search.pattern.test(rough)) this.#take(sliceRuns([tidy], this.from));
        if (search.context) this.#previous = [tidy];
      } catch (error) {
        this.#failure = error;
        this.stop();
      }
    });
  }

  get caught(): Run[] {
    if (this.#failure) throw this.#failure;
    // A match may be among the first lines that are kept.
    const from = Math.max(this.#next, lastLineOf(this.#previous) + 1 - (this.#search.context ?? 0));
    return [...this.#caught, ...(this.uncaught === 0 ? sliceRuns(this.#previous, from) : [])];
  }

  #catch(runs: Run[], from: number, to: number): void {
    for (const { first, count, text } of sliceRuns(runs, Math.max(from, this.#next), to)) {
      // Through a buffer, or the piece would hold on to the whole block.
      this.#caught.push({ first, count, text: Buffer.from(text).toString() });
      this.#chars += text.length;
      this.#next = first + count;
    }
  }

  #take([run]: Run[]): void {
    if (!run) return;
    const { pattern, context = 0, last } = this.#search;
    const texts = run.text.slice(0, -1).split("\n");
    const hits = pattern.firstIn(texts);
    if (hits.length === 0) return;
    if (this.#chars > CAUGHT_CHARS && last === undefined) {
      this.uncaught += hits.length;
      return;
    }
    for (const { item } of hits) {
      const first = Math.max(0, item - context);
      this.#owedTo = run.first + item + context;
      const near = runOf(run.first + first, texts.slice(first, item + context + 1));
      this.#catch([...this.#previous, near], run.first + item - context, this.#owedTo);
    }
    if (last === undefined || this.#chars <= 2 * CAUGHT_CHARS) return;
    const older = this.#caught
      .splice(0, this.#caught.length >> 1)
      .map(({ text }) => text)
      .join("");
    this.#chars -= older.length;
    this.uncaught += pattern.firstIn(older.slice(0, -1).split("\n")).length;
  }
}

/** The matches in `runs` and in what is left of `gone` before them, after a mark for any lines that could not be searched. */
export async function searchAcross(
  transcript: Transcript,
  { gone, runs, drops }: { gone?: Gone; runs: Run[]; drops?: DropSearch },
  search: (runs: Run[]) => Promise<Matches>,
): Promise<Part[]> {
  if (!gone) return [await search(runs)];
  const last = Math.min(gone.last, (drops?.from ?? Number.POSITIVE_INFINITY) - 1);
  const dropped = [...transcript.excerpts(gone.first, last), ...sliceRuns(drops?.caught ?? [], gone.first, gone.last)];
  const more = drops?.uncaught ?? 0;
  const found = await search([...dropped, ...runs]);
  return [...(last >= gone.first ? [{ ...gone, last }] : []), { ...found, more: found.more + more }];
}
