// Keeps a page's copy of one session's timeline current.

import type { Session } from "../session/session.ts";
import { paced } from "./pace.ts";
import type { Peer } from "./peer.ts";

export function serveTimeline(peer: Peer<"timeline">, { timeline }: Session): void {
  let sent = 0;
  const changed = paced(peer, () => {
    peer.send({ type: "entries", dropped: timeline.dropped, entries: timeline.entries(sent) });
    sent = timeline.revision;
    return false;
  });
  timeline.on("change", changed);
  peer.signal.addEventListener("abort", () => timeline.off("change", changed));
}
