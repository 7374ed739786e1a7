// Keeps every open page's list of sessions current. With no page open it does nothing.

import { shorten } from "../protocol/errors.ts";
import { stateText, statusNotes } from "../reply/status.ts";
import type { Registry } from "../session/registry.ts";
import type { Session } from "../session/session.ts";
import { presentStatus } from "../session/status.ts";
import type { ListedSession } from "./messages.ts";
import type { Peer } from "./peer.ts";

/** A program gives no event when it starts or stops waiting, so it is looked at this often. */
const LOOK_MS = 400;
/** With very many sessions, looking takes at most a tenth of the time. */
const REST_FACTOR = 9;
const LONGEST_REST_MS = 3000;
const ENDED_SHOWN = 30;
/** A command can be a 100 KiB script. */
const COMMAND_CHARS = 1000;

export class SessionsChannel {
  readonly #registry: Registry;
  /** With the list that each was last sent. */
  readonly #peers = new Map<Peer<"sessions">, string>();
  #running = false;

  constructor(registry: Registry) {
    this.#registry = registry;
  }

  async add(peer: Peer<"sessions">): Promise<void> {
    this.#peers.set(peer, "");
    peer.signal.addEventListener("abort", () => this.#peers.delete(peer));
    if (this.#running) return;
    this.#running = true;
    try {
      while (this.#peers.size > 0) await this.#round();
    } finally {
      this.#running = false;
    }
  }

  async #round(): Promise<void> {
    let wake = () => {};
    const changed = new Promise<void>((resolve) => {
      wake = resolve;
    });
    this.#registry.once("change", wake);
    const began = performance.now();
    const { live, ended } = this.#registry;
    const looks = [...live, ...ended.slice(-ENDED_SHOWN).reverse()].map((session) => this.#describe(session));
    const sessions = await Promise.all(looks);
    const text = JSON.stringify(sessions);
    for (const [peer, sent] of this.#peers) {
      if (sent === text || !peer.clear) continue;
      this.#peers.set(peer, text);
      peer.send({ type: "sessions", sessions });
    }
    const rest = Math.min(LONGEST_REST_MS, Math.max(LOOK_MS, REST_FACTOR * (performance.now() - began)));
    const timer = setTimeout(wake, rest).unref();
    await changed;
    clearTimeout(timer);
    this.#registry.off("change", wake);
  }

  async #describe(session: Session): Promise<ListedSession> {
    const look = presentStatus(session);
    // A session can be dropped while it is looked at.
    const status = await look.catch(() => session.endedStatus());
    const { id, pid, cwd, cols, rows, state, exitCode } = session.info(status);
    return {
      ...{ id, pid, cwd, cols, rows, state },
      command: shorten(session.command, COMMAND_CHARS),
      ended: session.ending !== undefined,
      failed: state === "killed" || (state === "exit" && exitCode !== 0),
      status: stateText(status),
      notes: statusNotes(status),
    };
  }
}
