// Hands out t1, t2, ... so that none is used twice, by any engine that shares the home, ever.
// The counter is the name of the one file in `ids/`. Renaming it succeeds for only one of those who race.

import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensurePrivate } from "../os/home.ts";
import { codeOf } from "../protocol/errors.ts";

/** Each lost race means that somebody else got an id, so this many in a row is a broken folder. */
const ATTEMPTS = 200;

export class Ids {
  readonly #home: string;
  #last = 0;

  constructor(home: string) {
    this.#home = home;
  }

  /** Where the disk fails, ids are still unique within this engine. */
  next(): string {
    this.#last = this.#claim() ?? this.#last + 1;
    return `t${this.#last}`;
  }

  #claim(): number | undefined {
    const folder = join(this.#home, "ids");
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      try {
        const stored = this.#read(folder);
        if (stored === undefined) continue;
        const claimed = Math.max(stored, this.#last) + 1;
        renameSync(join(folder, String(stored)), join(folder, String(claimed)));
        return claimed;
      } catch (error) {
        if (codeOf(error) !== "ENOENT") return undefined;
      }
    }
    return undefined;
  }

  /** The last id given out, or undefined after trying to create the counter. */
  #read(folder: string): number | undefined {
    ensurePrivate(this.#home);
    mkdirSync(folder, { recursive: true });
    const stored = readdirSync(folder).filter((name) => /^\d+$/.test(name));
    if (stored.length > 0) return Math.max(...stored.map(Number));
    const draft = mkdtempSync(`${folder}-`);
    try {
      writeFileSync(join(draft, "0"), "");
      if (process.platform === "win32") rmdirSync(folder);
      // Replaces only an empty folder, so a counter that somebody else has just made stays.
      renameSync(draft, folder);
    } catch (error) {
      rmSync(draft, { recursive: true, force: true });
      if (!["ENOTEMPTY", "EEXIST", "EPERM"].includes(codeOf(error) ?? "")) throw error;
    }
    return undefined;
  }
}
