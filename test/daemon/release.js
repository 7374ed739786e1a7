// The last release, built from this repository's history with today's node_modules, and kept in .cache.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/sandbox.js";

const COMMIT = "97d6ca0";
const FOLDER = join(ROOT, ".cache", `release-${COMMIT}`);

const inHistory = () => spawnSync("git", ["cat-file", "-e", COMMIT], { cwd: ROOT }).status === 0;
export const NEEDS_RELEASE = existsSync(FOLDER) || inHistory() ? {} : { skip: `needs git and commit ${COMMIT}` };

/** The path of its bundle. */
export function releaseBundle() {
  if (!existsSync(FOLDER)) {
    mkdirSync(join(ROOT, ".cache"), { recursive: true });
    const draft = mkdtempSync(`${FOLDER}-`);
    try {
      const archive = execFileSync("git", ["archive", COMMIT], { cwd: ROOT, maxBuffer: 2 ** 28 });
      execFileSync("tar", ["-x", "src", "package.json", "tsconfig.json", "esbuild.config.mjs"], {
        cwd: draft,
        input: archive,
      });
      symlinkSync(join(ROOT, "node_modules"), join(draft, "node_modules"));
      execFileSync(process.execPath, ["esbuild.config.mjs"], { cwd: draft });
      rmSync(join(draft, "src"), { recursive: true });
      renameSync(draft, FOLDER);
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  }
  return join(FOLDER, "dist/terseterm.mjs");
}
