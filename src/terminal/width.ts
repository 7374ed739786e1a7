// How many cells text takes. The log, the emulator and the web page all measure with this, so they wrap alike.
// @xterm/addon-unicode-graphemes is not used: under Node it misreads its own table, and gives 🚀 one cell.

import { Unicode11Addon } from "@xterm/addon-unicode11";
import type { Terminal } from "@xterm/headless";

type Width = 0 | 1 | 2;

/**
 * The cell that a character ends up in, packed as xterm.js expects: whether the character joined the cell before it,
 * the cell's width, and what may join it next. 0 stands for no cell, as after a control or a sequence.
 */
export type Cluster = number;

const NEXT = { nothing: 0, emojiPart: 1, emoji: 2, flagHalf: 3, emojiStyle: 4 };
const ZERO_WIDTH_JOINER = 0x200d;
const EMOJI_STYLE = 0xfe0f;
/** Set (the default), an emoji made of several characters takes two cells. Reset, each character counts by itself. */
const GRAPHEME_MODE = 2027;

let unicode11: { wcwidth(code: number): Width } | undefined;

export const joins = (cluster: Cluster) => (cluster & 1) === 1;
export const widthOf = (cluster: Cluster) => (cluster >> 1) & 3;
/** `#`, `*` and the digits, as in 1️⃣. */
const isKeycap = (code: number) => code === 0x23 || code === 0x2a || (code >= 0x30 && code <= 0x39);
const pack = (next: number, width: number, joined: boolean) => (next << 3) | (width << 1) | Number(joined);

export function clusterOf(code: number, before: Cluster, graphemes = true): Cluster {
  if (code < 0x7f) return pack(isKeycap(code) ? NEXT.emojiStyle : NEXT.nothing, 1, false);
  const width = wcwidth(code);
  const next = graphemes ? before >> 3 : NEXT.nothing;
  if (width === 0) {
    if (code === EMOJI_STYLE && (next === NEXT.emojiPart || next === NEXT.emojiStyle)) return pack(next, 2, true);
    return pack(
      code === ZERO_WIDTH_JOINER && next === NEXT.emojiPart ? NEXT.emoji : NEXT.nothing,
      widthOf(before),
      true,
    );
  }
  const char = String.fromCodePoint(code);
  if (!/\p{Emoji}/u.test(char)) return pack(NEXT.nothing, width, false);
  if (/\p{RI}/u.test(char)) return next === NEXT.flagHalf ? pack(NEXT.nothing, 2, true) : pack(NEXT.flagHalf, 1, false);
  const joined = next === NEXT.emoji || (next === NEXT.emojiPart && /\p{EMod}/u.test(char));
  return pack(NEXT.emojiPart, joined ? 2 : width, joined);
}

export function cellsOf(text: string): number {
  let cells = 0;
  let cluster = 0;
  for (const char of text) {
    const before = cluster;
    cluster = clusterOf(char.codePointAt(0) ?? 0, before);
    cells += widthOf(cluster) - (joins(cluster) ? widthOf(before) : 0);
  }
  return cells;
}

/** Makes an xterm.js terminal measure in this way, and obey mode 2027. `answer` gets the reply to a query for that mode. */
export function useWidths(terminal: Pick<Terminal, "unicode" | "parser">, answer?: (text: string) => void): void {
  const { unicode, parser } = terminal;
  for (const version of ["graphemes", "characters"]) {
    const charProperties = (code: number, before: Cluster) => clusterOf(code, before, version === "graphemes");
    unicode.register({ version, wcwidth, charProperties });
  }
  const use = (graphemes: boolean) => {
    unicode.activeVersion = graphemes ? "graphemes" : "characters";
    return false;
  };
  use(true);
  parser.registerEscHandler({ final: "c" }, () => use(true));
  for (const final of ["h", "l"]) {
    parser.registerCsiHandler({ prefix: "?", final }, (modes) => modes.includes(GRAPHEME_MODE) && use(final === "h"));
  }
  parser.registerCsiHandler({ prefix: "?", intermediates: "$", final: "p" }, ([mode]) => {
    if (mode === GRAPHEME_MODE) answer?.(`\x1b[?${mode};${joinsGraphemes(terminal) ? 1 : 2}$y`);
    return mode === GRAPHEME_MODE;
  });
}

export function joinsGraphemes({ unicode }: Pick<Terminal, "unicode">): boolean {
  return unicode.activeVersion === "graphemes";
}

/** Unicode 11's table, and two cells for the emoji that the JavaScript engine has learned since. */
function wcwidth(code: number): Width {
  if (!unicode11) {
    const register = (given: typeof unicode11) => {
      unicode11 = given;
    };
    new Unicode11Addon().activate({ unicode: { register } } as never);
  }
  if (code >= 0x1f300 && /\p{Emoji_Presentation}/u.test(String.fromCodePoint(code))) return 2;
  return unicode11?.wcwidth(code) ?? 1;
}
