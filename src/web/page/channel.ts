// The page's end of one WebSocket, which reconnects until it is closed.

import type { Channels, ListedSession, Refusal } from "../messages.ts";
import { notify } from "./dom.ts";

const RETRY_MS = { first: 250, longest: 3000 };

export interface Listener<Name extends keyof Channels> {
  /** `drawn` tells the connection that brought the event, and no later one, that it has been shown. */
  event(event: Channels[Name]["event"], drawn: () => void): void;
  lost?(): void;
}

export class Channel<Name extends keyof Channels> {
  readonly #url: URL;
  readonly #listener: Listener<Name>;
  #socket: WebSocket;
  #retryMs = RETRY_MS.first;
  #timer: number | undefined;

  constructor(name: Name, session: ListedSession | undefined, listener: Listener<Name>) {
    this.#url = new URL(name, location.href.replace(/^http/, "ws"));
    if (session) this.#url.search = String(new URLSearchParams({ id: session.id, pid: String(session.pid) }));
    this.#listener = listener;
    this.#socket = this.#connect();
  }

  /** Nothing is kept for later: by then the program may be asking something else. */
  send(input: Channels[Name]["input"]): void {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(input));
    else notify("Not connected: that was not sent.");
  }

  close(): void {
    window.clearTimeout(this.#timer);
    this.#socket.onmessage = null;
    this.#socket.onclose = null;
    this.#socket.close();
  }

  #connect(): WebSocket {
    const socket = new WebSocket(this.#url);
    const drawn = () => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify({ type: "drawn" }));
    socket.onmessage = ({ data }) => {
      const event: Channels[Name]["event"] | Refusal = JSON.parse(data);
      if (event.type === "refused") return notify(`Refused: ${event.why}.`);
      this.#retryMs = RETRY_MS.first;
      this.#listener.event(event, drawn);
    };
    socket.onclose = () => {
      this.#timer = window.setTimeout(() => {
        this.#socket = this.#connect();
      }, this.#retryMs);
      this.#retryMs = Math.min(2 * this.#retryMs, RETRY_MS.longest);
      this.#listener.lost?.();
    };
    return socket;
  }
}
