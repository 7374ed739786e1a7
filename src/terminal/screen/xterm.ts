// Creates @xterm/headless terminals, and is the only file that reaches into them. Its version is pinned for that reason.

import { Unicode11Addon } from "@xterm/addon-unicode11";
import headless, { type Terminal } from "@xterm/headless";

interface Core {
  _inputHandler: { parse(text: string): unknown };
  coreService: { isCursorHidden: boolean };
  buffer: { scrollTop: number; scrollBottom: number };
}

export function createTerminal(cols: number, rows: number, scrollback: number): Terminal {
  const terminal = new headless.Terminal({ cols, rows, scrollback, allowProposedApi: true, logLevel: "off" });
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  return terminal;
}

/** The public `write` goes through a timer, throws above 50 MB pending, and stops for good if a handler throws. */
export function writeNow(terminal: Terminal, text: string): void {
  coreOf(terminal)._inputHandler.parse(text);
}

export function cursorHidden(terminal: Terminal): boolean {
  return coreOf(terminal).coreService.isCursorHidden;
}

/** The scroll region's rows, counted from 1, unless it is the whole screen. */
export function scrollRegion(terminal: Terminal): [number, number] | undefined {
  const { scrollTop, scrollBottom } = coreOf(terminal).buffer;
  return scrollTop === 0 && scrollBottom === terminal.rows - 1 ? undefined : [scrollTop + 1, scrollBottom + 1];
}

function coreOf(terminal: Terminal): Core {
  return (terminal as unknown as { _core: Core })._core;
}
