// Finds node-pty's binary for Linux and macOS: one that the user compiled, the package's, or the one inside the bundle.

import { accessSync, constants, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { CallError, messageOf } from "../../protocol/errors.ts";
import { carriedFile, IS_BUNDLED } from "../bundled.ts";
import { ensurePrivate, shortHash, writeWhole } from "../home.ts";
import { readProc } from "../process/procfs.ts";
import { BUNDLE_FILE, shellWord } from "../self.ts";

export interface PtyBinary {
  module: unknown;
  /** The path of the program through which macOS starts each session. */
  helper(): string;
}

const require = createRequire(import.meta.url);
const SYSTEM_NAME = `${process.platform}-${process.arch}`;
const HELPER = process.platform === "darwin" ? "spawn-helper" : undefined;

export const NODE_PTY_FOLDER = IS_BUNDLED
  ? join(dirname(BUNDLE_FILE), "node-pty")
  : dirname(require.resolve("node-pty/package.json"));

export function loadPtyBinary(home: string): PtyBinary {
  const source = join(home, "node_modules/node-pty");
  const compiled = join(source, "build/Release");
  const compile = compileCommand(home, source);
  const places: (() => PtyBinary)[] = [];
  if (existsSync(join(compiled, "pty.node"))) {
    ensurePrivate(home);
    places.push(() => loadFrom(compiled));
  } else if (runsOnMusl()) {
    throw new CallError(`node-pty's prebuilt binary crashes on musl; run: apk add python3 make g++ && ${compile}`);
  } else {
    places.push(() => loadFrom(join(NODE_PTY_FOLDER, "prebuilds", SYSTEM_NAME)));
    places.push(() => unpackInto(home));
    places.push(unpackIntoTemporary);
  }
  const failures: unknown[] = [];
  for (const load of places) {
    try {
      return load();
    } catch (error) {
      failures.push(error);
    }
  }
  if (!carriedFile(`${SYSTEM_NAME}/pty.node`)) {
    throw new CallError(`node-pty has no prebuilt binary for ${SYSTEM_NAME}; with a C++ compiler, run: ${compile}`);
  }
  // The system's message starts with the file's path, which says nothing here.
  const why = messageOf(failures.at(-1)).replace(/^\S+pty\.node: /, "");
  throw new CallError(
    `cannot load node-pty (${why}); set TERSETERM_HOME to a folder that can be written and is not mounted noexec, or run: ${compile}`,
  );
}

/** Without `force`, npx refuses to run in node-pty's folder on a Node that is older than its developers use. */
function compileCommand(home: string, source: string): string {
  return [
    `npm i --ignore-scripts --prefix ${shellWord(home)} node-pty@${manifest.devDependencies["node-pty"]}`,
    `echo force=true >${shellWord(join(source, ".npmrc"))}`,
    `cd ${shellWord(source)}`,
    "npx node-gyp rebuild",
  ].join(" && ");
}

function loadFrom(folder: string): PtyBinary {
  if (HELPER) accessSync(join(folder, HELPER), constants.X_OK);
  return { module: require(join(folder, "pty.node")), helper: () => join(folder, "spawn-helper") };
}

/** The helper is looked at anew for each session, as the folder may be deleted while a daemon runs. */
function unpackInto(home: string): PtyBinary {
  return { module: require(unpack(home, "pty.node")), helper: () => (HELPER ? unpack(home, HELPER) : "") };
}

/** For a home that is read-only, full or mounted noexec. */
function unpackIntoTemporary(): PtyBinary {
  const folder = mkdtempSync(join(tmpdir(), "terseterm-pty-"));
  const remove = () => rmSync(folder, { recursive: true, force: true });
  try {
    return unpackInto(folder);
  } finally {
    // A library that has been loaded needs its file no more.
    if (HELPER) process.once("exit", remove);
    else remove();
  }
}

/** Loading a damaged binary would crash the process, so one that is there already is compared, byte for byte. */
function unpack(home: string, name: string): string {
  const content = carriedFile(`${SYSTEM_NAME}/${name}`);
  if (!content) throw new Error(`the bundle has no ${name}`);
  const path = join(home, "helpers", shortHash(content), name);
  ensurePrivate(home);
  if (!existsSync(path) || !content.equals(readFileSync(path))) {
    ensurePrivate(dirname(path));
    writeWhole(path, content, 0o700);
  }
  return path;
}

function runsOnMusl(): boolean {
  return process.platform === "linux" && /\/ld-musl-[^/]*$/m.test(readProc("self/maps") ?? "");
}
