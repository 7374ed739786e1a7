// The commands that use the mouse.

import { unquote, words } from "../line.ts";
import type { Command } from "./command.ts";

/** A script's text as the function that Playwright sends to the page.  As text, it gets no compiler helpers. */
const inPage = <T>(source: string) => new Function(`return ${source}`)() as (element: unknown, argument?: string) => T;

/** Whether a checkbox or radio button lies under its own label, as a styled one does. A click there is a click on it. */
const UNDER_LABEL = `(input) => {
  if (!/^(checkbox|radio)$/.test(input.type) || input.disabled || !input.labels?.length) return false;
  input.scrollIntoView({ block: "nearest", behavior: "instant" });
  const { x, y, width, height } = input.getBoundingClientRect();
  const top = input.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
  return top !== input && [...input.labels].some((label) => label.contains(top));
}`;

export const click: Command = {
  usage: "click TARGET [--double] [--right]",
  options: ["double", "right"],
  async run({ text, options, find, reveal, limits }) {
    const target = await find(unquote(text));
    await reveal(target);
    await target.click({
      ...limits,
      force: await target.evaluate(inPage<boolean>(UNDER_LABEL), undefined, limits),
      button: options.has("right") ? "right" : "left",
      clickCount: options.has("double") ? 2 : 1,
      // Settling waits for a navigation, and doesn't call a slow one a failed click.
      noWaitAfter: true,
    });
    return undefined;
  },
};

export const hover: Command = {
  usage: "hover TARGET",
  async run({ text, find, limits }) {
    await (await find(unquote(text))).hover(limits);
    return undefined;
  },
};

/**
 * Runs in the page. Scrolls the box around the element; for the document, where that doesn't scroll, as in most
 * app layouts, the largest box that does. Returns the position.
 */
const SCROLL = `(start, way) => {
  const across = way === "left" || way === "right";
  const [offset, size, extent, overflow] = across
    ? ["scrollLeft", "clientWidth", "scrollWidth", "overflowX"]
    : ["scrollTop", "clientHeight", "scrollHeight", "overflowY"];
  const root = document.scrollingElement ?? document.documentElement;
  const scrolls = (box) => box[extent] > box[size] + 1 && (box === root || /auto|scroll/.test(getComputedStyle(box)[overflow]));
  let box = start;
  while (box && !scrolls(box)) box = box.parentElement ?? box.getRootNode().host;
  const area = (box) => box.clientWidth * box.clientHeight;
  box ??= [...start.querySelectorAll("*")].filter(scrolls).sort((a, b) => area(b) - area(a))[0];
  if (!box) return "nothing to scroll";
  const step = { top: -box[extent], bottom: box[extent], up: -0.9 * box[size], left: -0.9 * box[size] }[way] ?? 0.9 * box[size];
  box.scrollBy({ [across ? "left" : "top"]: step, behavior: "instant" });
  return "scrolled to " + Math.round((100 * box[offset]) / (box[extent] - box[size])) + "%";
}`;

export const scroll: Command = {
  usage: "scroll [TARGET] [down|up|top|bottom|left|right]",
  about: "a TARGET alone is brought into view",
  async run({ text, find, limits, journal, page }) {
    const way = words(text)
      .at(-1)
      ?.match(/^(down|up|top|bottom|left|right)$/)?.[0];
    const target = unquote(text.slice(0, text.length - (way?.length ?? 0)).trim());
    if (target && !way) await (await find(target)).scrollIntoViewIfNeeded(limits);
    else {
      const start = target ? await find(target) : page.locator(":root");

      journal.note(await start.evaluate(inPage<string>(SCROLL), way ?? "down", limits));
    }
    return undefined;
  },
};
