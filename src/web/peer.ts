// The server's end of one of the page's WebSockets: typed events out, validated messages in.

import * as v from "valibot";
import type { WebSocket } from "ws";
import { CallError, messageOf } from "../protocol/errors.ts";
import type { Channels, Refusal } from "./messages.ts";

/** A page answers what it has drawn, so this much unsent is a client that has stopped reading for good. */
const STALLED_BYTES = 64 * 1024 * 1024;

export class Peer<Name extends keyof Channels> {
  /** Aborts when the socket closes. */
  readonly signal: AbortSignal;
  readonly #socket: WebSocket;

  constructor(socket: WebSocket) {
    const closing = new AbortController();
    this.signal = closing.signal;
    this.#socket = socket;
    socket.on("close", () => closing.abort());
  }

  /** All that was sent has left this process. */
  get clear(): boolean {
    return this.#socket.bufferedAmount === 0;
  }

  send(event: Channels[Name]["event"] | Refusal): void {
    if (this.#socket.bufferedAmount > STALLED_BYTES) this.#socket.terminate();
    else this.#socket.send(JSON.stringify(event));
  }

  receive(
    schema: v.GenericSchema<unknown, Channels[Name]["input"]>,
    handle: (input: Channels[Name]["input"]) => void | Promise<void>,
  ): void {
    const Message = v.pipe(v.string(), v.parseJson(), schema);
    this.#socket.on("message", async (data) => {
      try {
        const parsed = v.safeParse(Message, data.toString());
        // Not the parser's own words: they would quote what was typed.
        if (!parsed.success) throw new CallError("the message is malformed or too large");
        await handle(parsed.output);
      } catch (error) {
        this.send({ type: "refused", why: messageOf(error) });
      }
    });
  }
}
