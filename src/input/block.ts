// Where a statement ends in any language, as far as indents and brackets tell. A REPL that gets too little asks for more.

/** A line that belongs to the one before it. */
const GOES_ON = /^([ \t)\]}]|(end|else|elsif|elif|catch|finally|rescue|ensure|when)\b)/;
const UNFINISHED = /[\\,]\r$/;

/** How many of `lines` its first statement takes. */
export function firstBlock(lines: string[]): number {
  const count = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;
  let depth = 0;
  let quotes = 0;
  for (const [n, line] of lines.entries()) {
    depth += count(line, /[([{]/g) - count(line, /[)\]}]/g);
    quotes += count(line, /`|"""/g);
    const next = lines.slice(n + 1).find((later) => later !== "\r") ?? "";
    if (depth <= 0 && quotes % 2 === 0 && !UNFINISHED.test(line) && !GOES_ON.test(next)) return n + 1;
  }
  return lines.length;
}
