// Keeps descriptors in reserve. With none left, no client could connect and no session could be stopped.

import { closeSync, openSync } from "node:fs";
import { devNull } from "node:os";
import { CallError, codeOf } from "../../protocol/errors.ts";

/** A new session's own few, a dozen clients, and the files and pipes through which processes are looked at. */
const SPARE_DESCRIPTORS = 24;

export function checkHeadroom(): void {
  const taken: number[] = [];
  try {
    while (taken.length < SPARE_DESCRIPTORS) taken.push(openSync(devNull, "r"));
  } catch (error) {
    if (codeOf(error) !== "EMFILE" && codeOf(error) !== "ENFILE") return;
    throw new CallError("at the system's limit of open files; stop some sessions, or raise ulimit -n");
  } finally {
    for (const fd of taken) closeSync(fd);
  }
}
