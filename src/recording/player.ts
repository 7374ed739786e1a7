// Plays recorded output into an emulator, through the same gate as a live session's: a cast may come from anywhere.

import type { Size } from "../terminal/log/history.ts";
import { plainLength, Scanner } from "../terminal/scanner.ts";
import { Emulator } from "../terminal/screen/emulator.ts";
import { clampCount, ScreenWriter } from "../terminal/screen/screen-writer.ts";
import type { Moment } from "./timeline.ts";

export class Player {
  readonly emulator: Emulator;
  readonly #writer: ScreenWriter;
  readonly #scanner: Scanner;

  constructor({ cols, rows }: Size) {
    const nobodyAsked = () => {};
    // Some scrollback is kept because a terminal that grows taller pulls rows back from it.
    const emulator = new Emulator(cols, rows, nobodyAsked);
    const writer = new ScreenWriter(emulator, nobodyAsked);
    this.emulator = emulator;
    this.#writer = writer;
    this.#scanner = new Scanner({
      text: (text) => writer.text(text),
      control: (char) => writer.control(char),
      escape: (name) => writer.escape(name),
      csi: (csi) => writer.csi(clampCount(csi, emulator.cols, emulator.rows)),
      string: (kind, payload, terminator) => writer.string(kind, payload, terminator),
    });
  }

  get size(): Size {
    return { cols: this.emulator.cols, rows: this.emulator.rows };
  }

  /** Returns the output as a viewer should get it: whole sequences only, and no queries. */
  play(moment: Moment): string {
    if (moment.kind === "resize") this.emulator.resize(moment.cols, moment.rows);
    if (moment.kind !== "output") return "";
    const { text } = moment;
    if (this.#scanner.idle && this.emulator.takesPlain && plainLength(text) === text.length) {
      this.emulator.writePlain(text);
      return text;
    }
    this.#scanner.push(text);
    return this.#writer.flush();
  }
}
