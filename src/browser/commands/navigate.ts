// The commands that change the page or the tab.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { BrowseError, within } from "../errors.ts";
import { firstWord, unquote } from "../line.ts";
import { cut, shorten } from "../text.ts";
import type { Call, Command } from "./command.ts";

/** How long a navigation is watched for an outright failure; after that, settling waits for it. */
const COMMIT_MS = 3000;
const LOCAL_HOST = /^(localhost|[^/]*\.localhost|[\d.]+|\[[\da-f:]+\])(?=$|[:/?#])|^[^/]*:\d+(?=$|[/?#])/i;

/** Reads an address as a person means it: `:3000`, `localhost:3000/a`, `/path`, `./page.html`, `example.com`. */
export function toUrl(address: string, current: string): string {
  if (/^:\d+/.test(address)) return `http://localhost${address}`;
  if (/^([a-z][a-z\d+.-]*:\/\/|(about|data|blob|view-source):)/i.test(address)) return address;
  if (/^https?:/.test(current) && /^[/?#]/.test(address)) return new URL(address, current).href;
  if (/^[./]|\.html?$/.test(address) && existsSync(address)) return pathToFileURL(resolve(address)).href;
  if (/^[./?#]/.test(address)) throw new BrowseError(`${address} is not a file, and no site is open; give a full URL`);
  return `${LOCAL_HOST.test(address) ? "http" : "https"}://${address}`;
}

async function stopLoading(page: Page): Promise<void> {
  const session = await page.context().newCDPSession(page);
  await session.send("Page.stopLoading");
  await session.detach();
}

async function navigate(
  { tabs, signal }: Call,
  go: (page: Page, options: { waitUntil: "commit"; timeout: 0 }) => Promise<unknown>,
) {
  const { page } = tabs.current;
  signal.addEventListener("abort", () => stopLoading(page).catch(() => {}));
  try {
    await within(COMMIT_MS, go(page, { waitUntil: "commit", timeout: 0 }));
  } catch (error) {
    // The journal names the URL and the cause.
    if (/net::(?!ERR_ABORTED)/.test(String(error))) throw new BrowseError("the page did not load");
    // A download, a redirect by script and a refused "leave this page?" each have their own report.
    if (!/Download is starting|ERR_ABORTED|interrupted by another/.test(String(error))) throw error;
  }
  return undefined;
}

export const goto: Command = {
  usage: "goto URL",
  about: "also :3000, /path, ./file.html",
  anytime: true,
  async run(call) {
    if (!call.text) throw call.misuse();
    const url = toUrl(unquote(call.text), call.tabs.current.reader.url);
    return navigate(call, (page, options) => page.goto(url, options));
  },
};

export const back: Command = {
  usage: "back",
  anytime: true,
  run: (call) => navigate(call, (page, options) => page.goBack(options)),
};

export const forward: Command = {
  usage: "forward",
  anytime: true,
  run: (call) => navigate(call, (page, options) => page.goForward(options)),
};

export const reload: Command = {
  usage: "reload",
  anytime: true,
  run: (call) => navigate(call, (page, options) => page.reload(options)),
};

async function listTabs({ tabs }: Call): Promise<string[]> {
  const lines = tabs.all.map(async (tab) => {
    const title = await within(500, tab.page.title()).catch(() => "");
    const name = title ? `${JSON.stringify(shorten(title, 80))} ` : "";
    return `${tab.number}${tab === tabs.current ? "*" : ""} ${name}${shorten(tab.reader.url, 200)}`;
  });
  return cut(await Promise.all(lines), (kept) => `${lines.length - kept} more tabs`);
}

export const tabs: Command = {
  usage: "tabs [N | open [URL] | close [N]]",
  about: "list, switch, open, close",
  anytime: true,
  async run(call) {
    const [verb, rest] = firstWord(call.text);
    if (verb === "" || verb === "list") return { lines: await listTabs(call) };
    if (verb === "open" || verb === "new") {
      const url = rest && toUrl(unquote(rest), call.tabs.current.reader.url);
      await call.tabs.open();
      if (url) await navigate(call, (page, options) => page.goto(url, options));
    } else if (verb === "close") await call.tabs.close(rest ? call.tabs.find(rest) : call.tabs.current);
    else if (verb === "switch" && rest) call.tabs.select(call.tabs.find(rest));
    else if (/^\d+$/.test(verb)) call.tabs.select(call.tabs.find(verb));
    else throw call.misuse();
    return undefined;
  },
};
