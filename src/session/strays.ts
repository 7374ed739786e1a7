// Ends the processes of sessions that no engine holds any more, and that are known only by their markers.

import { Family } from "../pty/family.ts";

export async function endMarked(markers: string[]): Promise<void> {
  // A daemon's marker is a word, and no session's.
  const families = markers.filter((marker) => /^[0-9a-f]{24}$/.test(marker)).map((marker) => new Family(marker));
  await Promise.all(families.map((family) => family.end()));
}
