// Takes what terseterm runs of node-pty out of its package, which has an install script and 20 MB of debugging symbols.

import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Fills dist/node-pty. Returns the binaries for Linux and macOS by name, for the bundle to carry too. */
export function copyNodePty(root) {
  const from = join(root, "node_modules/node-pty");
  const to = join(root, "dist/node-pty");
  rmSync(to, { recursive: true, force: true });
  for (const name of ["LICENSE", "lib", "prebuilds"]) {
    cpSync(join(from, name), join(to, name), { recursive: true, filter: (path) => !/\.(pdb|map)$/.test(path) });
  }
  writeFileSync(join(to, "package.json"), '{ "type": "commonjs" }\n');

  const prebuilds = join(to, "prebuilds");
  const names = readdirSync(prebuilds)
    .filter((system) => !system.startsWith("win32"))
    .flatMap((system) => readdirSync(join(prebuilds, system)).map((file) => `${system}/${file}`));
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(prebuilds, name))]));
}
