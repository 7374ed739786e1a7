// What a shell's prompt undoes of the modes that a program left behind when it died. Nothing else would, and later
// output would be garbled, or never reach the log.

import type { Emulator } from "./screen/emulator.ts";

/** Line editors set these for themselves, so they are undone only after a full-screen program. */
export const LEAVE_FULL_SCREEN = "\x1b[?1049l\x1b[?1l\x1b>\x1b[m";

/** Output that sets back those modes that are not as a new terminal has them, and leaves the cursor where it is. */
export function undoLeftovers({ modes, printing }: Emulator): string {
  const moves = printing.region || printing.origin;
  return [
    moves && "\x1b7\x1b[?6l\x1b[r\x1b8",
    printing.charset && "\x0f\x1b(B",
    !printing.autowrap && "\x1b[?7h",
    printing.inserting && "\x1b[4l",
    printing.newline && "\x1b[20l",
    !printing.graphemes && "\x1b[?2027h",
    modes.cursorHidden && "\x1b[?25h",
    modes.frameOpen && "\x1b[?2026l",
    modes.mouse && "\x1b[?9;1000;1002;1003l",
    modes.mouseEncoding !== "default" && "\x1b[?1005;1006;1015;1016l",
    modes.extendedKeys && "\x1b[<99u\x1b[>4m",
  ]
    .filter(Boolean)
    .join("");
}
