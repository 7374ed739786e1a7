// Who is there. One person comes through several connections, and has left when the last of them closes.

import { setMaxListeners } from "node:events";

export class Presence<Key> {
  readonly #people = new Map<Key, { connections: number; leaving: AbortController }>();

  /** The signal that aborts when this person leaves; undefined if they are not there. */
  get(key: Key): AbortSignal | undefined {
    return this.#people.get(key)?.leaving.signal;
  }

  /** Counts a connection, until `leave` is called. */
  enter(key: Key): { person: AbortSignal; leave(): void } {
    const entry = this.#people.get(key) ?? { connections: 0, leaving: new AbortController() };
    this.#people.set(key, entry);
    entry.connections++;
    // Each session that they hold listens.
    setMaxListeners(0, entry.leaving.signal);
    const leave = () => {
      if (--entry.connections > 0) return;
      this.#people.delete(key);
      entry.leaving.abort();
    };
    return { person: entry.leaving.signal, leave };
  }
}
