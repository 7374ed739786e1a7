// Reads an asciicast file (v2, or the v3 of newer asciinema releases) a line at a time.

import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import * as v from "valibot";
import { CallError, quote } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import { parseTheme } from "./draw/theme.ts";
import { failure } from "./files.ts";
import type { Header, Moment, Source } from "./timeline.ts";

/** Far above what any recorder writes in one event, and far below the longest string that Node can hold. */
const LINE_CHARS = 64 * 1024 * 1024;
/** A year. Beyond it, sums of times would lose their fractions. */
const MOST_SECONDS = 365 * 86_400;

const optional = <S extends v.GenericSchema>(schema: S) => v.fallback(v.optional(schema), undefined);
const extras = {
  timestamp: optional(v.pipe(v.number(), v.finite())),
  title: optional(v.string()),
  idle_time_limit: optional(v.pipe(v.number(), v.gtValue(0))),
  pictures: optional(v.boolean()),
};
const theme = optional(v.object({ fg: v.string(), bg: v.string(), palette: v.string() }));
const HeaderLine = v.variant("version", [
  v.object({ version: v.literal(2), width: v.number(), height: v.number(), theme, ...extras }),
  v.object({ version: v.literal(3), term: v.object({ cols: v.number(), rows: v.number(), theme }), ...extras }),
]);

interface Line {
  number: number;
  text: string;
  /** It is the last, and has no line end. */
  open: boolean;
}

export async function openCast(path: string): Promise<Source> {
  const refuse = (why: string) => new CallError(`${quote(path, 200)} ${why}`);
  const facts = await stat(path).catch((error) => Promise.reject(failure("read", path, error)));
  if (!facts.isFile()) throw refuse("is not a regular file");
  // A recording may still be growing; every reading ends at the same place.
  const lines = () => linesOf(path, facts.size, refuse);
  const first = lines();
  const line: Line | undefined = (await first.next()).value;
  await first.return(undefined);
  if (!line) throw refuse("is empty");
  const { header, relative } = readHeader(line.text, refuse);
  const notes = new Set<string>();

  async function* moments(): AsyncGenerator<Moment> {
    let time = 0;
    for await (const { number, text, open } of lines()) {
      if (number === line?.number) continue;
      const bad = (why: string) => refuse(`line ${number}: ${why}`);
      const event = fromJson(text);
      if (event === undefined && open) return void notes.add(`line ${number} is cut short, and was left out`);
      const [seconds, code, data] = Array.isArray(event) ? event : [];
      if (typeof seconds !== "number" || typeof code !== "string" || (code === "o" && typeof data !== "string"))
        throw bad(`${quote(text)} is not an event such as [1.5, "o", "text"]`);
      time = Math.max(time, seconds * 1000 + (relative ? time : 0));
      if (seconds < 0 || time > MOST_SECONDS * 1000) throw bad(`the time ${seconds} is not between 0 and a year`);
      const moment = momentOf(time, code, typeof data === "string" ? data : "", header, bad);
      if (moment) yield moment;
    }
  }
  return { header, moments, notes };
}

function readHeader(text: string, refuse: (why: string) => CallError): { header: Header; relative: boolean } {
  const parsed = v.safeParse(HeaderLine, fromJson(text));
  if (!parsed.success) {
    throw refuse(
      /^\{$|^\{\s*"version":\s*1\b/.test(text)
        ? "is not one JSON value a line; if it is asciicast v1, convert it with asciinema convert"
        : 'is not an asciicast: its first line must be like {"version": 2, "width": 80, "height": 24}',
    );
  }
  const given = parsed.output;
  const term = given.version === 3 ? given.term : { cols: given.width, rows: given.height, theme: given.theme };
  const header = {
    ...sizeOf(term.cols, term.rows, (why) => refuse(`header: ${why}`)),
    timestamp: given.timestamp,
    title: given.title,
    idleSeconds: given.idle_time_limit,
    theme: term.theme && parseTheme(term.theme),
    pictures: given.pictures,
  };
  return { header, relative: given.version === 3 };
}

/** Input, exit codes and events of other kinds are passed over, as the format asks. */
function momentOf(
  time: number,
  code: string,
  data: string,
  { pictures }: Header,
  bad: (why: string) => CallError,
): Moment | undefined {
  const parts = (form: RegExp, example: string) => {
    const match = form.exec(data);
    if (!match) throw bad(`${quote(data)} is not like ${example}`);
    return [Number(match[1]), Number(match[2]), data.slice(match[0].length)] as const;
  };
  if (code === "m") return { kind: "marker", time, label: data };
  if (!pictures && code === "o") return { kind: "output", time, text: data };
  if (!pictures && code === "r") {
    const [cols, rows] = parts(/^(\d+)x(\d+)$/, "80x24");
    return { kind: "resize", time, ...sizeOf(cols, rows, bad) };
  }
  if (pictures && code === "c") {
    const [x, y] = parts(/^(-?\d{1,5}),(-?\d{1,5})$/, "120,45");
    return { kind: "click", time, x, y };
  }
  if (pictures && code === "p") {
    const [width, height, jpeg] = parts(/^([1-9]\d{0,4})x([1-9]\d{0,4}) (?=\/9j\/)/, "1280x720 and a JPEG in base64");
    return { kind: "picture", time, width, height, jpeg };
  }
  return undefined;
}

function sizeOf(cols: number, rows: number, bad: (why: string) => CallError) {
  const fits = (count: number, most: number) => Number.isInteger(count) && count >= 1 && count <= most;
  if (!fits(cols, LIMITS.cols.max) || !fits(rows, LIMITS.rows.max))
    throw bad(`the size ${cols}x${rows} is not between 1x1 and ${LIMITS.cols.max}x${LIMITS.rows.max}`);
  return { cols: Math.max(cols, LIMITS.cols.min), rows };
}

/** Blank lines and comments are left out. UTF-16 is what a redirection in Windows PowerShell makes of a file. */
async function* linesOf(path: string, bytes: number, refuse: (why: string) => CallError): AsyncGenerator<Line> {
  if (bytes === 0) return;
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let held = "";
  let afterReturn = false;
  let number = 1;
  function* take(open: boolean): Generator<Line> {
    const text = held.trim();
    held = "";
    if (text && !text.startsWith("#")) yield { number, text, open };
    number++;
  }
  try {
    for await (const chunk of createReadStream(path, { end: bytes - 1 }) as AsyncIterable<Buffer>) {
      decoder ??= new TextDecoder({ fffe: "utf-16le", feff: "utf-16be" }[chunk.toString("hex", 0, 2)] ?? "utf-8");
      const text = decoder.decode(chunk, { stream: true });
      const pieces = text.slice(Number(afterReturn && text.startsWith("\n"))).split(/\r\n?|\n/);
      afterReturn = text.endsWith("\r");
      for (const [n, piece] of pieces.entries()) {
        if (n > 0) yield* take(false);
        held += piece;
      }
      if (held.length > LINE_CHARS) throw refuse(`line ${number} is over the limit of ${LINE_CHARS} characters`);
    }
  } catch (error) {
    throw failure("read", path, error);
  }
  yield* take(true);
}

function fromJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
