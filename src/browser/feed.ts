// Offers the current tab as the session's picture feed, and lets a person use it. Nothing is filmed until one connects.

import type { BrowserContext, Dialog, Locator } from "playwright-core";
import { type FeedOffer, offerFeed } from "../feed/server.ts";
import type { FeedFrame, FeedInput } from "../protocol/feed.ts";
import type { Asking } from "./dialogs.ts";
import type { Driver } from "./driver.ts";
import { within } from "./errors.ts";
import { film } from "./feed-camera.ts";
import { hearClicks, type Landing } from "./feed-clicks.ts";
import { Hands, isMove, type Reach } from "./feed-hands.ts";
import { Questions } from "./feed-questions.ts";

/** The most that a click is held back at each step of showing its target first. */
const REVEAL_MS = 1000;
/** A dialog that opens this soon after a person's click or key is theirs: a request may come in between. */
const CAUSED_MS = 10_000;

const mayOpenList = (input: FeedInput) =>
  input.type === "pointer" ? input.action === "up" : input.type === "key" && /^( |Enter|Arrow.*|F4)$/.test(input.key);

export class PageFeed {
  private readonly hands = new Hands(() => this.shot);
  private readonly questions = new Questions(() => this.frame && this.publish({ ...this.frame, time: Date.now() }));
  private offer?: FeedOffer;
  private frame?: FeedFrame;
  /** When a person who can be asked last clicked or pressed a key. */
  private personAt = 0;
  private watched = false;
  private onFrame = () => {};
  /** The tab that is being filmed. */
  private shot: Promise<(Reach & { stop(): void }) | undefined> = Promise.resolve(undefined);

  constructor(
    private readonly context: BrowserContext,
    private readonly driver: Driver,
    /** A person has clicked, scrolled or typed in the page. */
    private readonly onPerson: () => void,
  ) {}

  /** Resolves when what a person has done so far has reached the page. */
  get played(): Promise<void> {
    return this.hands.played;
  }

  async open(): Promise<void> {
    this.offer = await offerFeed(process.env, {
      input: (input) => this.input(input),
      watched: async (watched) => {
        this.watched = watched;
        if (!watched) {
          this.personAt = 0;
          this.questions.withdraw();
          await this.hands.letGo();
        }
        this.aim();
      },
    });
    if (!this.offer) return;
    process.once("exit", this.offer.close);
    this.driver.tabs.on("switch", () => this.aim());
    this.driver.reveal = (target) => this.reveal(target);
    this.driver.dialogs.askPerson = (dialog) => this.ask(dialog);
    await hearClicks(this.context, (landing) => this.heard(landing));
  }

  private aim(): void {
    this.shot = this.shot.then(async (last) => {
      last?.stop();
      if (!this.watched) return undefined;
      const { page } = this.driver.tabs.current;
      // This fails for a tab that is closing, and another switch follows that.
      const cdp = await this.context.newCDPSession(page).catch(() => undefined);
      if (!cdp) return undefined;
      const cut = film(page, cdp, (frame) => {
        this.publish(frame);
        this.onFrame();
      });
      const stop = () => {
        cut();
        cdp.detach().catch(() => {});
      };
      return { page, cdp, stop };
    });
  }

  private publish(frame: FeedFrame): void {
    this.frame = frame;
    this.offer?.publish({ ...frame, question: this.questions.open });
  }

  private ask(dialog: Dialog): Asking | undefined {
    if (this.personAt <= Math.max(this.driver.actedAt, Date.now() - CAUSED_MS)) return undefined;
    return { answer: this.questions.askDialog(dialog), withdraw: () => this.questions.withdraw() };
  }

  /** Otherwise the click would be marked on the picture from before the scroll. */
  private async reveal(target: Locator): Promise<void> {
    if (!this.watched) return;
    const limits = { timeout: REVEAL_MS };
    try {
      const before = await target.boundingBox(limits);
      if (!before) return;
      const filmed = new Promise<void>((resolve) => {
        this.onFrame = resolve;
      });
      await target.scrollIntoViewIfNeeded(limits);
      const after = await target.boundingBox(limits);
      if (after?.x !== before.x || after.y !== before.y) await within(REVEAL_MS, filmed);
    } catch {
      // The click itself says what is wrong with its target.
    }
  }

  private input(input: FeedInput): void {
    if (!isMove(input)) this.onPerson();
    // A passing pointer must not close the menu that a command has just opened.
    else if (this.driver.commands.cover(Date.now()) && !this.hands.dragging) return;
    if (input.type === "pointer" && input.action === "down") {
      this.offer?.publish({ type: "click", time: Date.now(), x: input.x, y: input.y, by: "person" });
    }
    const canAnswer = input.type === "answer" || ("answers" in input && input.answers);
    if (canAnswer && !isMove(input)) this.personAt = Date.now();
    if (input.type === "answer") this.questions.answer(input);
    else this.hands.add(input);
    if (!canAnswer || !mayOpenList(input)) return;
    // The page may close or change at any step, and then there is nothing to choose from.
    this.hands.played
      .then(() => (this.questions.open ? undefined : this.questions.askList(this.driver.tabs.current.page)))
      .catch(() => {});
  }

  private heard(landing: Landing): void {
    if (this.hands.presses.cover(landing.time)) return;
    const by = this.driver.commands.cover(landing.time) ? "model" : "person";
    if (by === "person") this.onPerson();
    this.offer?.publish({ type: "click", ...landing, by });
  }
}
