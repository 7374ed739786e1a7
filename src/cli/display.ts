// The person's own terminal, while it shows a session.

import { writeSync } from "node:fs";
import type { Engine } from "../daemon/engine.ts";

/** Undoes every mode that a program may have set, without touching what is on the screen. */
const PLAIN_MODES = [
  "\x18\x1b[0m\x1b(B\x0f\x1b7\x1b[r\x1b8\x1b[4l\x1b>\x1b[0 q\x1b[?7h\x1b[?25h",
  ...[1, 5, 9, 45, 66, 1000, 1002, 1003, 1004, 1005, 1006, 1015, 1016, 2004, 2026].map((mode) => `\x1b[?${mode}l`),
].join("");
const ALTERNATE_SWITCH = /\x1b\[\?(?:\d+;)*(?:47|1047|1049)(?:;\d+)*([hl])/g;

export class Display {
  readonly #engine: Engine;
  #drawn = false;
  #alternate = false;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  redraw(screen: string): void {
    // The first time, what the person had on their screen is scrolled away instead of erased.
    const makeRoom = this.#drawn ? this.#undo() : "\r\n".repeat(process.stdout.rows || 0);
    this.#drawn = true;
    this.write(`${makeRoom}\x1b[H\x1b[J${screen}`);
  }

  write(text: string): void {
    for (const [, how] of text.matchAll(ALTERNATE_SWITCH)) this.#alternate = how === "h";
    // Node's raw mode still turns LF into CRLF, which would move the cursor to the margin. IND only moves it down.
    if (process.stdout.write(text.replace(/(?<!\r)\n/g, "\x1bD")) || process.stdout.listenerCount("drain") > 0) return;
    this.#engine.throttle(true);
    process.stdout.once("drain", () => this.#engine.throttle(false));
  }

  restore(): void {
    try {
      if (this.#drawn) writeSync(1, `${this.#undo()}\r\n`);
      this.#drawn = false;
      process.stdin.setRawMode(false);
    } catch {
      // The window has been closed.
    }
  }

  #undo(): string {
    const leave = this.#alternate ? "\x1b[?1049l" : "";
    this.#alternate = false;
    return leave + PLAIN_MODES;
  }
}
