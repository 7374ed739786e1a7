// Fits a screen of the session's own size into its pane, by the size of the type. Type never gets too small to read:
// beyond that, the lines of a log wrap, and the pane scrolls after the cursor.

import type { Terminal } from "@xterm/xterm";
import { LIMITS } from "../../protocol/limits.ts";
import { byId } from "./dom.ts";

const FONT = { readable: 11, wrapped: 13, fitted: 14, largest: 16, step: 0.25 };

const stage = byId("terminal-stage");

/** How many times the screen, as it is drawn now, goes into the pane. */
function room(terminal: Terminal): { across: number; down: number } {
  stage.classList.remove("wrapped");
  const whole = terminal.element;
  const screen = whole?.querySelector<HTMLElement>(".xterm-screen");
  if (!whole || !screen?.offsetWidth) return { across: 1, down: 1 };
  const scrollBar = whole.offsetWidth - screen.offsetWidth;
  return {
    across: (stage.clientWidth - scrollBar) / screen.offsetWidth,
    down: stage.offsetHeight / screen.offsetHeight,
  };
}

export function scale(terminal: Terminal): void {
  if (!stage.offsetWidth) return;
  const { options } = terminal;
  const largestThatFits = () => {
    const { across, down } = room(terminal);
    return Math.min(FONT.largest, (options.fontSize ?? FONT.fitted) * Math.min(across, down));
  };
  // Cells are whole pixels high, so the estimate starts a little large and steps down.
  const estimate = Math.max(FONT.readable, Math.min(FONT.largest, Math.ceil(largestThatFits()) + 1));
  for (let size = estimate; size >= FONT.readable; size -= FONT.step) {
    options.fontSize = size;
    if (size <= largestThatFits()) break;
  }
  // A full-screen program's picture would be ruined by wrapping.
  if (room(terminal).across < 1 && terminal.buffer.active.type === "normal") {
    options.fontSize = FONT.wrapped;
    stage.classList.add("wrapped");
  }
  revealCursor(terminal);
}

/** The size at which the session would fill the pane. */
export function fittingSize(terminal: Terminal): { cols: number; rows: number } {
  terminal.options.fontSize = FONT.fitted;
  const { across, down } = room(terminal);
  scale(terminal);
  const clamp = (count: number, { min, max }: { min: number; max: number }) =>
    Math.max(min, Math.min(max, Math.floor(count)));
  return { cols: clamp(terminal.cols * across, LIMITS.cols), rows: clamp(terminal.rows * down, LIMITS.rows) };
}

export function revealCursor(terminal: Terminal): void {
  const row = stage.querySelector(".xterm-rows")?.children[terminal.buffer.active.cursorY];
  if (!(row instanceof HTMLElement)) return;
  const bottom = row.offsetTop + row.offsetHeight;
  stage.scrollTop = Math.max(bottom - stage.clientHeight, Math.min(row.offsetTop, stage.scrollTop));
}
