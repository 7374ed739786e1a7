// Connects to the picture feed of a session, if a program there offers one.

import { connect } from "node:net";
import { shortHash } from "../os/home.ts";
import { socketAddress } from "../os/socket-address.ts";
import { FEED_LIMITS, FeedEvent, type FeedInput } from "../protocol/feed.ts";
import { frameReader } from "../protocol/json-lines.ts";

export interface Feed {
  /** False if it was not sent: the feed has closed, or the program has stopped reading. */
  send(input: FeedInput): boolean;
  /** While paused, the program keeps only its newest frame for this consumer. */
  pause(): void;
  resume(): void;
  close(): void;
  /** Resolves when either side has closed it, or the program sent something that is no feed. */
  readonly closed: Promise<void>;
}

/** Others can list the names of sockets and pipes, so the marker itself stays out of it. */
export function feedAddress(home: string, marker: string): string {
  return socketAddress(home, `feed-${shortHash(marker)}`);
}

/** Undefined if no program in the session offers a feed now. Asking is cheap. */
export function openFeed(home: string, marker: string, onEvent: (event: FeedEvent) => void): Promise<Feed | undefined> {
  return new Promise((resolve) => {
    const socket = connect(feedAddress(home, marker));
    const close = () => void socket.destroy();
    const closed = new Promise<void>((done) => socket.on("close", () => done()));
    const send = (input: FeedInput) => {
      const open = socket.writable && socket.writableLength < FEED_LIMITS.inputBytes;
      if (open) socket.write(`${JSON.stringify(input)}\n`);
      return open;
    };
    socket.on("error", () => resolve(undefined));
    socket.on("data", frameReader(FeedEvent, FEED_LIMITS.eventBytes, onEvent, close));
    socket.on("connect", () =>
      resolve({ send, pause: () => void socket.pause(), resume: () => void socket.resume(), close, closed }),
    );
  });
}
