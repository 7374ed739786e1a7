// Key names, in tmux's or Playwright's spelling, and the bytes that an xterm sends for them in its present modes.

import { CallError, quote } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Modes } from "../terminal/screen/emulator.ts";
import { type Gesture, parseGesture } from "./mouse.ts";

export interface Key {
  /** One character, or a name from the tables below. */
  name: string;
  shift: boolean;
  alt: boolean;
  ctrl: boolean;
  /** For a click or a turn of the wheel, whose bytes come from `encodeGesture`. */
  mouse?: Gesture;
}

type KeyModes = Pick<Modes, "applicationCursor" | "applicationKeypad"> & Partial<Pick<Modes, "extendedKeys">>;

const table = <T>(entries: Record<string, T>) => new Map(Object.entries(entries));

const CHARACTERS = table({ enter: "\r", tab: "\t", escape: "\x1b", backspace: "\x7f", space: " " });
const CURSOR = table({ up: "A", down: "B", right: "C", left: "D", home: "H", end: "F" });
const LOW_FUNCTION = table({ f1: "P", f2: "Q", f3: "R", f4: "S" });
const TILDE = new Map<string, number>([
  ...table({ insert: 2, delete: 3, pageup: 5, pagedown: 6 }),
  ...[15, 17, 18, 19, 20, 21, 23, 24].map((code, n): [string, number] => [`f${n + 5}`, code]),
]);
/** What each keypad key types, and its final byte in application mode. */
const KEYPAD = new Map<string, [string, string]>([
  ...[..."0123456789*+-./"].map((char, n): [string, [string, string]] => [
    `kp${char}`,
    [char, "pqrstuvwxyjkmno".charAt(n)],
  ]),
  ["kpenter", ["\r", "M"]],
]);
const ALIASES = table({
  return: "enter",
  ret: "enter",
  cr: "enter",
  esc: "escape",
  bspace: "backspace",
  bs: "backspace",
  spc: "space",
  ic: "insert",
  ins: "insert",
  dc: "delete",
  del: "delete",
  ppage: "pageup",
  pgup: "pageup",
  npage: "pagedown",
  pgdn: "pagedown",
  pgdown: "pagedown",
  kpmultiply: "kp*",
  kpadd: "kp+",
  kpsubtract: "kp-",
  kpdecimal: "kp.",
  kpdivide: "kp/",
  minus: "-",
  equal: "=",
  comma: ",",
  period: ".",
  slash: "/",
  backslash: "\\",
  semicolon: ";",
  quote: "'",
  backquote: "`",
  bracketleft: "[",
  bracketright: "]",
});
const MODIFIER = /^(?:(\^|(?:c|ctrl|control)[-+])|((?:m|a|alt|meta|option)[-+])|((?:s|shift)[-+]))(?=.)/i;
/** In a list, all that follows the colon is the place, spaces included. */
const WITH_PLACE = /^\S*(click|wheel(up|down))(\*\d+)?:/i;
/** Control characters on keys that are not letters. */
const CONTROLS = table({
  " ": 0,
  2: 0,
  3: 27,
  4: 28,
  5: 29,
  6: 30,
  7: 31,
  8: 127,
  "/": 31,
  "-": 31,
  "?": 127,
  "\x7f": 8,
});

/** A list of keys stays as it is; a string is split at its spaces, but for those in `Click:"Save as"`. */
export function keyList(keys: string | string[]): string[] {
  if (typeof keys !== "string") return keys;
  return keys.length === 1 ? [keys] : (keys.match(/\S+?:"[^"]+"\S*|\S+/g) ?? []);
}

export function parseKeys(keys: string | string[]): Key[] {
  const words = keyList(keys).flatMap((item) => (WITH_PLACE.test(item) ? [item] : keyList(item)));
  const parsed: Key[] = [];
  for (const word of words) {
    const countLast = WITH_PLACE.test(word) ? word.replace(/^([^:*]+)(\*\d+)(:.*)$/, "$1$3$2") : word;
    const [, name = word, times = "1"] = /^(.+)\*(\d+)$/.exec(countLast) ?? [];
    if (parsed.length + Number(times) > LIMITS.keys) {
      throw new CallError(`keys is over the limit of ${LIMITS.keys} presses; send text as data`);
    }
    parsed.push(...Array<Key>(Number(times)).fill(parseKey(name)));
  }
  return parsed;
}

function parseKey(word: string): Key {
  let rest = word.replace(/^::(?=.)|^<(?=.+>$)(.+)>$/, "$1");
  const key = { shift: false, alt: false, ctrl: false };
  for (let match = MODIFIER.exec(rest); match; match = MODIFIER.exec(rest)) {
    key[match[1] ? "ctrl" : match[2] ? "alt" : "shift"] = true;
    rest = rest.slice(match[0].length);
  }
  if ([...rest].length === 1) return { ...key, name: rest };
  const mouse = parseGesture(rest);
  if (mouse) return { ...key, name: "mouse", mouse };
  const spelt = rest
    .toLowerCase()
    .replace(/^arrow|^(key|digit)(?=.$)|_/g, "")
    .replace(/^numpad/, "kp");
  if (spelt === "btab" || spelt === "backtab") return { ...key, name: "\t", shift: true };
  const name = ALIASES.get(spelt) ?? spelt;
  const character = CHARACTERS.get(name) ?? (name.length === 1 ? name : undefined);
  if (character) return { ...key, name: character };
  if ([CURSOR, LOW_FUNCTION, TILDE, KEYPAD].some((names) => names.has(name))) return { ...key, name };
  throw new CallError(`no key ${quote(word)}; keys are like Enter Esc Tab Up*2 PgDn F5 C-c M-x; text goes in data`);
}

export function encodeKey(key: Key, modes: KeyModes): string {
  // How a report starts, for those who ask what kind of input this is.
  if (key.mouse) return "\x1b[M";
  const modifier = 1 + Number(key.shift) + 2 * Number(key.alt) + 4 * Number(key.ctrl);
  const final = CURSOR.get(key.name) ?? LOW_FUNCTION.get(key.name);
  if (final && modifier > 1) return `\x1b[1;${modifier}${final}`;
  if (final) return (CURSOR.has(key.name) && !modes.applicationCursor ? "\x1b[" : "\x1bO") + final;
  const code = TILDE.get(key.name);
  if (code) return modifier > 1 ? `\x1b[${code};${modifier}~` : `\x1b[${code}~`;
  const [typed = key.name, application] = KEYPAD.get(key.name) ?? [];
  if (application && modes.applicationKeypad && modifier === 1) return `\x1bO${application}`;
  if (isExtended(key))
    return modes.extendedKeys === "modifyOtherKeys" ? `\x1b[27;${modifier};13~` : `\x1b[13;${modifier}u`;
  return (key.alt ? "\x1b" : "") + encodeCharacter(typed, key);
}

/** It has a form of its own only for a program that asked. As plain Enter it would submit what the caller meant to go on with. */
export function isExtended({ name, shift, ctrl }: Key): boolean {
  return (name === "\r" || name === "kpenter") && (shift || ctrl);
}

function encodeCharacter(char: string, { shift, ctrl }: Key): string {
  if (char === "\t" && shift) return "\x1b[Z";
  if (!ctrl) return shift ? char.toUpperCase() : char;
  const code = /^[@-_a-z]$/.test(char) ? char.charCodeAt(0) & 0x1f : CONTROLS.get(char);
  return code === undefined ? char : String.fromCharCode(code);
}
