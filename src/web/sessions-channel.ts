// Keeps every open page's list of sessions current, and takes its controls. With no page open it does nothing.

import type { Status } from "../protocol/results.ts";
import * as person from "../session/person.ts";
import type { Registry } from "../session/registry.ts";
import type { Session } from "../session/session.ts";
import { statusAt } from "../session/status.ts";
import type { Observation } from "../wait/observation.ts";
import { listed } from "./listed.ts";
import { Control } from "./messages.ts";
import { sessionAt } from "./named-session.ts";
import type { Peer } from "./peer.ts";

/** A program gives no event when it starts or stops waiting, so it is observed this often; less so among very many. */
const OBSERVE_MS = { least: 400, perSession: 12 };
/** How long one round of observing lasts, after which its pace is set afresh. */
const ROUND_MS = 5000;
/** Changes within this time go out together. */
const GATHER_MS = { least: 30, perSession: 4 };
const ENDED_SHOWN = 30;

export class SessionsChannel {
  readonly #registry: Registry;
  /** With the list that each was last sent. */
  readonly #peers = new Map<Peer<"sessions">, string>();
  /** The sessions that are followed, with their last status. */
  readonly #followed = new Map<Session, { status?: Status; leaving: AbortController }>();
  #timer: NodeJS.Timeout | undefined;

  constructor(registry: Registry) {
    this.#registry = registry;
  }

  add(peer: Peer<"sessions">): void {
    if (this.#peers.size === 0) this.#registry.on("change", this.#refresh);
    this.#peers.set(peer, "");
    peer.signal.addEventListener("abort", () => {
      this.#peers.delete(peer);
      if (this.#peers.size === 0) this.#registry.off("change", this.#refresh);
      this.#refresh();
    });
    peer.receive(Control, async ({ type, id, pid, message }) => {
      const session = sessionAt(this.#registry, id, pid);
      if (session.ending) return;
      if (type === "hold") person.hold(session, peer.person, message);
      else if (type === "release") person.release(session);
      else if (type === "interrupt") person.interrupt(session, peer.person);
      else await person.stop(session);
    });
    this.#refresh();
  }

  readonly #refresh = (): void => {
    const wanted = this.#peers.size > 0 ? this.#registry.live : [];
    for (const [session, { leaving }] of this.#followed) {
      if (!wanted.includes(session) && this.#followed.delete(session)) leaving.abort();
    }
    for (const session of wanted) if (!this.#followed.has(session)) void this.#follow(session);
    this.#changed();
  };

  readonly #changed = (): void => {
    const ms = Math.max(GATHER_MS.least, this.#followed.size * GATHER_MS.perSession);
    this.#timer ??= setTimeout(() => this.#send(), ms).unref();
  };

  async #follow(session: Session): Promise<void> {
    const known: { status?: Status; leaving: AbortController } = { leaving: new AbortController() };
    const { signal } = known.leaving;
    this.#followed.set(session, known);
    const see = (now: Observation) => {
      const { prompt, commands } = session.terminal.state.shell;
      known.status = { ...statusAt(session, now), commandStatus: (prompt && commands.at(-1)?.status) || undefined };
      this.#changed();
      return undefined;
    };
    session.hold.on("change", this.#changed);
    session.timeline.on("change", this.#changed);
    while (!signal.aborted) {
      const everyMs = Math.max(OBSERVE_MS.least, this.#followed.size * OBSERVE_MS.perSession);
      await session.monitor
        .until(see, { timeoutMs: ROUND_MS, everyMs, peeks: true, signal })
        .catch(() => session.events.sleep(everyMs, signal));
    }
    session.hold.off("change", this.#changed);
    session.timeline.off("change", this.#changed);
  }

  #send(): void {
    this.#timer = undefined;
    const { live, ended } = this.#registry;
    const all = [...live, ...ended.slice(-ENDED_SHOWN).reverse()];
    const latest = Math.max(1, ...all.map(({ timeline }) => timeline.calledAt));
    for (const [peer, sent] of this.#peers) {
      const sessions = all.map((session) => {
        const status = session.ending ?? this.#followed.get(session)?.status ?? { state: "running" };
        return listed(session, status, session.timeline.calledAt === latest, peer.person);
      });
      const text = JSON.stringify(sessions);
      if (sent === text) continue;
      if (!peer.clear) this.#changed();
      else {
        this.#peers.set(peer, text);
        peer.send({ type: "sessions", sessions });
      }
    }
  }
}
