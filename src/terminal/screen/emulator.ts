// The screen that a program draws on. Plain text waits until somebody looks, and what has scrolled out of reach by then is skipped.

import { SerializeAddon } from "@xterm/addon-serialize";
import type { Terminal } from "@xterm/headless";
import { LIMITS } from "../../protocol/limits.ts";
import { COLOURS, startOfLastLines } from "../scanner.ts";
import { FIRST_MODES, ModeKeeper, type Modes } from "./modes.ts";
import { createTerminal, FIRST_PRINTING, nextTabStop, type Printing, printingOf, writeNow } from "./xterm.ts";

export type { Modes };

/** Waiting text is trimmed at this size; if it is still larger, emulating it takes about 20 ms. */
const WAITING_CHARS = 768 * 1024;
/** A program that trickles its output makes many small pieces, which are joined at this count. */
const WAITING_PIECES = 1024;
const BYTES_PER_CELL = 12;
const TAB_STOP = 8;

export class Emulator {
  readonly #scrollback: number;
  readonly #answer: (text: string) => void;
  #terminal: Terminal | undefined;
  #keeper: ModeKeeper | undefined;
  #serializer: SerializeAddon | undefined;
  #waiting: string[] = [];
  #waitingChars = 0;
  #queued = "";
  #modes: Modes | undefined = FIRST_MODES;
  #printing: Printing | undefined = FIRST_PRINTING;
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
      this.#keeper = new ModeKeeper(this.#terminal);
    }
    if (this.#waiting.length > 0) {
      this.#trim();
      this.#waitingChars = 0;
      writeNow(this.#terminal, this.#waiting.splice(0).join(""));
    }
    const queued = this.#queued;
    this.#queued = "";
    if (queued) writeNow(this.#terminal, queued);
    return this.#terminal;
  }

  /** Plain text changes no mode, so this applies none of it. */
  get modes(): Modes {
    if (!this.#modes) this.flush();
    this.#modes ??= this.#keeper?.modes ?? FIRST_MODES;
    return this.#modes;
  }

  get printing(): Printing {
    if (!this.#printing) this.flush();
    this.#printing ??= this.#terminal ? printingOf(this.#terminal) : FIRST_PRINTING;
    return this.#printing;
  }

  /** Inside a scroll region, text does not push everything before it away. */
  get takesPlain(): boolean {
    return !this.printing.region;
  }

  nextTabStop(x: number): number {
    if (!this.#printing) this.flush();
    return this.#terminal ? nextTabStop(this.#terminal, x) : Math.min(this.cols - 1, x - (x % TAB_STOP) + TAB_STOP);
  }

  get allocatedBytes(): number {
    return this.#waitingChars * 2 + (this.#terminal?.buffer.normal.length ?? 0) * (this.cols * BYTES_PER_CELL + 200);
  }

  write(text: string): void {
    this.queue(text, true);
    this.flush();
  }

  /** Takes whole tokens, to be applied by `flush` or when somebody asks what they may have changed. */
  queue(text: string, setsModes: boolean): void {
    this.#queued += text;
    if (setsModes) this.#modes = this.#printing = undefined;
  }

  flush(): void {
    if (this.#queued) void this.terminal;
  }

  /** Takes text that `plainLength` accepted, while `takesPlain` holds. */
  writePlain(text: string): void {
    this.flush();
    this.#waiting.push(text);
    this.#waitingChars += text.length;
    if (this.#waitingChars < WAITING_CHARS && this.#waiting.length < WAITING_PIECES) return;
    this.#trim();
    if (this.#waitingChars >= WAITING_CHARS / 2) void this.terminal;
  }

  resize(cols: number, rows: number): void {
    this.terminal.resize(cols, rows);
    this.#printing = undefined;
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
    const { region, graphemes } = this.printing;
    return [
      this.#serializer.serialize({ scrollback }),
      region ? `\x1b[${region.join(";")}r\x1b[${cursorY + 1};${cursorX + 1}H` : "",
      this.#keeper?.serialize(),
      graphemes ? "" : "\x1b[?2027l",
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
    const pieces = this.#waiting;
    let text = "";
    let cut = 0;
    // Only the last pieces are joined, more of them each time, until they hold enough lines.
    for (let count = 1; cut < 2 && pieces.length > 0; count *= 2) {
      text = pieces.splice(-count).join("") + text;
      cut = startOfLastLines(text, this.#scrollback + 2 * this.rows);
      if (cut > 0 && text[cut - 2] !== "\r") cut = text.lastIndexOf("\r\n", cut - 2) + 2;
    }
    if (cut >= 2) text = `\r${coloursAfter([...pieces, text.slice(0, cut)])}${text.slice(cut)}`;
    this.#waiting = [text];
    this.#waitingChars = text.length;
  }
}

/** The colour sequences of `pieces` since the last that resets them all. */
function coloursAfter(pieces: string[]): string {
  let colours = "";
  for (const piece of pieces.filter((each) => each.includes("\x1b")).reverse()) {
    const reset = Math.max(piece.lastIndexOf("\x1b[0m"), piece.lastIndexOf("\x1b[m"));
    colours = (piece.slice(Math.max(0, reset)).match(COLOURS)?.join("") ?? "") + colours;
    if (reset >= 0) break;
  }
  return colours;
}
