// Turns a session's picture feed into moments, in the order in which things happened on the page.

import { setTimeout as sleep } from "node:timers/promises";
import { type Feed, openFeed } from "../feed/client.ts";
import type { FeedClick, FeedEvent } from "../protocol/feed.ts";
import type { Take } from "./take.ts";
import type { Moment } from "./timeline.ts";

/** A picture takes longer to arrive than a click, so a click waits this long for pictures that were taken before it. */
const PICTURE_LAG_MS = 500;

export class PageTap {
  readonly #started = Date.now();
  readonly #clicks: FeedClick[] = [];
  /** What came before there was a file. */
  readonly #early: Moment[] = [];
  #feed: Feed | undefined;
  #take: Take | undefined;
  #timer: NodeJS.Timeout | undefined;
  #time = 0;

  /** Undefined if the session offers no feed. */
  static async open(home: string, marker: string): Promise<PageTap | undefined> {
    const tap = new PageTap();
    tap.#feed = await openFeed(home, marker, (event) => tap.#see(event));
    return tap.#feed && tap;
  }

  get closed(): Promise<void> | undefined {
    return this.#feed?.closed;
  }

  pipeTo(take: Take): void {
    this.#take = take;
    for (const moment of this.#early.splice(0)) this.#add(moment);
  }

  /** Waits for the picture of what has just happened, which may still be on its way. */
  async close(): Promise<void> {
    await Promise.race([this.closed, sleep(PICTURE_LAG_MS)]);
    this.#feed?.close();
    this.#flush();
  }

  #add(moment: Moment): void {
    if (this.#take) this.#take.add([moment], (paused) => (paused ? this.#feed?.pause() : this.#feed?.resume()));
    else this.#early.push(moment);
  }

  #see(event: FeedEvent): void {
    if (event.type === "click") {
      this.#clicks.push(event);
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#flush(), PICTURE_LAG_MS).unref();
      return;
    }
    this.#flush(event.time);
    const { jpeg, width, height } = event;
    this.#add({ kind: "picture", time: this.#timeOf(event), jpeg, width, height });
  }

  #flush(before = Number.POSITIVE_INFINITY): void {
    for (let [click] = this.#clicks; click && click.time <= before; [click] = this.#clicks) {
      this.#clicks.shift();
      this.#add({ kind: "click", time: this.#timeOf(click), x: click.x, y: click.y });
    }
  }

  #timeOf({ time }: FeedEvent): number {
    this.#time = Math.max(this.#time, Math.min(time, Date.now()) - this.#started);
    return this.#time;
  }
}
