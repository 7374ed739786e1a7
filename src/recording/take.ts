// One recording on its way to a file. A cast is written in place; a video is kept as lines beside it and rendered at the end.

import { existsSync, rmSync } from "node:fs";
import { CallError, messageOf, quote } from "../protocol/errors.ts";
import { openCast } from "./cast-reader.ts";
import { headerLine, momentLine } from "./cast-writer.ts";
import { Fonts } from "./draw/fonts.ts";
import { describe, type ExportOptions, exportTo, formatOf } from "./export.ts";
import { failure, freeName, LineFile } from "./files.ts";
import { clock, type Header, type Moment } from "./timeline.ts";

export interface TakeOptions extends ExportOptions {
  force?: boolean;
}

/** With more than this waiting for the disk, the source is asked to pause. */
const WAITING_CHARS = 4 * 1024 * 1024;

export class Take {
  readonly path: string;
  readonly lines: LineFile;
  /** There was no file of that name before. */
  readonly #fresh: boolean;
  readonly #options: TakeOptions;
  readonly #notes = new Set<string>();
  #time = 0;
  #empty = true;
  #paused = false;

  static async begin(path: string, header: Header, options: TakeOptions): Promise<Take> {
    const direct = formatOf(path) === "cast";
    if (!direct && !options.force && existsSync(path)) throw failure("write", path, { code: "EEXIST" });
    // A wrong font is better refused now than after the recording.
    if (options.font !== undefined) await Fonts.load(options.font);
    const name = direct ? path : freeName(path, header.pictures ? ".frames" : ".cast");
    const fresh = !existsSync(name);
    const lines = await LineFile.create(name, direct && options.force === true);
    lines.add(headerLine(header));
    const error = await lines.drained();
    const take = new Take(path, lines, fresh, options);
    if (!error) return take;
    await take.discard();
    throw error;
  }

  private constructor(path: string, lines: LineFile, fresh: boolean, options: TakeOptions) {
    this.path = path;
    this.lines = lines;
    this.#fresh = fresh;
    this.#options = options;
  }

  add(moments: Moment[], throttle: (paused: boolean) => void): void {
    for (const moment of moments)
      if (moment.kind === "marker") this.#notes.add(`at ${clock(moment.time)}, ${moment.label}`);
    this.#empty = false;
    this.#time = moments.at(-1)?.time ?? this.#time;
    this.lines.add(moments.map(momentLine).join(""));
    if (this.#paused || this.lines.waitingChars < WAITING_CHARS) return;
    this.#paused = true;
    throttle(true);
    void this.lines.drained().then(() => {
      this.#paused = false;
      throttle(false);
    });
  }

  /** For a recording that was refused after its file had been created. */
  async discard(): Promise<void> {
    await this.lines.close();
    if (this.#fresh) rmSync(this.lines.path, { force: true });
  }

  /** Resolves with one line that says what was written. */
  async finish(progress: (fraction: number) => void): Promise<string> {
    const { path } = this.lines;
    const error = await this.lines.close();
    const kept = quote(path, 200);
    if (error) throw new CallError(`the recording ended early: ${messageOf(error)}; ${kept} is valid up to there`);
    if (!existsSync(path)) throw new CallError(`${kept} was moved or deleted during the recording`);
    if (this.#empty && path !== this.path) {
      await this.discard();
      throw new CallError("the recording ended before any picture came, so nothing was written");
    }
    const notes = [...this.#notes].slice(0, 1);
    if (path === this.path) return [describe(path, clock(this.#time)), ...notes].join("; ");
    try {
      const said = await exportTo(await openCast(path), this.path, { ...this.#options, progress, sourceFile: path });
      rmSync(path, { force: true });
      return [said, ...notes].join("; ");
    } catch (cause) {
      throw new CallError(`${messageOf(cause)}; the recording is kept as ${kept}, which export takes`);
    }
  }
}
