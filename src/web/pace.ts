// Sends a page one update at a time: the next goes only when something has changed and the last has been drawn.

import { Drawn } from "./messages.ts";
import type { Peer } from "./peer.ts";

/** More updates a second than this nobody can read. */
const UPDATE_MS = 100;

/** Calls `send` now, and returns what to call at each change. `send` is true if it has more to send. */
export function paced(peer: Peer<"log"> | Peer<"timeline">, send: () => boolean): () => void {
  let drawing = false;
  let stale = true;
  let timer: NodeJS.Timeout | undefined;
  const update = () => {
    clearTimeout(timer);
    timer = undefined;
    if (peer.signal.aborted) return;
    drawing = true;
    stale = false;
    more = send();
  };
  const changed = () => {
    stale = true;
    if (!drawing) timer ??= setTimeout(update, UPDATE_MS).unref();
  };
  let more = false;
  peer.receive(Drawn, () => {
    drawing = false;
    if (more) update();
    else if (stale) changed();
  });
  update();
  return changed;
}
