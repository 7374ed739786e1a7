// Whether dist/ was built from the sources as they are now.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const BUILD_FILES = ["esbuild.config.mjs", "package.json", "package-lock.json", "tsconfig.json"];
const stampFile = (root) => join(root, ".cache/built");
const bundleFile = (root) => join(root, "dist/terseterm.mjs");

/** A hash of all that the build reads. */
export function hashSources(root) {
  const sources = readdirSync(join(root, "src"), { recursive: true }).map((name) => join("src", name));
  const hash = createHash("sha256");
  for (const name of [...BUILD_FILES, ...sources.sort()]) {
    const path = join(root, name);
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) hash.update(`${name}\0`).update(readFileSync(path));
  }
  return hash.digest("hex");
}

/** The bundle's time is part of it, so one that was copied in or edited does not pass. */
const stampOf = (root, sources) => `${sources} ${statSync(bundleFile(root)).mtimeMs}`;

/** `sources` is their hash from before the build began. */
export function markBuilt(root, sources) {
  mkdirSync(join(root, ".cache"), { recursive: true });
  writeFileSync(stampFile(root), stampOf(root, sources));
}

export function isBuilt(root) {
  if (!existsSync(stampFile(root)) || !existsSync(bundleFile(root))) return false;
  return readFileSync(stampFile(root), "utf8") === stampOf(root, hashSources(root));
}
