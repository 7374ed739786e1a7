// Writes a session's trace to a file. It holds all that was typed, passwords too, so only TERSETERM_TRACE turns it on.

import { accessSync, constants, createWriteStream, mkdirSync } from "node:fs";
import { join } from "node:path";
import { CallError, codeOf, quote } from "../protocol/errors.ts";
import { type TraceHeader, traceLines } from "../wait/trace.ts";
import type { Subscriber } from "./event-stream.ts";

/** A trace is for a question about waiting, and a flood would only fill the disk. The file ends with the last event that fits. */
const MOST_CHARS = 64 * 1024 * 1024;

/** Throws if the folder cannot be written, which is known before the program is started. */
export function openTrace(folder: string): (header: Omit<TraceHeader, "trace" | "platform"> & Named) => Subscriber {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
  } catch (error) {
    throw new CallError(`TERSETERM_TRACE is ${quote(folder, 200)}, which cannot be written (${codeOf(error)})`);
  }
  return ({ id, pid, ...header }) => {
    const path = join(folder, `${id.replace(/[^\w.-]/g, "_")}-${pid}.trace`);
    // A disk that fails costs the trace, and not the session.
    const file = createWriteStream(path, { mode: 0o600 }).on("error", () => {});
    let chars = 0;
    const write = traceLines({ ...header, platform: process.platform }, (line) => {
      chars += line.length;
      if (chars <= MOST_CHARS && file.writable) file.write(line);
    });
    return (event) => {
      write(event);
      if (event.type === "exit") file.end();
    };
  };
}

interface Named {
  id: string;
  pid: number;
}
