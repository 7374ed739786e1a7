// The command that waits: for the page to come to rest, for some time, or for something to appear or go.

import { setTimeout as sleep } from "node:timers/promises";
import { BrowseError } from "../errors.ts";
import { unquote } from "../line.ts";
import { askFrames } from "../page/settle.ts";
import { resume } from "../page/watcher.ts";
import { isRef, matches } from "../target.ts";
import type { Call, Command } from "./command.ts";

/** With the time to read the page, inside the 10 seconds that a call waits by default. */
const DEFAULT_SECONDS = 8;
const POLL_MS = 100;

/** Words are looked for as text. Only what can't be a sentence is also tried as a selector. */
async function isVisible({ tabs }: Call, wanted: string): Promise<boolean> {
  const tab = tabs.current;
  if (isRef(wanted)) {
    return tab.reader.locate(wanted).then(
      (locator) => locator.isVisible(),
      () => false,
    );
  }
  const selectors = [
    `text=/${wanted.replace(/[\\^$.*+?()[\]{}|/>"'`]/g, (sign) => `\\x${sign.charCodeAt(0).toString(16)}`)}/i`,
  ];
  if (/[#.[=>:]/.test(wanted)) selectors.push(wanted);
  const found = await Promise.all(selectors.map((selector) => matches(tab, selector, true).catch(() => [])));
  return found.flat().length > 0;
}

export const wait: Command = {
  usage: "wait [SECONDS | TEXT | TARGET] [--gone] [--timeout=8]",
  about: "alone: until the page is at rest",
  options: ["gone", "timeout"],
  passive: true,
  anytime: true,
  async run(call) {
    const { text, options, signal } = call;
    const seconds = Number(options.get("timeout") ?? DEFAULT_SECONDS);
    if (!(seconds > 0) || (options.has("gone") && !text)) throw call.misuse();
    await askFrames(call.page, resume);
    if (!text) return { patience: seconds * 1000 };

    const [, amount, unit] = text.match(/^(\d*\.?\d+) ?(m?s)?$/) ?? [];
    if (amount) {
      // As with the tool's `timeout`, 1000 or more is taken for milliseconds.
      const inMs = unit === "ms" || (!unit && Number(amount) >= 1000);
      await sleep(Math.min(Number(amount) * (inMs ? 1 : 1000), 2 ** 31 - 1), undefined, { signal });
      return undefined;
    }
    const deadline = Date.now() + seconds * 1000;
    while ((await isVisible(call, unquote(text))) === options.has("gone")) {
      if (Date.now() > deadline) {
        throw new BrowseError(`${text} ${options.has("gone") ? "is still there" : "did not appear"} after ${seconds}s`);
      }
      await sleep(POLL_MS, undefined, { signal });
    }
    return undefined;
  },
};
