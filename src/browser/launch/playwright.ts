// Finds and loads playwright-core, which is an optional peer and so may be in any of several places, or in none.

import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { BrowserType } from "playwright-core";
import { BrowseError } from "../errors.ts";

/** The 1.x versions that were tested: refs resolve through an undocumented locator. package.json has the same range. */
export const MINORS = { oldest: 59, newest: 66 };

/** A copy under `home` comes first, so that the command in the error always takes effect. */
function loaders(home: string): NodeJS.Require[] {
  const bin = dirname(process.execPath);
  const globalPrefix = process.platform === "win32" ? bin : join(bin, "..", "lib");
  const from = (folder: string) => join(folder, "package.json");
  return [from(home), import.meta.url, from(process.cwd()), from(globalPrefix)].map((file) => createRequire(file));
}

function versionAt(load: NodeJS.Require): string | undefined {
  try {
    return load("playwright-core/package.json").version;
  } catch {
    return undefined;
  }
}

function shellWord(path: string): string {
  if (/^[\w/.:-]+$/.test(path)) return path;
  return process.platform === "win32" ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}

export function loadChromium(home: string): BrowserType {
  let unsuitable: string | undefined;
  for (const load of loaders(home)) {
    const version = versionAt(load);
    const minor = Number(version?.match(/^1\.(\d+)\./)?.[1]);
    if (minor >= MINORS.oldest && minor <= MINORS.newest) return load("playwright-core").chromium;
    unsuitable ??= version;
  }
  const need = unsuitable ? ` 1.${MINORS.oldest} to 1.${MINORS.newest}, not ${unsuitable}` : "";
  throw new BrowseError(
    `browse needs playwright-core${need}; run: npm i --prefix ${shellWord(home)} playwright-core@1.${MINORS.newest}`,
  );
}
