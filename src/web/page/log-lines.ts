// The page's copy of a session's log, with the numbers of its lines that report an error or match the search.

import type { LineRange } from "../../protocol/timeline.ts";
import type { LogUpdate } from "../messages.ts";

export class LogLines {
  /** The number of the first of `texts`. */
  first = 1;
  texts: string[] = [];
  errors: number[] = [];
  matches: number[] = [];
  pattern: RegExp | undefined;
  /** In order, and apart. */
  unseen: LineRange[] = [];

  get last(): number {
    return this.first + this.texts.length - 1;
  }

  update({ kept, first, text, errors, unseen }: LogUpdate): void {
    const stays = (line: number) => line >= kept && line < first;
    const texts = text.split("\n").slice(0, -1);
    const old = this.texts.slice(Math.max(0, kept - this.first), Math.max(0, first - this.first));
    this.first = first - old.length;
    this.texts = old.concat(texts);
    this.errors = this.errors.filter(stays).concat(errors);
    this.matches = this.matches.filter(stays).concat(this.#find(texts, first));
    this.unseen = unseen;
  }

  /** Plain text, in either case. */
  search(text: string): void {
    this.pattern = text ? new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i") : undefined;
    this.matches = this.#find(this.texts, this.first);
  }

  isUnseen(line: number): boolean {
    return this.unseen.some(([first, last]) => line >= first && line <= last);
  }

  #find(texts: string[], first: number): number[] {
    const found: number[] = [];
    if (this.pattern) for (const [n, text] of texts.entries()) if (this.pattern.test(text)) found.push(first + n);
    return found;
  }
}
