// The commands that show something: the page as text or as a picture, the console, the value of a script.

import { resolve } from "node:path";
import { inspect } from "node:util";
import { BrowseError } from "../errors.ts";
import { firstWord, unquote } from "../line.ts";
import { outline } from "../page/outline.ts";
import { count, cut } from "../text.ts";
import { excerpt } from "../view.ts";
import type { Command } from "./command.ts";

const SETTING = /(?:^|\s+)(?:--)?(?:(full|urls)|(depth|from)[ =](\d+))(?=\s|$)/g;

export const snapshot: Command = {
  usage: "snapshot [TARGET] [depth N] [from LINE] [full] [urls]",
  about: "the page again; full: uncut, to grep; urls: with links' addresses",
  passive: true,
  async run({ text, tabs, view, find, misuse, signal }) {
    const settings = new Map([...text.matchAll(SETTING)].map(([, flag, name, value]) => [flag ?? name, Number(value)]));
    const target = unquote(text.replace(SETTING, "").trim());
    const [depth, from = 1] = [settings.get("depth"), settings.get("from")];
    if (depth === 0 || from === 0) throw misuse();

    const { reader } = tabs.current;
    const sight = target ? undefined : await view.look();
    const { root } = sight ?? (await reader.read(await find(target)));
    signal.throwIfAborted();
    const lines = outline(
      root,
      { refOf: reader.refOf, urls: settings.has("urls"), whole: !sight || settings.has("full") },
      depth,
    );
    if (from > Math.max(lines.length, 1)) throw new BrowseError(`there are only ${count(lines.length, "line")}`);
    // After a partial view, the next reply still has to report the changes that it didn't show.
    const title = sight && from === 1 ? [depth ? view.titleOf(sight) : view.accept(sight)] : [];
    const again = `snapshot ${text.replace(/(--)?from[ =]\d+/, "").trim()}`.trim();
    const body = settings.has("full") ? lines.slice(from - 1) : excerpt(lines, from, again);
    return { lines: [...title, ...(body.length > 0 ? body : ["[empty]"])] };
  },
};

export const screenshot: Command = {
  usage: "screenshot FILE [TARGET] [--full]",
  about: ".png or .jpg",
  options: ["full"],
  passive: true,
  async run({ text, options, page, find, misuse }) {
    const [file, target] = firstWord(text);
    if (!/\.(png|jpe?g)$/i.test(file)) throw misuse();
    const path = resolve(file);
    const type = /png$/i.test(file) ? "png" : "jpeg";
    if (target && target !== "full") await (await find(unquote(target))).screenshot({ path, type });
    else await page.screenshot({ path, type, fullPage: options.has("full") || target === "full" });
    return { lines: [`saved ${path}`] };
  },
};

export const consoleLog: Command = {
  usage: "console",
  about: "messages, errors and failed requests since the last time",
  passive: true,
  anytime: true,
  async run({ journal }) {
    const lost = journal.dropped > 0 ? [`[${count(journal.dropped, "older message")} dropped]`] : [];
    journal.dropped = 0;
    let shown = journal.unread.length;
    const entries = cut([...journal.unread], (kept) => {
      shown = kept;
      return `${journal.unread.length - kept} more: console`;
    });
    journal.unread.splice(0, shown);
    // Later lines of an entry are indented, so that a page can't write a line that passes for another entry.
    const lines = entries.flatMap((entry) =>
      entry.split("\n").map((line, index) => (index ? `  ${line.trim()}` : line)),
    );
    return { lines: lines.length > 0 ? [...lost, ...lines] : ["[no messages]"] };
  },
};

export const evaluate: Command = {
  usage: "eval JAVASCRIPT",
  async run({ text, page, misuse }) {
    if (!text) throw misuse();
    const value = await page.evaluate(text);
    const shown =
      typeof value === "string" ? value : inspect(value, { depth: 5, breakLength: 200, maxArrayLength: null });
    const lines = value === undefined ? [] : shown.split("\n");
    return { before: cut(lines, (kept) => count(lines.length - kept, "more line")) };
  },
};
