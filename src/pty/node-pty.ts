// Loads node-pty, and is the only file that reaches into it. Its version is pinned for that reason.
//
// On Unix only its native `fork` is used. Its JavaScript wrapper loses output at exit, spins while a child is not
// reading, and keeps writing to and resizing a descriptor that has been closed and reused.

import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type * as NodePty from "node-pty";
import { CallError, messageOf } from "../protocol/errors.ts";
import type { Launch } from "./pty.ts";

interface Native {
  fork(
    file: string,
    args: string[],
    env: string[],
    cwd: string,
    cols: number,
    rows: number,
    uid: number,
    gid: number,
    utf8: boolean,
    helperPath: string,
    onExit: (code: number, signal: number) => void,
  ): { fd: number; pid: number; pty: string };
  resize(fd: number, cols: number, rows: number, pixelsWide: number, pixelsHigh: number): void;
  process(fd: number, device: string): string | undefined;
}

const require = createRequire(import.meta.url);
let unix: { native: Native; helper: string } | undefined;

export function loadNodePty(): typeof NodePty {
  return explained(() => require("node-pty"));
}

export function loadNative(): { native: Native; helper: string } {
  unix ??= explained(() => {
    const lib = dirname(require.resolve("node-pty"));
    if (!existsSync(join(lib, "../build/Release/pty.node")) && runsOnMusl()) {
      throw new CallError(
        `node-pty's prebuilt binary crashes on musl; run: apk add python3 make g++ && cd ${dirname(lib)} && npx node-gyp rebuild`,
      );
    }
    const { dir, module } = require(join(lib, "utils.js")).loadNativeModule("pty");
    return { native: module as Native, helper: join(lib, dir, "spawn-helper") };
  });
  return unix;
}

export function fork({ file, args, env, cwd, cols, rows }: Launch, onExit: (code: number, signal: number) => void) {
  const { native, helper } = loadNative();
  const pairs = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [`${name}=${value}`]));
  const sameUser = -1;
  return native.fork(file, args, pairs, cwd, cols, rows, sameUser, sameUser, true, helper, onExit);
}

function runsOnMusl(): boolean {
  if (process.platform !== "linux") return false;
  // The report is slow to make, so it is asked only where musl is installed at all.
  if (!existsSync("/lib") || !readdirSync("/lib").some((name) => name.startsWith("ld-musl-"))) return false;
  return !(process.report.getReport() as { header: { glibcVersionRuntime?: string } }).header.glibcVersionRuntime;
}

function explained<T>(load: () => T): T {
  try {
    return load();
  } catch (error) {
    if (error instanceof CallError) throw error;
    throw new CallError(`cannot load node-pty; reinstall terseterm (${messageOf(error)})`);
  }
}
