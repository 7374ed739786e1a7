// Shows a session's whole kept log. Only the rows in view are in the document, so its length does not matter.

import { counted } from "../../protocol/timeline.ts";
import type { ListedSession } from "../messages.ts";
import { addressOf, Channel } from "./channel.ts";
import { add, byId } from "./dom.ts";
import { LogLines } from "./log-lines.ts";

/** As in the style sheet. */
const ROW_PIXELS = 19;
/** Browsers cut off an element not far beyond this height, so in a longer log a pixel of scrolling moves further. */
const MOST_PIXELS = 8_000_000;
/** Of one line. The download has all of it. */
const LINE_CHARS = 2000;

const stage = byId("log-stage");
const search = byId<HTMLInputElement>("search");

export class LogPane {
  readonly #lines = new LogLines();
  readonly #channel: Channel<"log">;
  readonly #closing = new AbortController();
  readonly #resizes = new ResizeObserver(() => {
    this.#follow();
    this.#draw();
  });
  /** The view is at the end, and stays there as the log grows. */
  #follows = true;
  /** The line that was last jumped to. */
  #current: number | undefined;
  /** A line to go to as soon as it has arrived. */
  #wanted: number | undefined;

  constructor(session: ListedSession) {
    const options = { signal: this.#closing.signal };
    const lines = this.#lines;
    const stops = {
      "next-match": () => lines.matches,
      "next-error": () => lines.errors,
      "next-unseen": () => lines.unseen.map(([first]) => first),
    };
    for (const [id, list] of Object.entries(stops))
      byId(id).addEventListener("click", ({ shiftKey }) => this.#step(list(), shiftKey), options);
    const onSearch = () => {
      lines.search(search.value);
      this.#current = undefined;
      this.#step(lines.matches, false);
    };
    search.value = "";
    search.addEventListener("input", onSearch, options);
    search.addEventListener(
      "keydown",
      (event) => event.key === "Enter" && this.#step(lines.matches, event.shiftKey),
      options,
    );
    const onScroll = () => {
      this.#follows = stage.scrollTop + stage.clientHeight > stage.scrollHeight - ROW_PIXELS;
      this.#draw();
    };
    stage.addEventListener("scroll", onScroll, options);
    this.#resizes.observe(stage);
    byId<HTMLAnchorElement>("download").href = addressOf("log.txt", session).href;
    this.#layOut();

    this.#channel = new Channel("log", session, {
      event: (update, drawn) => {
        const { first } = lines;
        const top = this.#top;
        lines.update(update);
        this.#layOut();
        if (!this.#follow() && lines.first !== first) this.#top = top - (lines.first - first);
        if (this.#wanted !== undefined) this.goTo(this.#wanted);
        // A search can be typed before its lines have arrived.
        else if (this.#current === undefined && lines.matches.length > 0) this.#step(lines.matches, false);
        this.#draw();
        drawn();
      },
    });
  }

  goTo(line: number): void {
    this.#wanted = line > this.#lines.last ? line : undefined;
    if (this.#wanted !== undefined) return;
    this.#current = line;
    this.#follows = false;
    this.#top = line - this.#lines.first - stage.clientHeight / ROW_PIXELS / 3;
    this.#draw();
    stage.scrollLeft = 0;
    stage.querySelector(".current mark")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  close(): void {
    this.#closing.abort();
    this.#resizes.disconnect();
    this.#channel.close();
  }

  /** The rows that a pixel of scrolling moves. */
  get #pace(): number {
    const hidden = this.#lines.texts.length - stage.clientHeight / ROW_PIXELS;
    return Math.max(1 / ROW_PIXELS, hidden / (MOST_PIXELS - stage.clientHeight));
  }

  /** How many rows are above the view. */
  get #top(): number {
    return stage.scrollTop * this.#pace;
  }

  set #top(rows: number) {
    stage.scrollTop = rows / this.#pace;
  }

  #follow(): boolean {
    if (this.#follows) stage.scrollTop = stage.scrollHeight;
    return this.#follows;
  }

  #step(stops: number[], back: boolean): void {
    const at = this.#current ?? 0;
    const line = back
      ? (stops.findLast((stop) => stop < at) ?? stops.at(-1))
      : (stops.find((stop) => stop > at) ?? stops[0]);
    if (line === undefined) this.#draw();
    else this.goTo(line);
  }

  #layOut(): void {
    const { first, last, texts } = this.#lines;
    byId("log-space").style.height = `${Math.min(MOST_PIXELS, texts.length * ROW_PIXELS)}px`;
    stage.style.setProperty("--digits", String(String(last).length));
    byId("log-gone").hidden = first === 1;
    byId("log-gone").textContent =
      `The first ${counted(first - 1, "line")} are no longer kept; the download has the errors among them.`;
  }

  #draw(): void {
    const lines = this.#lines;
    const top = this.#top;
    const first = lines.first + Math.floor(top);
    const last = Math.min(lines.last, first + Math.ceil(stage.clientHeight / ROW_PIXELS));
    const errors = new Set(lines.errors.filter((line) => line >= first && line <= last));
    const rows = byId("log-rows");
    // A row that reads as before stays, and so does a selection in it.
    const old = new Map([...rows.children].map((row) => [(row as HTMLElement).dataset.key, row]));
    const wanted = Array.from({ length: last - first + 1 }, (_, n) => {
      const line = first + n;
      const text = lines.texts[line - lines.first] ?? "";
      const key = `${line} ${lines.pattern} ${text.length} ${text.slice(0, LINE_CHARS)}`;
      const row = old.get(key) ?? newRow(line, text, lines.pattern, key);
      old.delete(key);
      row.classList.toggle("error", errors.has(line));
      row.classList.toggle("unseen", lines.isUnseen(line));
      row.classList.toggle("current", line === this.#current);
      return row;
    });
    for (const row of old.values()) row.remove();
    for (const [n, row] of wanted.entries())
      if (rows.children[n] !== row) rows.insertBefore(row, rows.children[n] ?? null);
    rows.style.top = `${stage.scrollTop - (top % 1) * ROW_PIXELS}px`;
    this.#label();
  }

  #label(): void {
    const { matches, errors, unseen, pattern } = this.#lines;
    const label = (id: string, stops: number[], text: string) => {
      const at = stops.indexOf(this.#current ?? 0);
      byId(id).textContent = at < 0 ? text : `${(at + 1).toLocaleString("en")} of ${text}`;
      byId<HTMLButtonElement>(id).disabled = stops.length === 0;
    };
    label("next-match", matches, counted(matches.length, "match", "matches"));
    label("next-error", errors, counted(errors.length, "error"));
    byId("next-match").hidden = !pattern;
    const missed = unseen.reduce((sum, [first, last]) => sum + last - first + 1, 0);
    byId("next-unseen").textContent =
      missed > 0 ? `${counted(missed, "line")} the model never saw` : "The model saw it all";
    byId<HTMLButtonElement>("next-unseen").disabled = missed === 0;
  }
}

function newRow(line: number, whole: string, pattern: RegExp | undefined, key: string): HTMLElement {
  const row = document.createElement("div");
  Object.assign(row.dataset, { line, key });
  const start = Math.max(0, (pattern ? whole.search(pattern) : 0) - LINE_CHARS / 2);
  const text = `${start > 0 ? "…" : ""}${whole.slice(start, start + LINE_CHARS)}${whole.length > start + LINE_CHARS ? "…" : ""}`;
  const pieces = pattern ? text.split(new RegExp(`(${pattern.source})`, "i")) : [text];
  for (const [n, piece] of pieces.entries()) add(row, n % 2 ? "mark" : "span", "", piece);
  return row;
}
