// Which test files share a process, how many processes run at once, and in which order, so that no core is idle.

import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, sep } from "node:path";

/** A process spends over half of its time waiting for others. More than this only slows each one down. */
export const CONCURRENCY = Math.min(2 * availableParallelism(), 12);

/** With up to this many files for each process that can run, each file has a process to itself. */
const FEW = 4;

/**
 * A file joins the first of these that its path starts with, or else its folder. Those that take longest are first,
 * with those that mostly wait among those that mostly compute.
 */
const BATCHES = [
  "web/",
  "browser/page/",
  "recording/",
  "daemon/",
  "cli/",
  "terminal/",
  "os/",
  "browser/browse",
  "wait/",
  "input/",
  "engine/",
  "reply/",
  "bench/",
  "browser/commands/",
  "session/faults",
  "package/install",
  "mcp/",
  "soak",
  "read/",
  "browser/feed",
  "browser/view",
  "session/",
  "browser/driver",
].map((name) => join("test", name));

/**
 * Gives the processes to run, each with a name and its files. A process costs a third of a second to load the MCP
 * client and warm up, and one with a browser two seconds.
 */
export function batchesOf(root, files) {
  const alone = files.length <= FEW * CONCURRENCY;
  const batches = new Map();
  for (const file of files) {
    const name = alone ? file : (BATCHES.find((start) => file.startsWith(start)) ?? file.split(sep, 2).join(sep));
    batches.set(name, [...(batches.get(name) ?? []), file]);
  }
  const rank = ({ name }) => [...BATCHES, ""].findIndex((start) => name.startsWith(start));
  // Of the rest, a longer text stands for a longer run.
  const size = ({ files }) => files.reduce((sum, file) => sum + statSync(join(root, file)).size, 0);
  return [...batches].map(([name, files]) => ({ name, files })).sort((a, b) => rank(a) - rank(b) || size(b) - size(a));
}
