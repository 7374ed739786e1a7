// Relays a session's picture feed to a page whenever a program there offers one, and a person's input back.

import { setTimeout as sleep } from "node:timers/promises";
import { type Feed, openFeed } from "../feed/client.ts";
import { CallError } from "../protocol/errors.ts";
import type { FeedEvent, FeedFrame } from "../protocol/feed.ts";
import { usePicture } from "../session/person.ts";
import type { Session } from "../session/session.ts";
import { PictureInput } from "./messages.ts";
import type { Peer } from "./peer.ts";

/** A shell can start such a program at any time, and nothing announces it. */
const ASK_MS = 400;

export async function servePicture(peer: Peer<"picture">, session: Session, home: string): Promise<void> {
  let feed: Feed | undefined;
  let drawing = false;
  let newest: FeedFrame | undefined;

  const sendNewest = () => {
    if (drawing || !newest) return;
    peer.send(newest);
    drawing = true;
    newest = undefined;
  };
  const onEvent = (event: FeedEvent) => {
    if (event.type === "frame") newest = event;
    else if (peer.clear) peer.send(event);
    sendNewest();
  };

  peer.signal.addEventListener("abort", () => feed?.close());
  peer.receive(PictureInput, (input) => {
    if (input.type === "drawn") {
      drawing = false;
      return sendNewest();
    }
    const acts = input.type !== "pointer" || input.action === "down";
    const asked = input.type === "pointer" || input.type === "key" ? { ...input, answers: true } : input;
    if (feed?.send(asked)) return acts ? usePicture(session, peer.person) : undefined;
    if (acts) throw new CallError("the program is not taking input");
  });

  while (!peer.signal.aborted && !session.ending) {
    feed = await openFeed(home, session.marker, onEvent);
    if (peer.signal.aborted) feed?.close();
    if (feed) {
      await feed.closed;
      newest = undefined;
      peer.send({ type: "none" });
    }
    await sleep(ASK_MS, undefined, { ref: false });
  }
}
