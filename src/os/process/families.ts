// Groups a detached server with the processes that work for it.

import type { Process } from "./process-table.ts";

/** Each server among `detached`, by its first process, with those of `all` that make it up. */
export function familiesOf(detached: Process[], all: Process[]): Map<Process, Process[]> {
  const tops = detached
    .filter(({ parent }) => !detached.some(({ pid }) => pid === parent))
    .filter(({ sid }, n, others) => others.findIndex((other) => other.sid === sid) === n);
  return new Map(tops.map((top) => [top, familyOf([top], all)]));
}

/** `tops`, their descendants, and the orphans of the Unix sessions that they are in. */
function familyOf(tops: Process[], all: Process[]): Process[] {
  const family = new Set(all.filter(({ pid, sid }) => tops.some((top) => top.pid === pid || top.sid === sid)));
  for (const { pid } of family) for (const child of all) if (child.parent === pid) family.add(child);
  return [...family];
}

/** `all`, less `servers` and their families. */
export function without(servers: Process[], all: Process[]): Process[] {
  const kept = new Set(familyOf(servers, all));
  return all.filter((entry) => !kept.has(entry));
}
