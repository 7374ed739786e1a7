// Runs every test file, or those under the given paths. Node 20 takes no glob, and not every shell expands one.

import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const here = fileURLToPath(new URL(".", import.meta.url));
const flags = process.argv.slice(2).filter((arg) => arg.startsWith("-"));
const paths = process.argv.slice(2).filter((arg) => !arg.startsWith("-"));
const files = readdirSync(here, { recursive: true })
  .filter((name) => name.endsWith(".test.js"))
  .map((name) => join(here, name))
  .filter((file) => paths.length === 0 || paths.some((path) => file.startsWith(resolve(path))))
  .map((file) => relative(process.cwd(), file))
  .sort();
if (files.length === 0) throw new Error(`no tests under ${paths.join(" ")}`);

// Most tests wait on other processes, so two files at once suit even two cores.
const options = ["--import", "tsx", "--test", "--test-concurrency=2", "--test-reporter=spec", "--test-timeout=900000"];
process.exitCode = spawnSync(process.execPath, [...options, ...flags, ...files], { stdio: "inherit" }).status ?? 1;
