// A line as words, and each word's shape: what is left of it without the particular number, time or name.

const SEPARATORS = String.raw`,;|=()[\]"`;
/** Regex source for any one word. */
export const ANY_WORD = String.raw`[^\s${SEPARATORS}]+`;
/** Regex source. Python's and Java's logs have a comma before a clock's milliseconds, whereas a row has one before a value and its unit. */
export const COMMA_MILLIS = String.raw`(?:(?<=:\d\d:\d\d),\d{3}(?=\]|:? +\S+ ))?`;
const WORD = new RegExp(`${ANY_WORD}${COMMA_MILLIS}|[${SEPARATORS}]`, "g");
const SEPARATOR = new RegExp(`^[${SEPARATORS}]$`);
const NUMBER = /\d+(?:\.\d+)*/g;
/** A path, a file, an identifier or a hash. */
const NAME = /\p{L}[\p{L}\d]{0,40}(?:[/\\_.@-]|::)[\p{L}\d_.]|^[.~]*\/|^(?=[a-f]*\d)(?=\d*[a-f])[\da-f-]{7,}$/u;
/** What may be an outcome, joined to a name: `web-5:timeout`, `a.csv...done`, or text in a script that has no spaces. */
const ENDING = /(?<=[!-9;-~])(?:(?::|\.{3})[a-z]+|[\u3001-\u9fff\uff01-\uff60]+)$/i;
const ORIGIN = /^[a-z][a-z\d+]*:\/\/[^/]*\//;
const DOMAIN = /@[a-z][\w-]*(?:\.[a-z]+)+$/i;
const LEADER = /^\.{3,}$/;
const TIME = /^\+?\d+(?:\.\d+)?(?:[mµun]?s|m)[.:]?$|\d\d:\d\d(?!\d)|^\d{4}-\d\d-\d\d/;
const TIME_UNIT = /^(?:[mµun]?s|secs?|seconds?)$/;
const DURATION = /(?:^| )(\d+(?:\.\d+)?) ?(ms|s|secs?|seconds)\W*$/;
/** A number, its unit and a closing bracket. */
const DURATION_WORDS = 3;

/** The shape of every name. No word has a space in it, so this is like none. */
export const SOME_NAME = " ";

export const wordsOf = (text: string): string[] => text.match(WORD) ?? [];
export const isSeparator = (word: string) => SEPARATOR.test(word);
export const withoutNumbers = (text: string) => text.replace(NUMBER, "0");
export const withoutQuoted = (text: string) => text.replace(/['"`‘][^'"`’]*['"`’]/g, "");
export const endingOf = (word: string) => ENDING.exec(word)?.[0] ?? "";
export const originOf = (word: string) => ORIGIN.exec(word)?.[0] ?? "";
export const domainOf = (word: string) => DOMAIN.exec(word)?.[0] ?? "";
export const shapeOf = (word: string) => (NAME.test(word) ? SOME_NAME : withoutNumbers(word).replace(LEADER, ".."));

/** A clock time or a duration, whose unit may be the next word. */
export function isTime(word: string, next = ""): boolean {
  return TIME.test(word) || TIME_UNIT.test(next);
}

/** The duration in seconds or milliseconds that a line ends in, or 0. */
export function durationMsIn(words: string[]): number {
  const [, number, unit] = DURATION.exec(words.slice(-DURATION_WORDS).join(" ")) ?? [];
  return Number(number ?? 0) * (unit === "ms" ? 1 : 1000);
}

export const literally = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Regex source for `word` with any numbers in place of its own. */
export function withAnyNumbers(word: string): string {
  return word.split(NUMBER).map(literally).join(String.raw`\d+(?:\.\d+)*`);
}

/** For a duration in seconds or milliseconds, whose unit may be the next word, how many of the latter its unit is. */
export function msPerUnit(word: string, next = ""): number {
  return durationMsIn([word.replace(/^[\d.]+/, "1"), ...(TIME_UNIT.test(next) ? [next] : [])]);
}
