// Writes a source as a cast, a picture or a video, chosen by the file's ending.

import { statSync } from "node:fs";
import { extname } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { CallError, messageOf, quote } from "../protocol/errors.ts";
import { writeCast } from "./cast-writer.ts";
import { PageStage } from "./draw/page-stage.ts";
import { loadSvgRenderer } from "./draw/svg.ts";
import { type Look, TerminalStage } from "./draw/terminal-stage.ts";
import { findFfmpeg, NO_FFMPEG, withFfmpeg } from "./encode/ffmpeg.ts";
import { GifEncoder } from "./encode/gif.ts";
import { encodePng } from "./encode/png.ts";
import { freeName, replaceFile } from "./files.ts";
import { renderFrames, renderLast } from "./render.ts";
import { type Cut, clock, cut, type Edit, type Source } from "./timeline.ts";

export const FORMATS = ["cast", "gif", "mp4", "webm", "png"] as const;
export type Format = (typeof FORMATS)[number];

/** One escape sequence can cost milliseconds on the largest screen. */
const PIECES = /.{1,4096}/gsu;
const TURN_MS = 50;

export interface ExportOptions extends Edit, Look {
  progress?(fraction: number): void;
  /** The file that the source is read from, if there is one: it need not be kept a second time. */
  sourceFile?: string;
}

export function formatOf(path: string, allowed: readonly Format[] = FORMATS): Format {
  const format = allowed.find((each) => `.${each}` === extname(path).toLowerCase());
  if (!format) throw new CallError(`${quote(path, 200)} must end in one of .${allowed.join(" .")}`);
  return format;
}

export const needsFfmpeg = (format: Format) => format === "mp4" || format === "webm";

/** Resolves with one line that says what was written. */
export async function exportTo(source: Source, path: string, options: ExportOptions): Promise<string> {
  const format = formatOf(path);
  if (source.header.pictures && format === "cast")
    throw new CallError("the pictures of a page make no cast; use .gif, .mp4, .webm or .png");
  const whole = await cut(source, options);
  if (source.header.pictures && whole.largest.width === 0) throw new CallError("there is no picture of the page");
  let facts: string;
  try {
    if (needsFfmpeg(format) && !findFfmpeg()) throw new CallError(`.${format} ${NO_FFMPEG}`);
    facts = await write(paced(whole, options), format, path, options, source.notes);
  } catch (error) {
    if (!needsFfmpeg(format) || options.sourceFile) throw error;
    // A session's ring moves on, so what it holds now is saved for a second try.
    const kept = freeName(path, ".cast");
    await exportTo(source, kept, { from: options.from, to: options.to, idle: 0 }).catch(() => Promise.reject(error));
    throw new CallError(`${messageOf(error)}; the cast is kept as ${quote(kept, 200)}, which export also takes`);
  }
  return [describe(path, facts), ...source.notes].join("; ");
}

export function describe(path: string, facts: string): string {
  const bytes = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const size = bytes < 999_500 ? `${Math.ceil(bytes / 1000)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
  return `wrote ${path} (${facts}, ${size})`;
}

function write(cut: Cut, format: Format, path: string, look: Look, notes: Set<string>): Promise<string> {
  return replaceFile(path, async (write, draft) => {
    if (format === "cast") return clock(await writeCast(cut, write));
    await loadSvgRenderer();
    const still = format === "png";
    const stage = cut.header.pictures ? new PageStage(cut.largest) : await TerminalStage.load(cut, still, look, notes);
    if (format === "gif") return clock(await renderFrames(cut, stage, new GifEncoder(write)));
    if (format !== "png")
      return clock(await withFfmpeg(format, draft, stage.frameMs, (encoder) => renderFrames(cut, stage, encoder)));
    const picture = await renderLast(cut, stage);
    await write(encodePng(picture));
    return `${picture.width}x${picture.height}`;
  });
}

/** Reports progress, and lets Ctrl+C be heard however much work a single event holds. */
function paced(cut: Cut, { progress }: ExportOptions): Cut {
  async function* moments() {
    let done = 0;
    let turnAt = performance.now();
    for await (const moment of cut.moments) {
      const texts = moment.kind === "output" ? (moment.text.match(PIECES) ?? []) : [undefined];
      for (const [n, text] of texts.entries()) {
        if (performance.now() - turnAt > TURN_MS) {
          progress?.((done + n / texts.length) / cut.count);
          await nextTurn();
          turnAt = performance.now();
        }
        yield text === undefined ? moment : { ...moment, text };
      }
      done++;
    }
  }
  return { ...cut, moments: moments() };
}
