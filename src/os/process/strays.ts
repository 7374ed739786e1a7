// Ends the processes of sessions that no engine holds any more, and that are known only by their markers.

import { ProcessTree } from "./process-tree.ts";

export async function endMarked(markers: string[]): Promise<void> {
  // A daemon's marker is a word, and no session's.
  const trees = markers.filter((marker) => /^[0-9a-f]{24}$/.test(marker)).map((marker) => new ProcessTree(marker));
  await Promise.all(trees.map((tree) => tree.end()));
}
