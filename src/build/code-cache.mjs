// Writes V8's bytecode for the bundle's parts into dist/cache, which spares each start the compiling.
// It suits only the Node that built it, so it is not packed, and the bundle runs without it.

import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { codeCacheFolder } from "./loader.mjs";

const self = fileURLToPath(import.meta.url);

export async function writeCodeCaches(bundle, parts) {
  rmSync(join(dirname(bundle), "cache"), { recursive: true, force: true });
  // V8 takes only bytecode that was made under the same flags: none, or those that the daemon is started with.
  const flags = await daemonFlags();
  const flagSets = flags.length > 0 ? [[], flags] : [[]];
  const writers = flagSets.map((each) => promisify(execFile)(process.execPath, [...each, self, bundle]));
  for (const { child } of writers) child.stdin.end(JSON.stringify(parts));
  await Promise.all(writers);
}

async function daemonFlags() {
  const { transform } = await import("esbuild");
  const { code } = await transform(readFileSync(new URL("../daemon/v8-flags.ts", import.meta.url)), { loader: "ts" });
  return (await import(`data:text/javascript,${encodeURIComponent(code)}`)).START_FLAGS;
}

function writeCodeCache(bundle, parts) {
  // Otherwise only the top level of each part would be compiled.
  setFlagsFromString("--no-lazy");
  const scripts = Object.entries(parts).map(([name, code]) => {
    return [name, new Script(code, { filename: `terseterm/${name.slice("./".length)}` })];
  });
  setFlagsFromString("--lazy");
  const folder = fileURLToPath(codeCacheFolder(pathToFileURL(bundle), process.execArgv, statSync)).slice(0, -1);
  mkdirSync(`${folder}.tmp`, { recursive: true });
  for (const [name, script] of scripts) writeFileSync(join(`${folder}.tmp`, name), script.createCachedData());
  renameSync(`${folder}.tmp`, folder);
}

if (process.argv[1] === self) writeCodeCache(process.argv[2], JSON.parse(readFileSync(0, "utf8")));
