// The screen that a program draws on. Plain text waits until somebody looks, and what has scrolled out of reach by then is skipped.

import { SerializeAddon } from "@xterm/addon-serialize";
import type { Terminal } from "@xterm/headless";
import { COLOURS, startOfLastLines } from "../log/scanner.ts";
import { LIMITS } from "../protocol/limits.ts";
import { createTerminal, cursorHidden, scrollRegion, usesSgrMouse, writeNow } from "./xterm.ts";

export interface Modes {
  alternate: boolean;
  cursorHidden: boolean;
  mouse: boolean;
  paste: boolean;
  applicationCursor: boolean;
  applicationKeypad: boolean;
}

/** Waiting text is trimmed at this size; if it is still larger, emulating it takes about 20 ms. */
const WAITING_CHARS = 768 * 1024;
const BYTES_PER_CELL = 12;

export class Emulator {
  readonly #scrollback: number;
  readonly #answer: (text: string) => void;
  #terminal: Terminal | undefined;
  #serializer: SerializeAddon | undefined;
  #waiting = "";
  cols: number;
  rows: number;

  /** `answer` gets what the terminal replies to a program's queries. */
  constructor(cols: number, rows: number, answer: (text: string) => void, scrollback: number = LIMITS.scrollbackRows) {
    this.cols = cols;
    this.rows = rows;
    this.#answer = answer;
    this.#scrollback = scrollback;
  }

  /** The terminal, with everything written so far applied. */
  get terminal(): Terminal {
    if (!this.#terminal) {
      this.#terminal = createTerminal(this.cols, this.rows, this.#scrollback);
      this.#terminal.onData(this.#answer);
    }
    if (this.#waiting) {
      this.#trim();
      const text = this.#waiting;
      this.#waiting = "";
      writeNow(this.#terminal, text);
    }
    return this.#terminal;
  }

  /** Plain text changes no mode, so this applies none of it. */
  get modes(): Modes {
    const terminal = this.#terminal;
    const modes = terminal?.modes;
    return {
      alternate: terminal?.buffer.active.type === "alternate",
      cursorHidden: terminal !== undefined && cursorHidden(terminal),
      mouse: modes !== undefined && modes.mouseTrackingMode !== "none",
      paste: modes?.bracketedPasteMode ?? false,
      applicationCursor: modes?.applicationCursorKeysMode ?? false,
      applicationKeypad: modes?.applicationKeypadMode ?? false,
    };
  }

  /** Inside a scroll region, text does not push everything before it away. */
  get takesPlain(): boolean {
    return !this.#terminal || !scrollRegion(this.#terminal);
  }

  get allocatedBytes(): number {
    return this.#waiting.length * 2 + (this.#terminal?.buffer.normal.length ?? 0) * (this.cols * BYTES_PER_CELL + 200);
  }

  write(text: string): void {
    writeNow(this.terminal, text);
  }

  /** Takes text that `plainLength` accepted, while `takesPlain` holds. */
  writePlain(text: string): void {
    this.#waiting += text;
    if (this.#waiting.length < WAITING_CHARS) return;
    this.#trim();
    if (this.#waiting.length >= WAITING_CHARS / 2) this.write("");
  }

  resize(cols: number, rows: number): void {
    this.terminal.resize(cols, rows);
    this.cols = cols;
    this.rows = rows;
  }

  /** Output that brings a fresh terminal of this size to the present screen and modes. */
  serialize(scrollback: number): string {
    const terminal = this.terminal;
    if (!this.#serializer) {
      this.#serializer = new SerializeAddon();
      terminal.loadAddon(this.#serializer);
    }
    const { cursorX, cursorY } = terminal.buffer.active;
    const region = scrollRegion(terminal);
    return [
      this.#serializer.serialize({ scrollback }),
      region ? `\x1b[${region.join(";")}r\x1b[${cursorY + 1};${cursorX + 1}H` : "",
      usesSgrMouse(terminal) ? "\x1b[?1006h" : "",
      cursorHidden(terminal) ? "\x1b[?25l" : "",
    ].join("");
  }

  dispose(): void {
    this.#terminal?.dispose();
  }

  /**
   * Keeps enough lines to reach the bottom row from anywhere and then fill screen and scrollback afresh.
   * Of the text before them, only the colours that are still in force can show.
   */
  #trim(): void {
    const text = this.#waiting;
    let cut = startOfLastLines(text, this.#scrollback + 2 * this.rows);
    if (cut > 0 && text[cut - 2] !== "\r") cut = text.lastIndexOf("\r\n", cut - 2) + 2;
    if (cut < 2) return;
    const skipped = text.slice(0, cut);
    const reset = skipped.includes("\x1b")
      ? Math.max(0, ...["\x1b[0m", "\x1b[m"].map((r) => skipped.lastIndexOf(r)))
      : cut;
    this.#waiting = `\r${skipped.slice(reset).match(COLOURS)?.join("") ?? ""}${text.slice(cut)}`;
  }
}
