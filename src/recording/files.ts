// Writing a user's files so that a failure loses nothing, and saying in one line what went wrong.

import { randomBytes } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { chmod, type FileHandle, open, realpath, rename, stat } from "node:fs/promises";
import { constants } from "node:os";
import { dirname, extname, join } from "node:path";
import { CallError, codeOf, quote } from "../protocol/errors.ts";

export type Write = (data: string | Uint8Array) => Promise<void>;

const CAUSES: Record<string, string> = {
  EACCES: "permission denied",
  EBUSY: "another program has it open",
  EDQUOT: "the disk quota is used up",
  EEXIST: "it exists; choose another name, or pass --force",
  EFBIG: "the file is at the size limit",
  EISDIR: "it is a folder",
  ENOENT: "no such file or folder",
  ENOSPC: "the disk is full",
  ENOTDIR: "no such folder",
  EPERM: "not permitted, or another program has it open",
  EROFS: "the file system is read-only",
};
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** An error of the file system in the user's terms; any other error as it is. */
export function failure(verb: "read" | "write", path: string, error: unknown): unknown {
  const code = codeOf(error);
  return code ? new CallError(`cannot ${verb} ${quote(path, 200)}: ${CAUSES[code] ?? code}`) : error;
}

/** `path` with another ending, and a number added if a file has that name. */
export function freeName(path: string, ending: string): string {
  const stem = path.slice(0, path.length - extname(path).length);
  for (let n = 1; ; n++) {
    const name = `${stem}${n === 1 ? "" : `-${n}`}${ending}`;
    if (!existsSync(name)) return name;
  }
}

/** Has `make` fill a draft beside `path`, which takes its place only when it is complete. */
export async function replaceFile<T>(path: string, make: (write: Write, draft: string) => Promise<T>): Promise<T> {
  const target = await realpath(path).catch(() => path);
  const old = await stat(target).catch(() => undefined);
  if (old && !old.isFile()) throw new CallError(`cannot write ${quote(path, 200)}: it is not a regular file`);
  const draft = join(dirname(target), `.terseterm-${randomBytes(6).toString("hex")}.tmp`);
  const discard = () => rmSync(draft, { force: true });
  const interrupted = (signal: NodeJS.Signals) => {
    discard();
    // Windows cannot raise a signal again.
    if (process.platform === "win32") process.exit(128 + constants.signals[signal]);
    process.kill(process.pid, signal);
  };
  const handle = await open(draft, "wx").catch((error) => Promise.reject(failure("write", path, error)));
  for (const signal of SIGNALS) process.once(signal, interrupted);
  try {
    const result = await make((data) => handle.writeFile(data), draft).finally(() => handle.close());
    if (old) await chmod(draft, old.mode).catch(() => {});
    await rename(draft, target);
    return result;
  } catch (error) {
    discard();
    throw failure("write", path, error);
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupted);
  }
}

/** A file that grows as things happen and only ever holds whole lines. */
export class LineFile {
  readonly path: string;
  /** Resolves with the error when a write fails. Nothing more is written then. */
  readonly failed: Promise<unknown>;
  readonly #handle: FileHandle;
  #fail = (_: unknown) => {};
  #error: unknown;
  #waiting = "";
  #bytes = 0;
  #closing = false;
  #writing: Promise<void> | undefined;

  static async create(path: string, overwrite: boolean): Promise<LineFile> {
    const opening = open(path, overwrite ? "w" : "wx");
    return new LineFile(path, await opening.catch((error) => Promise.reject(failure("write", path, error))));
  }

  private constructor(path: string, handle: FileHandle) {
    this.path = path;
    this.#handle = handle;
    this.failed = new Promise((resolve) => {
      this.#fail = resolve;
    });
  }

  get waitingChars(): number {
    return this.#waiting.length;
  }

  add(lines: string): void {
    if (this.#error || this.#closing) return;
    this.#waiting += lines;
    this.#writing ??= this.#write();
  }

  /** Resolves when all that was added is written, with the error if it was not. */
  async drained(): Promise<unknown> {
    await this.#writing;
    return this.#error;
  }

  async close(): Promise<unknown> {
    this.#closing = true;
    await this.#writing;
    await this.#handle.close().catch((error) => {
      this.#error ??= failure("write", this.path, error);
    });
    return this.#error;
  }

  async #write(): Promise<void> {
    do {
      const bytes = Buffer.from(this.#waiting);
      this.#waiting = "";
      let done = 0;
      try {
        do done += (await this.#handle.write(bytes, done)).bytesWritten;
        while (done < bytes.length);
        this.#bytes += done;
      } catch (error) {
        this.#error = failure("write", this.path, error);
        await this.#handle.truncate(this.#bytes + bytes.subarray(0, done).lastIndexOf(10) + 1).catch(() => {});
        this.#waiting = "";
        this.#fail(this.#error);
      }
    } while (this.#waiting);
    this.#writing = undefined;
  }
}
