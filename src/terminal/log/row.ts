// One row of the log's grid: text only, and tabs kept as tabs.

/** Stands in the cells that a wide character or a tab covers after its first. */
const WIDE_REST = "";
const TAB_REST = "\0";

export class Row {
  cells: string[] = [];
  /** It continues the row above. */
  wrapped = false;
  /** It only holds a place after a resize or a scroll, and is no line unless something is written on it. */
  filler = false;
  /** Every look at a session reads all its rows, and most have not changed. */
  #text: string | undefined;

  get blank(): boolean {
    return this.cells.every((cell) => cell === " ");
  }

  text(upTo?: number): string {
    const join = (cells: string[]) => cells.join("").replaceAll(TAB_REST, "");
    if (upTo !== undefined && upTo < this.cells.length) return join(this.cells.slice(0, upTo));
    this.#text ??= join(this.cells);
    return upTo === undefined ? this.#text : this.#text + " ".repeat(upTo - this.cells.length);
  }

  put(x: number, char: string, width: number): void {
    this.#text = undefined;
    this.filler = false;
    if (x < this.cells.length) {
      this.#split(x);
      this.#split(x + width);
    } else this.#pad(x);
    this.cells[x] = char;
    for (let n = 1; n < width; n++) this.cells[x + n] = char === "\t" ? TAB_REST : WIDE_REST;
  }

  /** Adds zero-width text to the cell before `x`. */
  attach(x: number, text: string): void {
    this.#text = undefined;
    this.filler = false;
    this.#pad(x);
    this.#split(x);
    let at = x - 1;
    while (at > 0 && this.cells[at] === WIDE_REST) at--;
    this.cells[at] += text;
  }

  /** Makes the row end before `x` and lose nothing. Its start goes into the first cell, so its end can still be corrected. */
  squeeze(x: number): void {
    if (x > 0) this.cells.unshift(this.cells.splice(0, this.cells.length - x + 1).join(""));
  }

  erase(from: number, to = Number.POSITIVE_INFINITY): void {
    this.#text = undefined;
    this.#split(from);
    this.#split(to);
    if (to < this.cells.length) this.cells.fill(" ", from, to);
    else if (from < this.cells.length) this.cells.length = from;
  }

  insert(x: number, count: number, cols: number): void {
    this.#text = undefined;
    if (x >= this.cells.length) return;
    this.#split(x);
    this.cells.splice(x, 0, ...Array<string>(count).fill(" "));
    this.erase(cols);
  }

  remove(x: number, count: number): void {
    this.#text = undefined;
    this.#split(x);
    this.#split(x + count);
    this.cells.splice(x, count);
  }

  #pad(x: number): void {
    while (this.cells.length < x) this.cells.push(" ");
  }

  /** Turns a wide character or tab that straddles the edge before `x` into spaces. */
  #split(x: number): void {
    const isRest = (at: number) => this.cells[at] === WIDE_REST || this.cells[at] === TAB_REST;
    if (!isRest(x)) return;
    let start = x;
    let end = x;
    while (start > 0 && isRest(start)) start--;
    while (isRest(end)) end++;
    this.cells.fill(" ", start, end);
  }
}
