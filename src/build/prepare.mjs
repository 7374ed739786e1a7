// The package's `prepare` script, which builds a clone or an install from a git URL.
// npm and pnpm install the build's tools first. Bun does not, so there they are fetched into a folder that goes again.

import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { isBuilt } from "./stamp.mjs";

const root = fileURLToPath(new URL("../..", import.meta.url));
const without = (...names) => ({ recursive: true, filter: (path) => !names.includes(basename(path)) });

if (existsSync(join(root, "node_modules/esbuild"))) {
  // For a git URL npm runs this twice: when it installs the clone, and when it packs it.
  if (!isBuilt(root)) await import("../../esbuild.config.mjs");
} else {
  const copy = mkdtempSync(join(tmpdir(), "terseterm-build-"));
  try {
    cpSync(root, copy, without("node_modules", ".git", ".tools", "dist"));
    const command = "npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund && npm run build";
    execSync(command, { cwd: copy, stdio: "inherit" });
    cpSync(join(copy, "dist"), join(root, "dist"), without("cache"));
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}
