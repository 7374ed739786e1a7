// Groups errors that say the same, so that a digest grows only with distinct ones.

import { addTo } from "../../protocol/objects.ts";
import { sourceOf } from "../forms/labels.ts";
import { withoutQuoted } from "../forms/words.ts";
import { isFinelyTimed, isVerdict, SOURCE_PLACE } from "./classify.ts";
import { BEGINS_WITH_PLACE, CAUSE, GOOGLE_TEST_FAILURE, isTestHeading, namingLine, restOfMessage } from "./context.ts";
import { span } from "./excerpt.ts";
import { comparedText, gistOf, outcomeOf } from "./gist.ts";
import { MOST_SPELT_OUT, SAMPLE_PLACES } from "./kinds.ts";
import type { LineIndex } from "./line-index.ts";
import type { Trouble } from "./trouble.ts";

export interface Alike {
  shown: Trouble[];
  repeats: Trouble[];
  /** They have one message, in many files or tests. */
  isWidespread: boolean;
}

/** Errors worded alike at different places each need fixing; in a flood of them, a few show the pattern. */
const ALIKE_WITH_PLACE = 5;
/** About so many names fit in a reply. */
const MOST_NAMED_TESTS = 50;
/** A place in a source file, or the name of a test. */
const PLACE = new RegExp(String.raw`[\w/]${SOURCE_PLACE}|^\s*(not ok|[✖✗✘×●]|FAIL|--- FAIL|E )|^\s+\d+:\d+\s`);
const UP_TO_PLACE = new RegExp(String.raw`^.*?\w${SOURCE_PLACE}\S*`);
/** The heading of a box, as in Terraform, gives only the kind of error, and GoogleTest's only its place. */
const LINES_UNDER_HEADING = 20;
const NUMBER = /\b(0x)?[\da-f]*\d[\da-f]*\b|\d+/gi;
/** Where this share of the errors of one wording agree in their numbers too, the rest are other errors: a 503 among 404s. */
const AGREEING_SHARE = 0.9;

interface Described {
  trouble: Trouble;
  /** What it says, without its numbers and with them. */
  wording: string;
  message: string;
  isOfTest: boolean;
  /** What it says wherever it is, if that is known. */
  gist: string;
  /** What tells it from others of its wording, and whether that names a place or a test. */
  place: string;
  isPlaced: boolean;
  isTraceback: boolean;
}

export function groupAlike(found: Trouble[], index: LineIndex): Alike[] {
  const errors = found.map((trouble) => describe(trouble, index));
  const usual = withUsualNumbers(errors);
  const widespread = widespreadAmong(errors, index);
  const groups = new Map<string, Alike & { places: Set<string>; gists: Set<string> }>();
  const listed = new Set<string>();
  for (const { trouble, wording, gist, message, place, isPlaced, isTraceback, isOfTest } of errors) {
    const isWidespread = widespread.has(gist);
    const key = isWidespread ? gist : usual.has(wording) ? `${wording}\0${message}` : wording;
    const most = isWidespread ? SAMPLE_PLACES : isOfTest && usual.has(wording) ? 1 : ALIKE_WITH_PLACE;
    const group = groups.get(key) ?? { shown: [], repeats: [], isWidespread, places: new Set(), gists: new Set() };
    groups.set(key, group);
    // Tests that fail in one function must not use up the places of one that fails in another.
    const hasRoom = group.shown.length < most || (isTraceback && !group.gists.has(gist) && group.gists.size < most);
    const isNew = group.shown.length === 0 || (isPlaced && !group.places.has(place) && hasRoom);
    const report = index.head(trouble.line);
    // A test that is listed again in a summary has not failed again.
    if (group.places.has(place) && listed.has(report)) continue;
    if (isFinelyTimed(report)) listed.add(report);
    (isNew ? group.shown : group.repeats).push(trouble);
    if (!isNew) continue;
    group.places.add(place);
    group.gists.add(gist);
  }
  return [...groups.values()];
}

function describe(trouble: Trouble, index: LineIndex): Described {
  const { first, line, last } = trouble;
  const textOf = (n: number) => comparedText(n, index);
  const report = textOf(line);
  // A traceback is named by its last line; a heading, by the line under it.
  const naming = namingLine(trouble, index);
  const message = [...restOfMessage(index, line, first - 1), naming].map(textOf).join("\n");
  const isHeading = report.startsWith("│ ") || GOOGLE_TEST_FAILURE.test(report);
  const below = span(line + 1, isHeading ? Math.min(last, line + LINES_UNDER_HEADING) : line + 1);
  const detail = last > line ? [...below.map(textOf), message].join("\n") : "";
  const placed = PLACE.test(report);
  // Two tests that fail in the same words are told apart by their headings.
  const name = testHeading(trouble, index).map(textOf).join();
  const heading = first < line && !placed && !name ? textOf(first) : "";
  const causes = span(line + 2, last)
    .map(textOf)
    .filter((text) => CAUSE.test(text));
  // Where it was raised: a traceback's last frame, or pytest's or Biome's heading.
  const headed = report.startsWith("E ") || BEGINS_WITH_PLACE.test(textOf(first));
  const origin = naming > line ? textOf(naming - 2) : headed ? textOf(first) : "";
  const source = sourceOf(index.at(line)?.label ?? "");
  const gist = gistOf(trouble, index);
  const outcome = outcomeOf(trouble, index);
  return {
    trouble,
    wording:
      withoutAnyNumbers((placed && !isHeading ? report : heading + report + detail) + causes.join()) +
      roughOpening(outcome ?? ""),
    gist: gist && gist + causes,
    message: outcome ?? message,
    isOfTest: outcome !== undefined,
    place: source + (index.fileAbove(line) ?? "") + report + detail + origin + name,
    isPlaced: placed || source !== "" || naming > line || name !== "",
    isTraceback: naming > line,
  };
}

/** After a change to what all share, one message comes from every file or test, and so does the build tool's word that it has failed. */
function widespreadAmong(errors: Described[], index: LineIndex): Set<string> {
  const byGist = new Map<string, Described[]>();
  for (const error of errors) if (error.gist) addTo(byGist, error.gist, error);
  const isWidespread = (all: Described[]) => {
    const most = isVerdict(index.head(all[0]?.trouble.line ?? 0)) ? MOST_NAMED_TESTS : MOST_SPELT_OUT;
    return all.length > most && new Set(all.map(({ wording }) => wording)).size > 1;
  };
  return new Set([...byGist].flatMap(([gist, all]) => (isWidespread(all) ? gist : [])));
}

/** The wordings whose errors nearly all have the same numbers, or for tests one of a few. Where the rest have many values, those are a measure. */
function withUsualNumbers(errors: Described[]): Set<string> {
  const byWording = new Map<string, Described[]>();
  for (const error of errors) addTo(byWording, error.wording, error);
  const agree = (alike: Described[]) => {
    const byMessage = new Map<string, Described[]>();
    for (const error of alike) addTo(byMessage, error.message, error);
    const isUsual = ({ length }: Described[]) => length >= alike.length * AGREEING_SHARE;
    const recur = alike[0]?.isOfTest && alike.length > byMessage.size * ALIKE_WITH_PLACE;
    const areFew = byMessage.size > 1 && byMessage.size <= 1 + ALIKE_WITH_PLACE;
    return areFew && (recur || [...byMessage.values()].some(isUsual));
  };
  return new Set([...byWording].filter(([, alike]) => agree(alike)).map(([wording]) => wording));
}

/** The repeats whose whole report is that of a shown error, apart from its numbers or the source that it quotes. */
export function exactRepeats(groups: Alike[], index: LineIndex): Trouble[] {
  const wordingOf = ({ line, last }: Trouble) =>
    span(line, last)
      .map((n) => withoutAnyNumbers(comparedText(n, index)))
      .join("\n");
  return groups.flatMap(({ shown, repeats, isWidespread }) => {
    if (isWidespread) return repeats;
    const wordings = new Set(shown.map(wordingOf));
    return repeats.filter((repeat) => wordings.has(wordingOf(repeat)));
  });
}

export function withoutAnyNumbers(text: string): string {
  return text.replace(NUMBER, "0");
}

/** The first line of a message, without its values. */
export function roughOpening(message: string): string {
  return withoutAnyNumbers(withoutQuoted(openingOf(message)));
}

export const openingOf = (message: string) => message.trim().split("\n", 1)[0] ?? "";

/** What a compiler says, without the place and the names that it quotes. */
export function bareMessage(line: string): string {
  return withoutQuoted(line.replace(UP_TO_PLACE, ""));
}

/** The lines above an error that name its test, if they do. */
export function testHeading({ first, line }: Trouble, index: LineIndex): number[] {
  return isTestHeading(index, first) ? span(first, line - 1).filter((n) => index.head(n) !== "") : [];
}
