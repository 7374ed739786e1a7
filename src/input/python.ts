// Where a statement ends in Python's text. Given several in one paste, its prompt shows only the last one's value.

const STRING_OR_COMMENT = /("""|''')(?:\\.|.)*?(?:\1|$)|(["'])(?:\\.|[^\r])*?\2|#[^\r]*/gs;
const GOES_ON = /^([ \t]|(else|elif|except|finally)\b)/;
const OPENS_BLOCK = /^(@|(async|def|class|if|for|while|try|with)\b|match\b.*:\s*$)/;
const DEFINES = /^(@|(async +)?def\b|class\b)/;
const READS = /\b(input|getpass|stdin|breakpoint)\b/;

export interface Statement {
  /** How many of the lines it takes, with the blank ones after it. */
  count: number;
  /** It is a block that the next statement follows at once, where the prompt wants a blank line. */
  unclosed: boolean;
}

/** Each of `lines` but the last ends in `\r`. */
export function firstStatement(lines: string[]): Statement {
  const bare = withoutStrings(lines);
  let depth = 0;
  let decorates = false;
  const block = OPENS_BLOCK.test(bare[0] ?? "");
  for (const [n, line] of bare.entries()) {
    if (depth === 0 && /^\S/.test(line)) decorates = line.startsWith("@");
    depth += line.replace(/[^([{]/g, "").length - line.replace(/[^)\]}]/g, "").length;
    const next = bare[n + 1];
    if (depth > 0 || line.endsWith("\\") || next === undefined) continue;
    if (!block) return { count: n + 1, unclosed: false };
    if (next.trim() !== "" && !GOES_ON.test(next) && !decorates)
      return { count: n + 1, unclosed: lines[n]?.trim() !== "" };
  }
  return { count: lines.length, unclosed: false };
}

/**
 * The block that `lines` begin with, for a prompt that takes a line at a time, as before Python 3.13. There only an empty line
 * ends a block, and any does. `count` of them are replaced by `spelt`. What follows a block that reads may be its input.
 */
export function blockByLines(lines: string[]): { count: number; spelt: string[] } | undefined {
  const [first = ""] = lines;
  if (!OPENS_BLOCK.test(first)) return undefined;
  const { count, unclosed } = firstStatement(lines);
  const block = lines.slice(0, count);
  const bare = withoutStrings(block);
  if (!DEFINES.test(first) && bare.some((line) => READS.test(line))) return undefined;
  const last = bare.findLastIndex((line) => line.trim() !== "");
  const spelt = block.map((line, n) => (line === "\r" && bare[n] === "" && n < last ? " \r" : line));
  return { count, spelt: unclosed && !spelt.includes("\r", last) ? [...spelt, "\r"] : spelt };
}

/** The lines without their strings, comments and ends. A string that goes on in the next line is made to look like a line that does. */
function withoutStrings(lines: string[]): string[] {
  const blank = (found: string) => (found.startsWith("#") ? "" : `s${"\\\rs".repeat(found.split("\r").length - 1)}`);
  return lines.join("").replace(STRING_OR_COMMENT, blank).split("\r").slice(0, lines.length);
}
