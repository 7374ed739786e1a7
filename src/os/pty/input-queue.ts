// Empties the kernel's queue of input that a program has not read. Node has no tcflush, so it is read away.

import { closeSync, constants, openSync, readSync } from "node:fs";

/** Returns how many bytes that was. In canonical mode an unfinished last line stays. */
export function flushInputQueue(device: string | undefined): number {
  const buffer = Buffer.allocUnsafe(4096);
  let fd: number | undefined;
  let bytes = 0;
  try {
    if (device) fd = openSync(device, constants.O_RDONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
    for (let count = 1; fd !== undefined && count > 0; bytes += count) count = readSync(fd, buffer);
  } catch {
    // EAGAIN: it is empty, or the program is reading it itself.
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
  return bytes;
}
