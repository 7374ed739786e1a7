// Saves a download under the name that the page suggests, without replacing an earlier file.

import { mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import type { Download } from "playwright-core";
import { explain } from "./errors.ts";
import { count } from "./text.ts";

/** Creates the file, so that two downloads of one name, even from two browsers, get a path each. */
function reserve(folder: string, suggested: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const { name, ext } = parse(suggested.replace(/[^\p{L}\p{N}._-]+/gu, "_").replace(/^[.-]+/, "") || "download");
  for (let copy = 1; ; copy++) {
    const path = join(folder, `${name}${copy > 1 ? `-${copy}` : ""}${ext}`);
    try {
      writeFileSync(path, "", { flag: "wx" });
      return path;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
  }
}

/** Returns the note that reports the outcome. */
export async function saveDownload(download: Download, folder: string): Promise<string> {
  let path: string | undefined;
  try {
    path = reserve(folder, download.suggestedFilename());
    await download.saveAs(path);
    return `downloaded ${path}, ${count(statSync(path).size, "byte")}`;
  } catch (error) {
    if (path) rmSync(path, { force: true });
    return `download of ${download.suggestedFilename()} failed: ${explain(error)}`;
  }
}
