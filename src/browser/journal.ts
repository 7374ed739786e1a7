// Collects what happens beside the page's content, for the next reply: events, page errors and the console.

import type { BrowserContext, Request } from "playwright-core";
import { pageOf } from "./network.ts";
import { count, relativeUrl, shorten } from "./text.ts";

/** A reply names the first few errors and leaves the rest to `console`. */
const ERRORS_SHOWN = 3;
const NOTES_SHOWN = 8;
const BRIEF_LENGTH = 160;
/** Bounds what a page that logs in a loop can make this process keep. */
const KEPT = 1000;
const KEPT_LENGTH = 2000;

/** Distinct lines in order of arrival, each with how often it came. */
class Tally {
  private lines = new Map<string, number>();
  private overflow = 0;

  add(line: string): void {
    if (this.lines.size >= KEPT && !this.lines.has(line)) this.overflow++;
    else this.lines.set(line, (this.lines.get(line) ?? 0) + 1);
  }

  take(limit: number, more: (amount: number) => string): string[] {
    const lines = [...this.lines].map(([line, times]) => `[${line}${times > 1 ? ` (${times} times)` : ""}]`);
    const left = Math.max(0, lines.length - limit) + this.overflow;
    this.lines = new Map();
    this.overflow = 0;
    return [...lines.slice(0, limit), ...(left > 0 ? [`[${more(left)}]`] : [])];
  }
}

export class Journal {
  /** Console entries that `console` has not shown yet, oldest first, and how many older ones were dropped. */
  readonly unread: string[] = [];
  dropped = 0;
  private readonly notes = new Tally();
  private readonly errors = new Tally();

  constructor(context: BrowserContext) {
    context.on("console", (message) => {
      // The browser's own line for a failed request doesn't say which one; the handlers below do.
      if (message.text().startsWith("Failed to load resource")) return;
      const entry = `${message.type()}: ${message.text()}`;
      this.log(entry, message.type() === "error" ? `console ${entry}` : undefined);
    });
    context.on("weberror", (event) => {
      const { name, message, stack } = event.error();
      const summary = `uncaught ${name ? `${name}: ` : ""}${message}`;
      const frames = stack?.match(/^ +at .*/gm) ?? [];
      const place = frames[0]?.match(/([^/\s(]*:\d+):\d+\)?$/)?.[1];
      const brief = shorten(summary.split("\n")[0] ?? "", BRIEF_LENGTH - 40) + (place ? ` at ${place}` : "");
      this.log([summary, ...frames.slice(0, 5)].join("\n"), brief);
    });
    context.on("response", (response) => {
      if (response.status() >= 400) this.failed(response.request(), String(response.status()));
    });
    context.on("requestfailed", (request) => {
      const reason = request.failure()?.errorText ?? "failed";
      if (reason !== "net::ERR_ABORTED") this.failed(request, reason);
    });
  }

  note(text: string): void {
    this.notes.add(shorten(text, 400));
  }

  /** The lines for this reply. Each is given once. */
  take(): string[] {
    return [
      ...this.notes.take(NOTES_SHOWN, (amount) => count(amount, "more event")),
      ...this.errors.take(ERRORS_SHOWN, (amount) => `${count(amount, "more error")}: console`),
    ];
  }

  private failed(request: Request, reason: string): void {
    if (request.url().endsWith("/favicon.ico")) return;
    const entry = `${reason} ${request.method()} ${relativeUrl(request.url(), pageOf(request)?.url() ?? "")}`;
    this.log(entry, entry);
  }

  private log(entry: string, brief?: string): void {
    if (this.unread.push(shorten(entry, KEPT_LENGTH)) > KEPT) {
      this.unread.shift();
      this.dropped++;
    }
    if (brief) this.errors.add(shorten(brief.split("\n")[0] ?? "", BRIEF_LENGTH));
  }
}
