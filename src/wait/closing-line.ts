// The line with which a watcher closes a run: one that says so, or the one that it has rested on before.

import { saysWatching, soundsUnfinished } from "./wording.ts";

/** A watcher may put a few lines of key hints under its closing line. */
const HINT_LINES = 1;
const TIMES = /\d+(:\d\d)+([.,]\d+)?( ?[AP]M)?|\d+([.,]\d+)? ?([mµn]?s|sec\w*)\b/gi;

/** `said`: in so many words. `rested`: a watcher has stopped at this line before. */
export type Closing = "said" | "rested" | undefined;

export class ClosingLine {
  #rest = { form: "", ms: 0 };
  #hasSaid = false;

  /** This program says when a run is over, so a pause at any other line is within one. */
  get known(): boolean {
    return this.#hasSaid;
  }

  /**
   * `rows` were on the screen through a silence of `ms`, which output has now ended that no input asked for.
   * `replied`: a wait ended in that silence. An edit follows a reply, while a pause within a run is waited through.
   */
  rested(rows: string[], ms: number, replied: boolean): void {
    this.#hasSaid ||= this.of(rows) === "said";
    if (replied && ms > this.#rest.ms && closes(rows)) this.#rest = { form: formOf(rows.at(-1)), ms };
  }

  of(rows: string[]): Closing {
    const last = rows.slice(-1 - HINT_LINES);
    if (last.some((row, n) => saysWatching(row) && last.slice(n + 1).every(isHint))) return "said";
    return formOf(rows.at(-1)) === this.#rest.form && closes(rows) ? "rested" : undefined;
  }
}

/** The last line neither announces work nor is one more tick of a log. */
function closes(rows: string[]): boolean {
  const form = formOf(rows.at(-1));
  return form !== "" && rows.length > 1 && form !== formOf(rows.at(-2)) && !soundsUnfinished(form);
}

function formOf(row = ""): string {
  return row.replace(TIMES, "").trim();
}

function isHint(row: string): boolean {
  return /\bpress\b|\bctrl\W/i.test(row);
}
