// Makes text safe and short enough to print. Everything the program writes passes through `printable`.

/** Under the 6,000 bytes past which a session's reply becomes a digest, with room for notes and errors. */
const PAGE_BYTES = 4500;

/** Controls (C0, DEL, C1), line separators, and the bidi overrides that make a line read as another. */
const UNSAFE = /[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** One line with no terminal escapes: each control character is spelled out. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (character) => {
    if (character === "\n") return "\\n";
    const hex = character.charCodeAt(0).toString(16).padStart(2, "0");
    return hex.length > 2 ? `\\u${hex}` : `\\x${hex}`;
  });
}

export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

export function byteSize(lines: string[]): number {
  return lines.reduce((sum, line) => sum + Buffer.byteLength(printable(line)) + 1, 0);
}

/** The leading lines that fit one reply, at least one, and a note made from how many those are if any is left out. */
export function cut(lines: string[], note: (kept: number) => string): string[] {
  let room = PAGE_BYTES;
  const over = lines.findIndex((line) => {
    room -= byteSize([line]);
    return room < 0;
  });
  const kept = Math.max(over, 1);
  return over < 0 || kept === lines.length ? lines : [...lines.slice(0, kept), `[${note(kept)}]`];
}

export function fits(lines: string[]): boolean {
  return byteSize(lines) <= PAGE_BYTES;
}

/** A URL as seen from the page at `base`: only the path where the origin is the same. */
export function relativeUrl(url: string, base: string): string {
  const origin = URL.canParse(base) ? new URL(base).origin : "null";
  return shorten(url.startsWith(`${origin}/`) ? url.slice(origin.length) : url, 200);
}
