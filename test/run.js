// Runs every test file, or those under the given paths, after building the bundle if its sources have changed.
// Flags go to `node --test`. The folders in APART run only when they are named.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isBuilt } from "../src/build/stamp.mjs";
import { compileTests } from "./support/compile.js";
import { testEnvironment } from "./support/environment.js";
import { batchesOf, CONCURRENCY } from "./support/schedule.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const flags = process.argv.slice(2).filter((arg) => arg.startsWith("-"));
const paths = process.argv.slice(2).filter((arg) => !arg.startsWith("-"));
/** These download and run other people's large programs. */
const APART = ["test/clients", "test/installers"].map((folder) => join(root, folder));

function isWanted(file) {
  const named = paths.map((path) => resolve(path)).filter((path) => file.startsWith(path));
  const apart = APART.find((folder) => file.startsWith(folder));
  if (apart) return named.some((path) => path.startsWith(apart));
  return paths.length === 0 || named.length > 0;
}

const files = readdirSync(join(root, "test"), { recursive: true })
  .map((name) => join("test", name))
  .filter((file) => file.endsWith(".test.js") && !file.includes("node_modules") && isWanted(join(root, file)))
  .sort();
if (files.length === 0) throw new Error(`no tests under ${paths.join(" ")}`);

const node = (args, env) => spawnSync(process.execPath, args, { stdio: "inherit", env }).status ?? 1;
if (!isBuilt(root) && node([join(root, "esbuild.config.mjs")]) !== 0) process.exit(1);

mkdirSync(join(root, ".cache"), { recursive: true });
const folder = mkdtempSync(join(root, ".cache/tests-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
// Ctrl+C reaches the tests too, and this process is to outlive them and clean up.
process.on("SIGINT", () => {});
const compiled = await compileTests(root, batchesOf(root, files), folder).catch(() => process.exit(1));

// A larger young heap halves the garbage collection of the property tests.
const engine = ["--enable-source-maps", "--min-semi-space-size=16", "--max-semi-space-size=64"];
const options = [`--test-concurrency=${CONCURRENCY}`, "--test-reporter=spec", "--test-timeout=900000"];
process.exitCode = node([...engine, "--test", ...options, ...flags, ...compiled], testEnvironment(process.env));
