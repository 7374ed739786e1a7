// How many test files run at once, and in which order, so that no core is idle and no long file starts last.

import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";

/** A file spends over half of its time waiting for other processes. More than this only slows each one down. */
export const CONCURRENCY = Math.min(2 * availableParallelism() + 1, 12);

/** The files that take longest, those that mostly wait mixed with those that mostly compute. */
const FIRST = [
  "browser/page/settle",
  "package/install",
  "session/faults",
  "daemon/lifetime",
  "daemon/faults",
  "soak",
  "web/",
  "browser/",
  "wait/",
].map((name) => join("test", name));

/** Of the rest, a longer text stands for a longer run. */
export function longestFirst(root, files) {
  const rank = (file) => [...FIRST, ""].findIndex((start) => file.startsWith(start));
  const size = (file) => statSync(join(root, file)).size;
  return files.toSorted((a, b) => rank(a) - rank(b) || size(b) - size(a));
}
