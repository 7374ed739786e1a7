// The commands that enter something: text, keys, a choice, files.

import { statSync } from "node:fs";
import { basename } from "node:path";
import { BrowseError } from "../errors.ts";
import { firstWord, unquote, words } from "../line.ts";
import { shorten } from "../text.ts";
import type { Command } from "./command.ts";

const FORMATS: Record<string, string> = {
  date: "2030-12-31",
  time: "23:59",
  "datetime-local": "2030-12-31T23:59",
  month: "2030-12",
  week: "2030-W52",
  color: "#ff8800",
};

export const type: Command = {
  usage: "type TARGET TEXT [--enter] [--keys]",
  about: 'replaces the value ("" clears); --keys: key by key',
  options: ["enter", "keys"],
  async run({ text, options, find, limits, misuse, page }) {
    const [target, rest] = firstWord(text);
    if (!rest) throw misuse();
    const field = await find(target);
    const value = options.has("keys") ? "" : unquote(rest);
    const kind = (await field.getAttribute("type", limits)) ?? "text";
    const malformed = new BrowseError(
      `${target} takes a ${kind} value${FORMATS[kind] ? ` such as ${FORMATS[kind]}` : ""}`,
    );
    // Emptying a field presses Delete, which a page that listens for keys would see.
    const ready = options.has("keys") && (await field.inputValue(limits).catch(() => undefined)) === "";
    await (ready ? field.focus(limits) : field.fill(value, limits)).catch((error) => {
      if (/Element is not an <input>/.test(String(error))) throw new BrowseError(`${target} is not a text field`);
      throw /Malformed value/.test(String(error)) ? malformed : error;
    });
    // Some versions of Playwright let such a field drop the value without an error.
    if (value && FORMATS[kind] && (await field.inputValue(limits).catch(() => value)) === "") throw malformed;
    if (options.has("keys")) await page.keyboard.type(unquote(rest));
    if (options.has("enter")) await page.keyboard.press("Enter");
    return { entered: unquote(rest) };
  },
};

const MODIFIERS: Record<string, string> = {
  ...{ c: "Control", ctrl: "Control", control: "Control", s: "Shift", shift: "Shift" },
  ...{ m: "Alt", alt: "Alt", cmd: "Meta", meta: "Meta" },
};
const NAMES =
  "Enter Tab Escape Space Backspace Delete Insert Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight";
const KEYS = new Map([
  ...NAMES.split(" ").flatMap((name) =>
    [name, name.replace("Arrow", "")].map((alias) => [alias.toLowerCase(), name] as const),
  ),
  ...Object.entries({ esc: "Escape", return: "Enter", del: "Delete", pgup: "PageUp", pgdn: "PageDown" }),
]);

/** Takes the spellings of the tool's `keys` too. Checked first, so that a bad name sends nothing. */
function chord(word: string): string {
  const [, prefix = "", key = ""] = word.match(/^((?:[a-z]+[-+])*)(.+)$/is) ?? [];
  const modifiers = prefix.split(/[-+]/).slice(0, -1);
  const name = /^[!-~]$/.test(key)
    ? key
    : /^f([1-9]|1[0-2])$/i.test(key)
      ? key.toUpperCase()
      : KEYS.get(key.toLowerCase());
  const parts = [...modifiers.map((modifier) => MODIFIERS[modifier.toLowerCase()]), name];
  if (parts.includes(undefined)) throw new BrowseError(`unknown key ${word}; keys are like Enter, Down*3, Ctrl+a, F2`);
  return parts.join("+");
}

export const press: Command = {
  usage: "press [REF] KEY...",
  about: "Enter, Down*3, Ctrl+a",
  movesFocus: true,
  async run({ text, page, find, limits, misuse, signal }) {
    const names = words(text);
    const target = names.length > 1 && /^(e\d+$|[#.[].)/.test(names[0] ?? "") ? names.shift() : undefined;
    const chords = names.flatMap((word) => {
      const [, key = word, times = "1"] = word.match(/^(.+)\*(\d{1,3})$/) ?? [];
      return Array<string>(Number(times)).fill(chord(key));
    });
    if (chords.length === 0) throw misuse();
    if (target) await (await find(target)).focus(limits);
    for (const keys of chords) if (!signal.aborted) await page.keyboard.press(keys);
    return undefined;
  },
};

type Select = { localName: string; options?: Iterable<{ label: string; value: string }> };

export const select: Command = {
  usage: "select TARGET OPTION...",
  about: "by label or value",
  async run({ text, find, limits, misuse }) {
    const [target, rest] = firstWord(text);
    if (!rest) throw misuse();
    const field = await find(target);
    const options = await field.evaluate(
      (element: Select) => element.options && [...element.options].map(({ label, value }) => ({ label, value })),
      undefined,
      limits,
    );
    if (!options) throw new BrowseError(`${target} is not a <select>; click it, then click the option`);
    const indexOf = (wanted: string) =>
      [
        options.findIndex(({ label }) => label === wanted),
        options.findIndex(({ value }) => value === wanted),
        options.findIndex(({ label }) => label.toLowerCase() === wanted.toLowerCase()),
      ].find((index) => index >= 0);
    const chosen = (indexOf(unquote(rest)) === undefined ? words(rest) : [unquote(rest)]).map(indexOf);
    if (chosen.includes(undefined)) {
      throw new BrowseError(`no option ${rest} among: ${shorten(options.map(({ label }) => label).join(" | "), 400)}`);
    }
    await field.selectOption(
      chosen.map((index) => ({ index })),
      limits,
    );
    return undefined;
  },
};

export const upload: Command = {
  usage: "upload TARGET FILE...",
  about: "a file input, or what opens the chooser",
  async run({ text, find, limits, misuse, page, journal }) {
    const [target = "", ...files] = words(text);
    if (files.length === 0) throw misuse();
    const missing = files.find((file) => !statSync(file, { throwIfNoEntry: false }));
    if (missing !== undefined) throw new BrowseError(`no file ${missing}`);
    const element = await find(target);
    if (
      await element.evaluate((input: { localName: string; type?: string }) => input.type === "file", undefined, limits)
    ) {
      await element.setInputFiles(files, limits);
    } else {
      const opening = page.waitForEvent("filechooser", limits).catch(() => undefined);
      await element.click(limits);
      const chooser = await opening;
      if (!chooser) throw new BrowseError(`${target} was clicked and opened no file chooser; try input[type=file]`);
      await chooser.setFiles(files, limits);
    }
    journal.note(`attached ${files.map((file) => basename(file)).join(", ")}`);
    return undefined;
  },
};
