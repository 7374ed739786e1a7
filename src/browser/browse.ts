// `terseterm browse`: starts a browser, serves the prompt, and leaves nothing behind however it ends.

import { constants } from "node:os";
import { join } from "node:path";
import type { BrowserContext } from "playwright-core";
import { Driver } from "./driver.ts";
import { explain, within } from "./errors.ts";
import { PageFeed } from "./feed.ts";
import { findBrowser } from "./launch/executable.ts";
import { launch } from "./launch/launch.ts";
import { keepLogins } from "./launch/logins.ts";
import { loadChromium } from "./launch/playwright.ts";
import { claimFolders } from "./launch/profile.ts";
import { SECRET_KEEPER } from "./page/secrets.ts";
import { WATCHER } from "./page/watcher.ts";
import { interject, serve } from "./prompt.ts";
import { printable } from "./text.ts";

export interface BrowseOptions {
  url?: string;
  headless?: boolean;
  profile?: string;
  /** TERSETERM_HOME, which holds profiles and downloads. */
  home: string;
}

/** A browser that hasn't closed by then is killed by Playwright when this process exits. */
const CLOSE_MS = 3000;

/** How long a command lets a person's earlier input go first. */
const PERSON_MS = 2000;

/** Shown once, so that a first-time reader needs no `help` for the usual commands. */
const HINT = "[click REF, type REF TEXT, help]";

async function drive(context: BrowserContext, options: BrowseOptions, userData: string, warnings: string[]) {
  const saveLogins = options.profile ? await keepLogins(context, userData) : undefined;
  await context.addInitScript(`${WATCHER};${SECRET_KEEPER}`);
  const page = context.pages()[0] ?? (await context.newPage());
  const driver = new Driver(context, page, join(options.home, "browser", "downloads"));
  for (const warning of warnings) driver.journal.note(warning);
  const feed = new PageFeed(context, driver, () => {
    const news = driver.personActed();
    if (news) interject(news);
  });
  await feed.open().catch((error) => driver.journal.note(`no live page or video: ${explain(error)}`));

  const run = async (line: string, signal: AbortSignal) => {
    await within(PERSON_MS, feed.played);
    const reply = await driver.run(line, signal);
    await saveLogins?.();
    return reply;
  };
  const first = async (signal: AbortSignal) => {
    if (!options.url) return { lines: [...driver.journal.take(), "[goto URL, help]"], status: 0 };
    const { lines, status } = await run(`goto ${JSON.stringify(options.url)}`, signal);
    return { lines: [...lines, HINT], status };
  };
  const status = await serve(first, run);
  await saveLogins?.();
  return status;
}

/** Returns the exit code. The caller must exit with it: the terminal may still be open for reading. */
export async function browse(options: BrowseOptions): Promise<number> {
  // Writes fail once the terminal has hung up, and the clean-up has to go on.
  process.stdout.on("error", () => {});
  const signalled = new Promise<number>((resolve) => {
    for (const name of ["SIGHUP", "SIGTERM"] as const) process.on(name, () => resolve(128 + constants.signals[name]));
  });
  try {
    const executablePath = findBrowser();
    const folders = claimFolders(options.home, options.profile);
    try {
      // After the checks that are quick: loading it takes a third of a second.
      const chromium = loadChromium(options.home);
      const { context, warnings } = await launch({ chromium, executablePath, folders, headless: options.headless });
      const closed = new Promise<undefined>((resolve) => context.on("close", () => resolve(undefined)));
      try {
        const status = await Promise.race([signalled, closed, drive(context, options, folders.userData, warnings)]);
        if (status === undefined) process.stdout.write("\nerror: the browser closed or crashed\n");
        return status ?? 1;
      } finally {
        await within(CLOSE_MS, context.close()).catch(() => {});
      }
    } finally {
      folders.release();
    }
  } catch (error) {
    process.stderr.write(`${printable(explain(error))}\n`);
    return 1;
  }
}
