// The terminal's modes. The emulator is their one owner: xterm.js keeps most, and the rest are added to its parser here.

import type { Terminal } from "@xterm/headless";
import { cursorHidden } from "./xterm.ts";

export interface Modes {
  readonly alternate: boolean;
  readonly cursorHidden: boolean;
  readonly paste: boolean;
  readonly applicationCursor: boolean;
  readonly applicationKeypad: boolean;
  /** The program is in the middle of drawing a frame (synchronized output, mode 2026). */
  readonly frameOpen: boolean;
  /** How it asked to be told keys such as Shift+Enter: `CSI 13;2u` (kitty) or `CSI 27;2;13~` (modifyOtherKeys). */
  readonly extendedKeys: false | "kitty" | "modifyOtherKeys";
  readonly mouse: boolean;
  /** `x10`: presses. `vt200`: releases and the wheel too. `drag`: moves with a button down too. `any`: every move. */
  readonly mouseTracking: "none" | "x10" | "vt200" | "drag" | "any";
  readonly mouseEncoding: "default" | keyof typeof MOUSE_ENCODINGS;
}

const MOUSE_ENCODINGS = { utf8: 1005, sgr: 1006, urxvt: 1015, "sgr-pixels": 1016 } as const;
/** The kitty protocol asks terminals to bound their stack of flags. */
const KITTY_DEPTH = 16;

export const FIRST_MODES: Modes = {
  alternate: false,
  cursorHidden: false,
  paste: false,
  applicationCursor: false,
  applicationKeypad: false,
  frameOpen: false,
  extendedKeys: false,
  mouse: false,
  mouseTracking: "none",
  mouseEncoding: "default",
};

export class ModeKeeper {
  readonly #terminal: Terminal;
  #mouseEncoding = FIRST_MODES.mouseEncoding;
  #modifyOtherKeys = false;
  /** Each screen has its own stack. The query goes unanswered, since keys that have a plain form are sent in it. */
  #kittyFlags = { normal: [0], alternate: [0] };

  constructor(terminal: Terminal) {
    this.#terminal = terminal;
    const on = (prefix: string, final: string, see: (params: number[]) => void) =>
      terminal.parser.registerCsiHandler({ prefix, final }, (params) => {
        see(params.filter((param) => typeof param === "number"));
        return false;
      });
    on("?", "h", (modes) => this.#set(modes, true));
    on("?", "l", (modes) => this.#set(modes, false));
    on(">", "m", ([resource, level]) => {
      if (!resource || resource === 4) this.#modifyOtherKeys = Boolean(level);
    });
    on(">", "u", ([flags = 0]) => {
      if (this.#kitty.push(flags) > KITTY_DEPTH) this.#kitty.shift();
    });
    on("<", "u", ([count]) => this.#kitty.splice(-(count || 1)));
    on("=", "u", ([flags = 0, how]) => {
      const old = this.#kitty.pop() ?? 0;
      this.#kitty.push(how === 2 ? old | flags : how === 3 ? old & ~flags : flags);
    });
    terminal.parser.registerEscHandler({ final: "c" }, () => {
      this.#mouseEncoding = FIRST_MODES.mouseEncoding;
      this.#modifyOtherKeys = false;
      this.#kittyFlags = { normal: [0], alternate: [0] };
      return false;
    });
  }

  get modes(): Modes {
    const { modes, buffer } = this.#terminal;
    return {
      alternate: buffer.active.type === "alternate",
      cursorHidden: cursorHidden(this.#terminal),
      paste: modes.bracketedPasteMode,
      applicationCursor: modes.applicationCursorKeysMode,
      applicationKeypad: modes.applicationKeypadMode,
      frameOpen: modes.synchronizedOutputMode,
      extendedKeys: this.#kitty.at(-1) ? "kitty" : this.#modifyOtherKeys && "modifyOtherKeys",
      mouse: modes.mouseTrackingMode !== "none",
      mouseTracking: modes.mouseTrackingMode,
      mouseEncoding: this.#mouseEncoding,
    };
  }

  /** What a viewer's terminal needs beyond what xterm.js serializes. */
  serialize(): string {
    const encoding = this.#mouseEncoding === "default" ? "" : `\x1b[?${MOUSE_ENCODINGS[this.#mouseEncoding]}h`;
    return encoding + (cursorHidden(this.#terminal) ? "\x1b[?25l" : "");
  }

  get #kitty(): number[] {
    return this.#kittyFlags[this.#terminal.buffer.active.type];
  }

  #set(modes: number[], on: boolean): void {
    for (const mode of modes) {
      const [name] = Object.entries(MOUSE_ENCODINGS).find(([, number]) => number === mode) ?? [];
      if (name && on) this.#mouseEncoding = name as Modes["mouseEncoding"];
      else if (name === this.#mouseEncoding) this.#mouseEncoding = "default";
    }
  }
}
