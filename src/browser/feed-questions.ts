// Puts to a person what the browser would ask in a window of its own, which no picture of the page shows:
// a dialog, or the list of a <select>.

import type { Dialog, ElementHandle, Frame, Page } from "playwright-core";
import { FEED_LIMITS, type FeedAnswer, type FeedQuestion } from "../protocol/feed.ts";
import { askFrames } from "./page/settle.ts";
import { shorten } from "./text.ts";

const label = (text: string) => shorten(text, FEED_LIMITS.labelChars);

export class Questions {
  #open: { question: FeedQuestion; settle(answer?: FeedAnswer): void } | undefined;
  #asked = 0;
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get open(): FeedQuestion | undefined {
    return this.#open?.question;
  }

  answer(answer: FeedAnswer): void {
    if (answer.id === this.open?.id) this.#open?.settle(answer);
  }

  /** Leaves the open question unanswered. */
  withdraw(): void {
    this.#open?.settle();
  }

  askDialog(dialog: Dialog): Promise<FeedAnswer | undefined> {
    const type = dialog.type();
    const kind = type === "alert" || type === "prompt" ? type : "confirm";
    const text = type === "beforeunload" ? "Leave this page?" : label(dialog.message());
    return this.#ask({ kind, text, value: label(dialog.defaultValue()), options: [] });
  }

  /** Does nothing unless a list is open. */
  async askList(page: Page): Promise<void> {
    const select = (await askFrames(page, openSelect)).find(Boolean);
    if (!select) return;
    try {
      const options = await select.evaluate((element) =>
        [...element.options].map((option) => ({
          text: option.label,
          selected: option.selected,
          disabled: Boolean(option.hidden) || option.matches(":disabled"),
        })),
      );
      // The list that nobody can see would take the person's next keys.
      await page.keyboard.press("Escape");
      const listed = options.slice(0, FEED_LIMITS.options).map((option) => ({ ...option, text: label(option.text) }));
      const answer = await this.#ask({ kind: "select", text: "", value: "", options: listed });
      const index = answer?.accept ? answer.option : undefined;
      if (index !== undefined && listed[index]?.selected === false)
        await select.selectOption({ index }, { force: true });
    } finally {
      await select.dispose();
    }
  }

  #ask(question: Omit<FeedQuestion, "id">): Promise<FeedAnswer | undefined> {
    this.withdraw();
    return new Promise((resolve) => {
      const settle = (answer?: FeedAnswer) => {
        this.#open = undefined;
        this.#onChange();
        resolve(answer);
      };
      this.#open = { question: { ...question, id: ++this.#asked }, settle };
      this.#onChange();
    });
  }
}

async function openSelect(frame: Frame): Promise<ElementHandle<HTMLSelectElement> | undefined> {
  const handle = await frame.evaluateHandle(() => {
    let focused = document.activeElement;
    while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
    // A list that the page styles itself is part of the picture.
    return focused?.matches("select:open") && getComputedStyle(focused).appearance !== "base-select" ? focused : null;
  });
  return (handle.asElement() as ElementHandle<HTMLSelectElement> | null) ?? undefined;
}
