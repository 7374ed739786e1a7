// The page's end of one WebSocket, which reconnects until it is closed, and notices when it stalls.

import type { Channels, ListedSession, Outgoing } from "../messages.ts";
import { BEAT_MS, LATE_MS } from "../timing.ts";
import { notify } from "./dom.ts";

const RETRY_MS = { first: 250, longest: 3000 };
/** Beats that may go missing. They are counted, not timed, so that a page that was itself asleep raises no alarm. */
const MISSED = { stalled: LATE_MS / BEAT_MS, dead: 20 };
/** Tells the server which connections are one person's. */
const PAGE = crypto.randomUUID();

export interface Listener<Name extends keyof Channels> {
  /** `drawn` tells the connection that brought the event, and no later one, that it has been shown. */
  event(event: Channels[Name]["event"], drawn: () => void): void;
  /** A connection has brought its first message, or its first after a stall. */
  found?(): void;
  lost?(): void;
}

export function addressOf(name: string, session?: ListedSession): URL {
  const url = new URL(name, location.href);
  url.search = String(
    new URLSearchParams({ page: PAGE, ...(session && { id: session.id, pid: String(session.pid) }) }),
  );
  return url;
}

export class Channel<Name extends keyof Channels> {
  readonly #url: string;
  readonly #listener: Listener<Name>;
  readonly #watchdog = window.setInterval(() => this.#missBeat(), BEAT_MS);
  #socket: WebSocket;
  #retryMs = RETRY_MS.first;
  #timer: number | undefined;
  #missed = 0;
  #live = false;
  /** The server's clock less ours, by the message that came fastest. */
  #offset = Number.NEGATIVE_INFINITY;

  constructor(name: Name, session: ListedSession | undefined, listener: Listener<Name>) {
    this.#url = addressOf(name, session).href.replace(/^http/, "ws");
    this.#listener = listener;
    this.#socket = this.#connect();
  }

  /** Nothing is kept for later: by then the program may be asking something else. */
  send(input: Channels[Name]["input"]): void {
    if (this.#live) this.#socket.send(JSON.stringify({ ...input, clock: performance.now() + this.#offset }));
    else notify("Not connected: that was not sent.");
  }

  close(): void {
    window.clearInterval(this.#watchdog);
    window.clearTimeout(this.#timer);
    this.#hangUp();
  }

  #hangUp(): void {
    this.#socket.onmessage = null;
    this.#socket.onclose = null;
    this.#socket.close();
  }

  #lose(): void {
    this.#live = false;
    this.#listener.lost?.();
  }

  #missBeat(): void {
    if (++this.#missed === MISSED.stalled && this.#live) this.#lose();
    if (this.#missed < MISSED.dead) return;
    this.#hangUp();
    this.#socket = this.#connect();
  }

  #connect(): WebSocket {
    const socket = new WebSocket(this.#url);
    const drawn = () => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify({ type: "drawn" }));
    this.#missed = 0;
    this.#offset = Number.NEGATIVE_INFINITY;
    socket.onmessage = ({ data }) => {
      const event: Outgoing<Name> & { clock?: number } = JSON.parse(data);
      this.#offset = Math.max(this.#offset, (event.clock ?? Number.NEGATIVE_INFINITY) - performance.now());
      if (event.type === "refused") return notify(`Refused: ${event.why}.`);
      this.#retryMs = RETRY_MS.first;
      this.#missed = 0;
      if (!this.#live) {
        this.#live = true;
        this.#listener.found?.();
      }
      if (event.type !== "beat") this.#listener.event(event, drawn);
    };
    socket.onclose = () => {
      this.#timer = window.setTimeout(() => {
        this.#socket = this.#connect();
      }, this.#retryMs);
      this.#missed = 0;
      this.#retryMs = Math.min(2 * this.#retryMs, RETRY_MS.longest);
      this.#lose();
    };
    return socket;
  }
}
