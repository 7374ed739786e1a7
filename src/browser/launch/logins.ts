// Keeps a named profile's logins. Chromium drops session cookies when it closes and writes the others only every
// 30 seconds, while `stop` signals all of its processes at once; so a copy is kept up to date beside the profile.

import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { BrowserContext } from "playwright-core";

/** How soon a login that a person makes in the window, with no command, is saved. */
const SAVE_EVERY_MS = 1000;

/** Restores the saved logins, and returns the function that saves them now. */
export async function keepLogins(context: BrowserContext, userData: string): Promise<() => Promise<void>> {
  const file = join(userData, "terseterm-cookies.json");
  let saved = existsSync(file) ? readFileSync(file, "utf8") : undefined;
  if (saved) {
    // Chromium's own store may still have a cookie that a logout removed.
    await context.clearCookies();
    await context.addCookies(JSON.parse(saved));
  }
  const save = async () => {
    const cookies = await context.cookies().catch(() => undefined);
    const text = JSON.stringify(cookies);
    if (!cookies || text === saved) return;
    writeFileSync(`${file}.new`, text, { mode: 0o600 });
    renameSync(`${file}.new`, file);
    saved = text;
  };
  setInterval(save, SAVE_EVERY_MS).unref();
  return save;
}
