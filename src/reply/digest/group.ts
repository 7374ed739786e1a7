// Groups errors that say the same, so that a digest grows only with distinct ones.

import { addTo } from "../../protocol/objects.ts";
import { withoutQuoted } from "../forms/words.ts";
import { isFinelyTimed, isVerdict, PLACED, SOURCE_PLACE } from "./classify.ts";
import { BEGINS_WITH_PLACE, CAUSE, isTestHeading, restOfMessage } from "./context.ts";
import { span } from "./excerpt.ts";
import { MOST_SPELT_OUT, SAMPLE_PLACES } from "./kinds.ts";
import type { LineIndex } from "./line-index.ts";
import type { Trouble } from "./trouble.ts";

export interface Alike {
  shown: Trouble[];
  repeats: Trouble[];
  /** They have one message, in many files. */
  isWidespread: boolean;
}

/** Errors worded alike at different places each need fixing; in a flood of them, a few show the pattern. */
const ALIKE_WITH_PLACE = 5;
const COMPARED_CHARS = 300;
/** A place in a source file, or the name of a test. */
const PLACE = new RegExp(String.raw`[\w/]${SOURCE_PLACE}|^\s*(not ok|[✖✗✘×●]|FAIL|--- FAIL|E )|^\s+\d+:\d+\s`);
const UP_TO_PLACE = new RegExp(String.raw`^.*?\w${SOURCE_PLACE}\S*`);
/** With its line and column. One in quotes is what the message is about. */
const PATH = /(?<=^|[\s[(])[\w./@+-]*(\/[\w.@+-]+|\.[a-z]\w*(?=[:(]\d))([:(,]\d+)*/g;
const NUMBER = /\b(0x)?[\da-f]*\d[\da-f]*\b|\d+/gi;
/** How long a test took, and when a line was logged. */
const TIME = / \([\d.]+ ?m?s\)$|\d\d:\d\d:\d\d[.,\d]*/g;
/** Where this share of the errors of one wording agree in their numbers too, the rest are other errors: a 503 among 404s. */
const AGREEING_SHARE = 0.9;

interface Described {
  trouble: Trouble;
  /** What it says, without its numbers and with them. */
  wording: string;
  message: string;
  /** Its line without the files and places that it names, if it gives a place and is no test's. */
  inAnyFile: string;
  /** What tells it from others of its wording, and whether that names a place or a test. */
  place: string;
  isPlaced: boolean;
}

export function groupAlike(found: Trouble[], index: LineIndex): Alike[] {
  const errors = found.map((trouble) => describe(trouble, index));
  const usual = withUsualNumbers(errors);
  const widespread = inManyFiles(errors);
  const groups = new Map<string, Alike & { places: Set<string> }>();
  const listed = new Set<string>();
  for (const { trouble, wording, inAnyFile, message, place, isPlaced } of errors) {
    const isWidespread = widespread.has(inAnyFile);
    const key = isWidespread ? inAnyFile : usual.has(wording) ? `${wording}\0${message}` : wording;
    const most = isWidespread ? SAMPLE_PLACES : ALIKE_WITH_PLACE;
    const group = groups.get(key) ?? { shown: [], repeats: [], isWidespread, places: new Set() };
    groups.set(key, group);
    const isNew = group.shown.length === 0 || (isPlaced && !group.places.has(place) && group.shown.length < most);
    const report = index.head(trouble.line);
    // A test that is listed again in a summary has not failed again.
    if (group.places.has(place) && listed.has(report)) continue;
    if (isFinelyTimed(report)) listed.add(report);
    (isNew ? group.shown : group.repeats).push(trouble);
    if (isNew) group.places.add(place);
  }
  return [...groups.values()];
}

function describe(trouble: Trouble, index: LineIndex): Described {
  const { first, line, last } = trouble;
  const textOf = (n: number) => index.head(n).slice(0, COMPARED_CHARS).replace(TIME, "");
  const report = textOf(line);
  // A traceback is named by its last line; a heading, by the line under it.
  const naming = namingLine(trouble, index);
  const message = [...restOfMessage(index, line, first - 1), naming].map(textOf).join("\n");
  const detail = last > line ? `${textOf(line + 1)}\n${message}` : "";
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
  return {
    trouble,
    wording: withoutAnyNumbers((placed ? report : heading + report + detail) + causes.join()),
    inAnyFile: PLACED.test(report) && !isVerdict(report) ? report.replace(PATH, "") + causes : "",
    message,
    place: report + detail + origin + name,
    isPlaced: placed || naming > line || name !== "",
  };
}

/** After a rename, one message comes from every file, and so does the build tool's word that it has failed. */
function inManyFiles(errors: Described[]): Set<string> {
  const byMessage = new Map<string, string[]>();
  for (const { inAnyFile, wording } of errors) if (inAnyFile) addTo(byMessage, inAnyFile, wording);
  const isWidespread = (wordings: string[]) => wordings.length > MOST_SPELT_OUT && new Set(wordings).size > 1;
  return new Set([...byMessage].flatMap(([message, wordings]) => (isWidespread(wordings) ? message : [])));
}

/** The wordings whose errors nearly all have the same numbers. Where the rest have many values, those are a measure. */
function withUsualNumbers(errors: Described[]): Set<string> {
  const byWording = new Map<string, Described[]>();
  for (const error of errors) addTo(byWording, error.wording, error);
  const agree = (alike: Described[]) => {
    const byMessage = new Map<string, Described[]>();
    for (const error of alike) addTo(byMessage, error.message, error);
    const isUsual = ({ length }: Described[]) => length >= alike.length * AGREEING_SHARE;
    return byMessage.size <= 1 + ALIKE_WITH_PLACE && [...byMessage.values()].some(isUsual);
  };
  return new Set([...byWording].filter(([, alike]) => agree(alike)).map(([wording]) => wording));
}

/** The repeats whose whole report is that of a shown error, apart from its numbers or the source that it quotes. */
export function exactRepeats(groups: Alike[], index: LineIndex): Trouble[] {
  const wordingOf = ({ line, last }: Trouble) =>
    span(line, last)
      .map((n) => withoutAnyNumbers(index.head(n).slice(0, COMPARED_CHARS)))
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

/** What a compiler says, without the place and the names that it quotes. */
export function bareMessage(line: string): string {
  return withoutQuoted(line.replace(UP_TO_PLACE, ""));
}

/** The lines above an error that name its test, if they do. */
export function testHeading({ first, line }: Trouble, index: LineIndex): number[] {
  return isTestHeading(index, first) ? span(first, line - 1).filter((n) => index.head(n) !== "") : [];
}

/** The line that says what went wrong: the one that ends a Python traceback, else the one that reports it. */
export function namingLine({ line, last }: Trouble, index: LineIndex): number {
  const report = index.head(line);
  if (!report.includes("Traceback (most recent")) return line;
  let at = line + 1;
  while (at < last && index.head(at).search(/\S|$/) > report.search(/\S/)) at++;
  return Math.min(at, last);
}
