// The person's own terminal, while it shows a session.

import { writeSync } from "node:fs";
import { LIMITS } from "../protocol/limits.ts";
import { sameSize } from "../session/attached-size.ts";
import type { Size } from "../terminal/log/history.ts";
import { Viewport } from "./viewport.ts";

/** Undoes every mode that a program may have set, without touching what is on the screen. */
const PLAIN_MODES = [
  "\x18\x1b]8;;\x1b\\\x1b[0m\x1b(B\x0f\x1b7\x1b[?69l\x1b[r\x1b8\x1b[4l\x1b[20l\x1b>\x1b[0 q\x1b[?7h\x1b[?25h",
  ...[1, 5, 9, 45, 66, 1000, 1002, 1003, 1004, 1005, 1006, 1015, 1016, 2004, 2026, 2031, 2048].map(
    (mode) => `\x1b[?${mode}l`,
  ),
].join("");
const MODE_SWITCH = /\x1b\[\?([\d;]+)([hl])|\x1bc/g;
/** Leaving the alternate screen or origin mode moves the cursor, so they are undone only if they were set. */
const UNDO_IF_SET: Record<string, string> = { 6: "\x1b[?6l\x1b[999H", 47: "\x1b[?1049l" };
const SAVE_TITLE = "\x1b[22;0t";
const RESTORE_TITLE = "\x1b[23;0t";

export class Display {
  readonly #title: string;
  readonly #set = new Set<string>();
  #drawn = false;
  /** Only while the session has another size than the window. */
  #viewport: Viewport | undefined;

  constructor(title: string) {
    this.#title = title;
  }

  get fits(): boolean {
    return this.#viewport === undefined;
  }

  redraw(screen: string, size: Size): void {
    const window = windowSize() ?? size;
    this.#viewport?.close();
    // The first time, what the person had on their screen is scrolled away instead of erased.
    const first = `${SAVE_TITLE}\x1b]2;${this.#title}\x07${"\r\n".repeat(window.rows)}`;
    this.#send(`${this.#drawn ? this.#undo() : first}\x1b[H\x1b[J`);
    this.#drawn = true;
    this.#viewport = sameSize(size, window) ? undefined : new Viewport(size, window, (text) => this.#send(text));
    this.write(screen);
    this.#viewport?.paint();
  }

  write(text: string): void {
    if (this.#viewport) this.#viewport.write(text);
    else this.#send(text);
  }

  restore(): void {
    try {
      this.#viewport?.paint();
      this.#viewport?.close();
      this.#viewport = undefined;
      if (this.#drawn) writeSync(1, `${this.#undo()}${RESTORE_TITLE}\r\n\x1b[J`);
      this.#drawn = false;
      process.stdin.setRawMode(false);
    } catch {
      // The window has been closed.
    }
  }

  #send(text: string): void {
    for (const [, modes, how] of text.matchAll(MODE_SWITCH)) {
      if (modes === undefined) this.#set.clear();
      for (const given of modes?.split(";") ?? []) {
        const mode = given === "1047" || given === "1049" ? "47" : given;
        if (how === "h" && mode in UNDO_IF_SET) this.#set.add(mode);
        else this.#set.delete(mode);
      }
    }
    // Node's raw mode still turns LF into CRLF, which would move the cursor to the margin. IND only moves it down.
    process.stdout.write(text.replace(/(?<!\r)\n/g, "\x1bD"));
  }

  #undo(): string {
    const set = Object.entries(UNDO_IF_SET).flatMap(([mode, undo]) => (this.#set.delete(mode) ? undo : []));
    return set.join("") + PLAIN_MODES;
  }
}

/** Within the sizes that a session can have. Undefined for a terminal that does not tell its size. */
export function windowSize(): Size | undefined {
  const { columns, rows } = process.stdout;
  if (!columns || !rows) return undefined;
  return { cols: Math.max(LIMITS.cols.min, Math.min(LIMITS.cols.max, columns)), rows: Math.min(LIMITS.rows.max, rows) };
}
