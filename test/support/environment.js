// The environment of the tests' processes: the caller's, without what makes each start of Node or Python slow.

import { spawnSync } from "node:child_process";
import { basename, delimiter, dirname } from "node:path";

export function testEnvironment({ NODE_EXTRA_CA_CERTS, ...env }) {
  // Node parses these certificates at each start, and only the installers need them.
  return { ...env, PATH: pastShims(env.PATH), TEST_EXTRA_CA_CERTS: NODE_EXTRA_CA_CERTS, TEST_BUNDLE_CHECKED: "1" };
}

/** A shim of pyenv's runs a dozen shell scripts to choose a Python. Here the choice is made once. */
function pastShims(path = "") {
  const folders = path.split(delimiter);
  const shims = folders.findIndex((folder) => basename(folder) === "shims");
  const python = shims < 0 ? "" : spawnSync("pyenv", ["which", "python3"], { encoding: "utf8" }).stdout?.trim();
  return python && !folders.includes(dirname(python))
    ? folders.toSpliced(shims, 0, dirname(python)).join(delimiter)
    : path;
}
