// Plays a person's input from the picture feed into a tab, in order, and without touching the model's mouse.

import type { CDPSession, Page } from "playwright-core";
import type { FeedInput } from "../protocol/feed.ts";
import { within } from "./errors.ts";
import { Spans } from "./spans.ts";

export interface Reach {
  page: Page;
  cdp: CDPSession;
}

/** A page that takes longer over one event is hung, and the rest need not wait for it. */
const EVENT_MS = 2000;
/** Minutes of typing. More can only pile up in front of a hung page. */
const MOST_WAITING = 1000;

const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
const MOUSE_EVENTS = { move: "mouseMoved", down: "mousePressed", up: "mouseReleased" } as const;

type Input = Exclude<FeedInput, { type: "answer" }>;
type Pointer = Extract<FeedInput, { type: "pointer" }>;

export const isMove = (input: FeedInput | undefined) => input?.type === "pointer" && input.action === "move";

export class Hands {
  /** Resolves when all input so far has reached the page. */
  played: Promise<void> = Promise.resolve();
  /** When buttons were being pressed. */
  readonly presses = new Spans();
  private readonly waiting: Input[] = [];
  private held?: Pointer;

  constructor(private readonly reach: () => Promise<Reach | undefined>) {}

  get dragging(): boolean {
    return this.held !== undefined;
  }

  add(input: Input): void {
    const last = this.waiting.at(-1);
    if (last && isMove(last) && isMove(input)) Object.assign(last, input);
    else if (last?.type === "wheel" && input.type === "wheel") {
      Object.assign(last, input, { dx: last.dx + input.dx, dy: last.dy + input.dy });
    } else if (this.waiting.length < MOST_WAITING) {
      this.waiting.push(input);
      this.played = this.played.then(() => within(EVENT_MS, this.playNext())).catch(() => {});
    }
  }

  /** For a person who left in the middle of a drag. */
  async letGo(): Promise<void> {
    await this.played;
    if (this.held) this.add({ ...this.held, action: "up" });
    await this.played;
  }

  private async playNext(): Promise<void> {
    const input = this.waiting.shift();
    const reach = await this.reach();
    if (!input || !reach) return;
    const { keyboard } = reach.page;
    if (input.type === "pointer") await this.point(reach.cdp, input);
    else if (input.type === "text") await keyboard.insertText(input.text);
    else if (input.type === "wheel") {
      const { x, y, dx: deltaX, dy: deltaY } = input;
      await reach.cdp.send("Input.dispatchMouseEvent", { type: "mouseWheel", x, y, deltaX, deltaY });
    } else if (/^[^\x00-\x7f]$/u.test(input.key)) {
      // Playwright has keys only for the US layout.
      if (input.modifiers.every((name) => name === "Shift")) await keyboard.insertText(input.key);
    } else {
      // Not as one chord: for a key that it doesn't know, Playwright would leave the modifiers down.
      for (const name of input.modifiers) await keyboard.down(name);
      await keyboard.press(input.key).catch(() => {});
      for (const name of input.modifiers) await keyboard.up(name);
    }
  }

  private async point(cdp: CDPSession, input: Pointer): Promise<void> {
    const { action, x, y } = input;
    if (action !== "move") this.held = action === "down" ? input : undefined;
    const pressed = action === "down" ? this.presses.open() : undefined;
    await cdp
      .send("Input.dispatchMouseEvent", {
        type: MOUSE_EVENTS[action],
        x,
        y,
        button: action === "move" ? (this.held?.button ?? "none") : input.button,
        buttons: this.held ? BUTTON_BITS[this.held.button] : 0,
        clickCount: action === "move" ? 0 : input.clicks,
        modifiers: input.modifiers.reduce((bits, name) => bits | MODIFIER_BITS[name], 0),
      })
      .finally(pressed);
  }
}
