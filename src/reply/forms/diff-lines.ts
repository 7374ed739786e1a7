// Which lines of a log belong to a diff. What follows one may be indented too, so a hunk ends where its head says.

const OPENS = /^(?:diff -|@@+ -\d)/;
const HEAD =
  /^(?:--- (?!FAIL|PASS|SKIP)\S|\+\+\+ \S|index [\da-f]+\.\.|(?:new|deleted|old) |rename |similarity |Binary )/;
const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
/** What `diff` prints when it is given no option: `3,4c3`, and the lines of each side. */
const PLAIN_HUNK = /^\d{1,5}(?:,\d+)?[acd]\d{1,5}(?:,\d+)?$/;
const PLAIN_CHANGE = /^[<>](?: |$)|^---$/;
const FILE = /^diff (?:--git a\/.* b\/|-.* )(.+)$/;

export class DiffLines {
  #kind: "unified" | "plain" | undefined;
  /** How many lines of the old text and the new, together, the hunk has yet to show. */
  #left = 0;

  /** Whether the log's next line is one. */
  takes(text: string): boolean {
    if (OPENS.test(text)) {
      const [hunk, before = 1, after = 1] = HUNK.exec(text) ?? [];
      this.#kind = "unified";
      this.#left = hunk ? Number(before) + Number(after) : Number.POSITIVE_INFINITY;
    } else if (PLAIN_HUNK.test(text)) this.#kind = "plain";
    else if (!(this.#kind === "plain" ? PLAIN_CHANGE.test(text) : this.#kind && this.#continues(text)))
      this.#kind = undefined;
    return this.#kind !== undefined;
  }

  #continues(text: string): boolean {
    if (HEAD.test(text) || text.startsWith("\\")) return true;
    const isContext = /^(?: |$)/.test(text);
    if (isContext && this.#left <= 0) return false;
    this.#left -= isContext ? 2 : 1;
    return isContext || (/^[-+]/.test(text) && (this.#left >= 0 || !text.startsWith("--- ")));
  }
}

/** The file whose part of a diff this line begins. */
export const fileOfDiff = (text: string) => FILE.exec(text)?.[1];
