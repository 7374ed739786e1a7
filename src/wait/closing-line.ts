// The line with which a watcher closes a run: one that says so, or the one that it has rested on before.

import { REST_MS } from "./timings.ts";
import { saysWatching, trailsOff } from "./wording.ts";

/** A watcher may put a few lines of key hints under its closing line. */
const HINT_LINES = 1;
const TIMES = /\d+(:\d\d)+([.,]\d+)?( ?[AP]M)?|\d+([.,]\d+)? ?([mµn]?s|sec\w*)\b/gi;

/** `said`: in so many words. `rested`: it was the last line before the longest silence so far. */
export type Closing = "said" | "rested" | undefined;

export class ClosingLine {
  #rest = { form: "", ms: REST_MS };
  /** The first line after that silence was the last again, so it is a log that ticks. */
  #ticks = false;
  #hasSaid = false;

  /** It is known how this program closes a run, so a pause at any other line is within one. */
  get known(): boolean {
    return this.#hasSaid;
  }

  /** `rows` were on the screen through a silence of `ms`, which output has now ended that no input asked for. */
  rested(rows: string[], ms: number): void {
    const last = rows.at(-1) ?? "";
    this.#hasSaid ||= this.of(rows) === "said";
    if (ms < this.#rest.ms || trailsOff(last)) return;
    this.#rest = { form: formOf(last), ms };
    this.#ticks = rows.length < 2 || formOf(rows.at(-2) ?? "") === this.#rest.form;
  }

  of(rows: string[]): Closing {
    if (rows.slice(-1 - HINT_LINES).some((row, n, last) => saysWatching(row) && last.slice(n + 1).every(isHint)))
      return "said";
    const form = formOf(rows.at(-1) ?? "");
    return form && form === this.#rest.form && !this.#ticks && form !== formOf(rows.at(-2) ?? "")
      ? "rested"
      : undefined;
  }
}

function formOf(row: string): string {
  return row.replace(TIMES, "").trim();
}

function isHint(row: string): boolean {
  return /\bpress\b|\bctrl\W/i.test(row);
}
