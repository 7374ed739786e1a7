// Keeps a named profile's logins. Chromium drops session cookies when it closes, and writes other cookies and
// localStorage only after a delay, while `stop` signals all of its processes at once. So a copy of the cookies,
// and of the open sites' localStorage, is kept up to date in the profile and put back at the next start.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { BrowserContext, Cookie } from "playwright-core";
import { writeWhole } from "../../os/home.ts";
import { BrowseError, explain, within } from "../errors.ts";

/** How soon a login that a person makes in the window, with no command, is saved. */
const SAVE_EVERY_MS = 1000;
/** A tab that is loading or computing doesn't answer; its last copy then stays. */
const ANSWER_MS = 300;

type Items = [key: string, value: string][];

interface Logins {
  cookies: Cookie[];
  /** By origin. */
  storage: Record<string, Items>;
}

async function restore(context: BrowserContext, { cookies, storage }: Logins): Promise<void> {
  // Chromium's own store may still have a cookie that a logout removed.
  await context.clearCookies();
  await context.addCookies(cookies);
  if (Object.keys(storage).length === 0) return;
  // Storage can be written only from a page of its origin. An empty one stands in, so no server is contacted.
  const page = await context.newPage();
  await page.route("**/*", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  const session = await context.newCDPSession(page);
  await session.send("Network.enable");
  await session.send("Network.setBypassServiceWorker", { bypass: true });
  for (const [origin, items] of Object.entries(storage)) {
    await page.goto(origin);
    await page.evaluate(
      `localStorage.clear(); for (const item of ${JSON.stringify(items)}) localStorage.setItem(...item)`,
    );
  }
  await page.close();
}

async function collect(context: BrowserContext, last?: Logins): Promise<Logins> {
  const sites = context.pages().filter((page) => page.url().startsWith("http"));
  const entries = sites.map(async (page) => {
    const { origin } = new URL(page.url());
    const asked = page.evaluate<[string, Items]>("[location.origin, Object.entries(localStorage)]");
    const kept = last?.storage[origin];
    const entry = (await within(ANSWER_MS, asked).catch(() => undefined)) ?? (kept && ([origin, kept] as const));
    return entry?.[0] === origin ? [entry] : [];
  });
  return { storage: Object.fromEntries((await Promise.all(entries)).flat()), cookies: await context.cookies() };
}

/** Restores the saved logins, and returns the function that saves them now. */
export async function keepLogins(context: BrowserContext, userData: string): Promise<() => Promise<void>> {
  const file = join(userData, "terseterm-logins.json");
  let saved: Logins | undefined;
  try {
    saved = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
    if (saved) await restore(context, saved);
  } catch (error) {
    throw new BrowseError(`the logins in ${file} can't be restored (${explain(error)}); remove it to go on without`);
  }
  const write = async () => {
    const logins = await collect(context, saved).catch(() => undefined);
    if (!logins || JSON.stringify(logins) === JSON.stringify(saved)) return;
    writeWhole(file, JSON.stringify(logins));
    saved = logins;
  };
  // One at a time, so that an older copy can't land on a newer one.
  let latest = Promise.resolve();
  const save = () => {
    latest = latest.then(write, write);
    return latest;
  };
  setInterval(() => save().catch(() => {}), SAVE_EVERY_MS).unref();
  return save;
}
