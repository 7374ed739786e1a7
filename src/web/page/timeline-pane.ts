// Shows a session's timeline: each call with its reply, and what people did in between.

import { type Entry, extentOf, headlineOf } from "../../protocol/timeline.ts";
import type { ListedSession } from "../messages.ts";
import { Channel } from "./channel.ts";
import { add, byId } from "./dom.ts";

/** A longer reply is folded to its end, which has the status. */
const FOLDED_LINES = 12;

const list = byId("entries");

export class TimelinePane {
  readonly #channel: Channel<"timeline">;
  readonly #items = new Map<number, HTMLElement>();
  readonly #onLine: (line: number) => void;
  #follows = true;
  readonly #resizes = new ResizeObserver(() => this.#follow());

  /** `onLine`: the person wants to see this line of the log. */
  constructor(session: ListedSession, onLine: (line: number) => void) {
    this.#onLine = onLine;
    list.replaceChildren();
    list.onscroll = () => {
      this.#follows = list.scrollTop + list.clientHeight > list.scrollHeight - 30;
    };
    this.#resizes.observe(list);
    this.#channel = new Channel("timeline", session, {
      event: ({ dropped, entries }, drawn) => {
        for (const entry of entries) this.#show(entry);
        for (const [n, item] of this.#items) if (n <= dropped && this.#items.delete(n)) item.remove();
        byId("timeline-gone").textContent = dropped > 0 ? `${dropped} older entries are no longer kept` : "";
        this.#follow();
        drawn();
      },
    });
  }

  close(): void {
    this.#channel.close();
    this.#resizes.disconnect();
  }

  #follow(): void {
    if (this.#follows) list.scrollTop = list.scrollHeight;
  }

  #show(entry: Entry): void {
    const item = this.#items.get(entry.n) ?? add(list, "li");
    this.#items.set(entry.n, item);
    item.replaceChildren();
    item.dataset.by = entry.by;
    const head = add(item, "header");
    add(head, "strong", "", headlineOf(entry));
    add(head, "time", "", new Date(entry.at).toLocaleTimeString(undefined, { hour12: false }));
    if (entry.text) add(item, "code", "call", entry.text);
    if (entry.by === "person") return;

    if (entry.reply !== undefined) {
      const reply = add(item, "pre", entry.refused ? "reply refused" : "reply", entry.reply);
      if (entry.reply.split("\n").length > FOLDED_LINES) this.#fold(item, reply);
    }
    const foot = add(item, "footer", "", extentOf(entry));
    const first = entry.output?.first;
    if (first !== undefined) add(foot, "button", "link", "Show in log").onclick = () => this.#onLine(first);
  }

  #fold(item: HTMLElement, reply: HTMLElement): void {
    const button = add(item, "button", "link fold");
    const toggle = () => {
      button.textContent = reply.classList.toggle("folded") ? "Show the whole reply" : "Show less";
    };
    reply.before(button);
    button.onclick = toggle;
    toggle();
  }
}
