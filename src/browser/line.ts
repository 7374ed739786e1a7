// Splits a typed line into a command, its text and its trailing options. Quotes are needed only around spaces.

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'`;
const WHOLLY_QUOTED = new RegExp(`^(?:${QUOTED})$`);
/** Quotes inside a word, as in `[name="first name"]`, hold it together and stay. */
const WORD = new RegExp(String.raw`^(?:${QUOTED}|\S)+`);
const LAST_OPTION = new RegExp(String.raw`(?:^|\s+)--([a-z]+)(?:=(${QUOTED}|\S*))?$`);

export function unquote(text: string): string {
  if (!WHOLLY_QUOTED.test(text)) return text;
  const inner = text.slice(1, -1);
  if (text.startsWith("'")) return inner;
  return inner.replace(/\\(["\\nt])/g, (_, code: string) => ({ n: "\n", t: "\t" })[code] ?? code);
}

/** The first word, unquoted, and the rest as it was typed. */
export function firstWord(text: string): [word: string, rest: string] {
  const word = text.match(WORD)?.[0] ?? "";
  return [unquote(word), text.slice(word.length).trimStart()];
}

export function words(text: string): string[] {
  const found: string[] = [];
  for (let rest = text; rest; ) {
    const [word, next] = firstWord(rest);
    found.push(word);
    rest = next;
  }
  return found;
}

/** Takes the `known` options off the end of the text. Any other `--word` is text. */
export function takeOptions(text: string, known: string[]): [text: string, options: Map<string, string | undefined>] {
  const options = new Map<string, string | undefined>();
  for (let rest = text; ; ) {
    const [whole = "", name = "", value] = rest.match(LAST_OPTION) ?? [];
    if (!known.includes(name)) return [rest, options];
    options.set(name, value === undefined ? undefined : unquote(value));
    rest = rest.slice(0, -whole.length);
  }
}
