// Asks the system for fonts that have a character which the package's own outline fonts lack.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

export interface FontFile {
  path: string;
  /** Which font of a collection. */
  index: number;
}

/** Where there is no fontconfig: the system's fonts for Chinese, Japanese, Korean and symbols. */
const USUAL: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc", "Apple Symbols.ttf", "Supplemental/Arial Unicode.ttf"],
  win32: ["msyh.ttc", "YuGothR.ttc", "malgun.ttf", "seguisym.ttf", "Nirmala.ttf"],
};
const ASK_MS = 5000;
/** Each question costs a process, and binary garbage is full of characters that no font has. */
const MOST_QUESTIONS = 64;

export class SystemFonts {
  #questions = 0;

  having(codePoint: number): FontFile[] {
    const folder = process.platform === "win32" ? join(process.env.SystemRoot ?? "", "Fonts") : "/System/Library/Fonts";
    const usual = (USUAL[process.platform] ?? []).map((name) => ({ path: join(folder, name), index: 0 }));
    return [...this.#ask(codePoint), ...usual].filter(({ path }) => existsSync(path));
  }

  #ask(codePoint: number): FontFile[] {
    if (this.#questions++ >= MOST_QUESTIONS) return [];
    const pattern = `monospace:scalable=true:color=false:charset=${codePoint.toString(16)}`;
    const { stdout } = spawnSync("fc-match", ["-f", "%{index} %{file}", pattern], {
      encoding: "utf8",
      timeout: ASK_MS,
    });
    const [, index, path] = /^(\d+) (.+)$/.exec(stdout ?? "") ?? [];
    return path ? [{ path, index: Number(index) }] : [];
  }
}
