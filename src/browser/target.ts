// Resolves a target, which is a ref or a selector, to exactly one element in any frame of the tab.

import type { Locator } from "playwright-core";
import { BrowseError, explain } from "./errors.ts";
import { askFrames } from "./page/settle.ts";
import type { Tab } from "./tabs.ts";

/** A search by text in a very large page takes seconds. */
const SEARCH_MS = 10_000;

export const isRef = (target: string) => /^e\d+$/.test(target);

/** The matches in each frame that has any, the main frame first. */
export async function matches({ page }: Tab, selector: string, visible: boolean) {
  try {
    await page.locator(selector).count();
  } catch (error) {
    if (/selector|token|engine/i.test(String(error))) throw new BrowseError(`not a ref or a CSS selector: ${selector}`);
    if (!/navigat|context/.test(String(error))) throw new BrowseError(explain(error));
  }
  const found = await askFrames(
    page,
    async (frame) => {
      const locator = visible ? frame.locator(selector).filter({ visible }) : frame.locator(selector);
      return { locator, amount: await locator.count() };
    },
    SEARCH_MS,
  );
  return found.flatMap((match) => (match?.amount ? match : []));
}

/** Visible matches come before hidden ones, which a styled file input often is. */
export async function resolve(tab: Tab, target: string): Promise<Locator> {
  if (isRef(target)) return tab.reader.locate(target);
  const visible = await matches(tab, target, true);
  const [first, ...others] = visible.length > 0 ? visible : await matches(tab, target, false);
  if (!first) throw new BrowseError(`nothing matches ${target}; use a ref, a CSS selector or text=WORDS`);
  // The main frame's match wins over a frame's.
  const inMain = (await tab.page.locator(target).filter({ visible: true }).count()) > 0;
  const amount = first.amount + (inMain ? 0 : others.reduce((sum, match) => sum + match.amount, 0));
  if (amount > 1) throw new BrowseError(`${amount} elements match ${target}; use a ref or a narrower selector`);
  return first.locator;
}
