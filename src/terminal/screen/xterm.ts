// Creates @xterm/headless terminals, and is the only file that reaches into them. Its version is pinned for that reason.

import { release } from "node:os";
import headless, { type IWindowsPty, type Terminal } from "@xterm/headless";
import { SYSTEM } from "../../os/system.ts";
import { joinsGraphemes, useWidths } from "../width.ts";

interface Core {
  _inputHandler: { parse(text: string): unknown; eraseInDisplay(how: { params: number[] }): boolean };
  _charsetService: { charset: Printing["charset"] };
  coreService: { isCursorHidden: boolean };
  optionsService: { rawOptions: { convertEol: boolean } };
  buffer: { scrollTop: number; scrollBottom: number; nextStop(x: number): number };
}

/** The modes that decide where text lands, and as which characters. */
export interface Printing {
  readonly autowrap: boolean;
  readonly reverseWrap: boolean;
  readonly origin: boolean;
  readonly inserting: boolean;
  /** A line feed returns the carriage too. */
  readonly newline: boolean;
  readonly graphemes: boolean;
  /** What ASCII characters stand for, as in the line-drawing set. */
  readonly charset?: Record<string, string | undefined>;
  /** The scroll region's rows, counted from 1, unless it is the whole screen. */
  readonly region?: [number, number];
}

export const FIRST_PRINTING: Printing = {
  autowrap: true,
  reverseWrap: false,
  origin: false,
  inserting: false,
  newline: false,
  graphemes: true,
};

/** ConPTY repaints the screen after a resize, so a terminal behind it must not move rows by itself. */
export function windowsPty(platform = SYSTEM.platform, version = release()): IWindowsPty | undefined {
  return platform === "win32" ? { backend: "conpty", buildNumber: Number(version.split(".")[2]) } : undefined;
}

export function createTerminal(cols: number, rows: number, scrollback: number, pty = windowsPty()): Terminal {
  const options = { cols, rows, scrollback, windowsPty: pty ?? {} };
  const terminal = new headless.Terminal({ ...options, allowProposedApi: true, logLevel: "off" });
  useWidths(terminal, (answer) => terminal.input(answer, false));
  // Erasing up to the very last cell makes xterm.js 6 touch a row below the screen, and throw. It is a whole erase.
  for (const prefix of ["", "?"]) {
    terminal.parser.registerCsiHandler({ prefix, final: "J" }, (params) => {
      const { cursorX, cursorY } = terminal.buffer.active;
      if (params[0] !== 1 || cursorX < terminal.cols - 1 || cursorY < terminal.rows - 1) return false;
      return coreOf(terminal)._inputHandler.eraseInDisplay({ params: [2] });
    });
  }
  return terminal;
}

/** The public `write` goes through a timer, throws above 50 MB pending, and stops for good if a handler throws. */
export function writeNow(terminal: Terminal, text: string): void {
  coreOf(terminal)._inputHandler.parse(text);
}

export function cursorHidden(terminal: Terminal): boolean {
  return coreOf(terminal).coreService.isCursorHidden;
}

export function printingOf(terminal: Terminal): Printing {
  const { modes, rows } = terminal;
  const { _charsetService, optionsService, buffer } = coreOf(terminal);
  const whole = buffer.scrollTop === 0 && buffer.scrollBottom === rows - 1;
  return {
    autowrap: modes.wraparoundMode,
    reverseWrap: modes.reverseWraparoundMode,
    origin: modes.originMode,
    inserting: modes.insertMode,
    newline: optionsService.rawOptions.convertEol,
    graphemes: joinsGraphemes(terminal),
    charset: _charsetService.charset,
    region: whole ? undefined : [buffer.scrollTop + 1, buffer.scrollBottom + 1],
  };
}

export function nextTabStop(terminal: Terminal, x: number): number {
  return coreOf(terminal).buffer.nextStop(x);
}

function coreOf(terminal: Terminal): Core {
  return (terminal as unknown as { _core: Core })._core;
}
