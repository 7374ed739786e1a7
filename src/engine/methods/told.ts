// What each reader was shown of the last runs in each live session. It goes when either of them does.

import type { Told } from "../../reply/digest/told.ts";

const byReader = new WeakMap<object, WeakMap<object, Told>>();

export function toldTo(reader: object): WeakMap<object, Told> {
  const sessions = byReader.get(reader) ?? new WeakMap();
  byReader.set(reader, sessions);
  return sessions;
}
