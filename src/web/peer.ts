// The server's end of one of the page's WebSockets: typed events out, validated messages in.

import * as v from "valibot";
import type { WebSocket } from "ws";
import { CallError, messageOf } from "../protocol/errors.ts";
import type { Channels, Outgoing } from "./messages.ts";
import { BEAT_MS, LATE_MS } from "./timing.ts";

/** A page answers what it has drawn, so this much unsent is a client that has stopped reading for good. */
const STALLED_BYTES = 64 * 1024 * 1024;
/** A browser answers a ping even for a tab that is asleep. One that misses this many has gone without a word. */
const MISSED_PINGS = 30;

const Stamped = v.pipe(v.string(), v.parseJson(), v.looseObject({ clock: v.optional(v.number()) }));

export class Peer<Name extends keyof Channels> {
  /** Aborts when the socket closes. */
  readonly signal: AbortSignal;
  /** Aborts when the last socket of its page closes. */
  readonly person: AbortSignal;
  readonly #socket: WebSocket;
  /** When input was last dropped for being late. What was sent before that is the rest of the same line. */
  #droppedAt = Number.NEGATIVE_INFINITY;

  constructor(socket: WebSocket, person: AbortSignal) {
    const closing = new AbortController();
    this.signal = closing.signal;
    this.#socket = socket;
    this.person = person;
    let missed = 0;
    const beat = setInterval(() => {
      if (++missed > MISSED_PINGS) return socket.terminate();
      socket.ping();
      this.send({ type: "beat" });
    }, BEAT_MS).unref();
    socket.on("pong", () => {
      missed = 0;
    });
    socket.on("close", () => {
      clearInterval(beat);
      closing.abort();
    });
  }

  /** All that was sent has left this process. */
  get clear(): boolean {
    return this.#socket.bufferedAmount === 0;
  }

  send(event: Outgoing<Name>): void {
    if (this.#socket.bufferedAmount > STALLED_BYTES) this.#socket.terminate();
    else this.#socket.send(JSON.stringify({ ...event, clock: performance.now() }));
  }

  receive(
    schema: v.GenericSchema<unknown, Channels[Name]["input"]>,
    handle: (input: Channels[Name]["input"]) => void | Promise<void>,
  ): void {
    this.#socket.on("message", async (data) => {
      try {
        const stamped = v.safeParse(Stamped, data.toString());
        const parsed = v.safeParse(schema, stamped.output);
        // Not the parser's own words: they would quote what was typed.
        if (!stamped.success || !parsed.success) throw new CallError("the message is malformed or too large");
        this.#checkTime(stamped.output.clock);
        await handle(parsed.output);
      } catch (error) {
        this.send({ type: "refused", why: messageOf(error) });
      }
    });
  }

  #checkTime(sentAt = Number.POSITIVE_INFINITY): void {
    if (sentAt > Math.max(this.#droppedAt, performance.now() - LATE_MS)) return;
    if (sentAt > this.#droppedAt) this.#droppedAt = performance.now();
    throw new CallError("the connection stalled, so what you typed meanwhile was dropped");
  }
}
