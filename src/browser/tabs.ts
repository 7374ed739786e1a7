// The open tabs, and which of them commands act on. Emits `switch` with the tab whenever that changes.

import { EventEmitter } from "node:events";
import type { BrowserContext, Page } from "playwright-core";
import { BrowseError } from "./errors.ts";
import type { Journal } from "./journal.ts";
import { Reader } from "./page/reader.ts";

export interface Tab {
  /** Never reused, so that a number keeps its meaning when another tab closes. */
  number: number;
  page: Page;
  reader: Reader;
  /** The tab to return to when this one closes. */
  opener?: Tab;
}

export class Tabs extends EventEmitter<{ switch: [Tab] }> {
  readonly all: Tab[] = [];
  /** While set, a tab that opens becomes the current one. */
  following = false;
  /** So does one that opens before this time, which a person's click sets. */
  followUntil = 0;
  private active: Tab;
  private opened = 0;

  constructor(
    private readonly context: BrowserContext,
    private readonly journal: Journal,
    first: Page,
  ) {
    super();
    this.active = this.add(first);
    context.on("page", (page) => {
      const tab = this.add(page, this.active);
      if (this.following || Date.now() < this.followUntil) this.select(tab);
      else journal.note(`tab ${tab.number} opened: ${page.url()}`);
    });
  }

  get current(): Tab {
    return this.active;
  }

  find(number: string): Tab {
    const tab = this.all.find((candidate) => String(candidate.number) === number);
    if (!tab) throw new BrowseError(`no tab ${number}; open: ${this.all.map((open) => open.number).join(" ")}`);
    return tab;
  }

  select(tab: Tab): void {
    this.active = tab;
    tab.page.bringToFront().catch(() => {});
    this.emit("switch", tab);
  }

  async open(): Promise<void> {
    const page = await this.context.newPage();
    const tab = this.all.find((candidate) => candidate.page === page);
    if (tab) this.select(tab);
  }

  /** The last tab is replaced by an empty one, because the browser would close with it. */
  async close(tab: Tab): Promise<void> {
    if (this.all.length === 1) await this.open();
    await tab.page.close();
  }

  private add(page: Page, opener?: Tab): Tab {
    const tab = { number: ++this.opened, page, reader: new Reader(page), opener };
    this.all.push(tab);
    page.on("crash", () => {
      this.journal.note(`tab ${tab.number} crashed at ${page.url()}`);
      this.close(tab).catch(() => {});
    });
    page.on("close", () => {
      this.all.splice(this.all.indexOf(tab), 1);
      this.journal.note(`tab ${tab.number} closed`);
      const next = opener && this.all.includes(opener) ? opener : this.all.at(-1);
      if (tab === this.active && next) this.select(next);
    });
    return tab;
  }
}
