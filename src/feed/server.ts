// Offers a picture feed from inside a session. A consumer that cannot keep up skips frames, and is never waited for.

import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { MARKER } from "../os/shell/environment.ts";
import { answers } from "../os/socket-address.ts";
import { FEED_LIMITS, type FeedEvent, FeedInput } from "../protocol/feed.ts";
import { frameReader } from "../protocol/json-lines.ts";
import { type Env, homeOf } from "../protocol/settings.ts";
import { feedAddress } from "./client.ts";

export interface FeedSource {
  /** The first consumer came, or the last one left. Pictures are wanted only in between. */
  watched(watched: boolean): void;
  input(input: FeedInput): void;
}

export interface FeedOffer {
  publish(event: FeedEvent): void;
  close(): void;
}

/** Undefined outside a session, and where another program of the session already offers a feed. */
export async function offerFeed(env: Env, source: FeedSource): Promise<FeedOffer | undefined> {
  const marker = env[MARKER];
  if (!marker) return undefined;
  const address = feedAddress(homeOf(env), marker);
  if (await answers(address)) return undefined;
  if (process.platform !== "win32") rmSync(address, { force: true });

  const consumers = new Set<Socket>();
  const behind = new WeakSet<Socket>();
  let newest: string | undefined;
  const sendNewest = (socket: Socket) => {
    if (socket.writableNeedDrain) behind.add(socket);
    else if (newest) socket.write(newest);
  };
  const server = createServer((socket) => {
    const drop = () => void socket.destroy();
    socket.on("error", drop);
    socket.on("data", frameReader(FeedInput, FEED_LIMITS.inputBytes, source.input, drop));
    socket.on("drain", () => behind.delete(socket) && sendNewest(socket));
    socket.on("close", () => {
      consumers.delete(socket);
      if (consumers.size > 0) return;
      newest = undefined;
      source.watched(false);
    });
    consumers.add(socket);
    if (consumers.size === 1) source.watched(true);
    else sendNewest(socket);
  });
  await once(server.listen(address), "listening");

  return {
    publish(event) {
      const line = `${JSON.stringify(event)}\n`;
      if (consumers.size === 0 || line.length > FEED_LIMITS.eventBytes) return;
      if (event.type === "frame") newest = line;
      for (const socket of consumers) {
        if (event.type === "frame") sendNewest(socket);
        else if (socket.writableLength < FEED_LIMITS.eventBytes) socket.write(line);
      }
    },
    close() {
      server.close();
      for (const socket of consumers) socket.destroy();
    },
  };
}
