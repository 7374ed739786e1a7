// A session's one stream of events. Each is stamped, applied to the waiting state, and then handed to every subscriber.

import type { Clock } from "../os/clock.ts";
import { extended } from "../protocol/objects.ts";
import type { Happening, SessionEvent } from "../wait/events.ts";

/** It must never throw or block. */
export type Subscriber = (event: SessionEvent) => void;

export interface Nap {
  over: Promise<void>;
  wake(): void;
}

export class EventStream {
  readonly #clock: Clock;
  readonly #startedAt: number;
  readonly #subscribers = new Set<Subscriber>();

  constructor(clock: Clock) {
    this.#clock = clock;
    this.#startedAt = clock.now();
  }

  /** Milliseconds since the session started. */
  now(): number {
    return this.#clock.now() - this.#startedAt;
  }

  /** What `now` counts from, in milliseconds since 1970, as files' times are. */
  epoch(): number {
    return Date.now() - this.now();
  }

  emit(happening: Happening, at = this.now()): void {
    const event = extended(happening, { at });
    for (const subscriber of this.#subscribers) subscriber(event);
  }

  /** Subscribers get each event in the order that they subscribed. Returns the way to leave. */
  subscribe(subscriber: Subscriber): () => void {
    this.#subscribers.add(subscriber);
    return () => this.#subscribers.delete(subscriber);
  }

  /** Resolves after `ms`, at the exit, or on `signal`. */
  async sleep(ms: number, signal?: AbortSignal): Promise<void> {
    if (signal?.aborted || ms <= 0) return;
    const { over, wake } = this.nap(ms);
    signal?.addEventListener("abort", wake);
    await over;
    signal?.removeEventListener("abort", wake);
  }

  /** A sleep that its owner can cut short, for far less than an `AbortController` costs. */
  nap(ms: number): Nap {
    let wake = () => {};
    const over = new Promise<void>((resolve) => {
      wake = () => {
        cancel();
        leave();
        resolve();
      };
    });
    const cancel = this.#clock.after(ms, wake);
    const leave = this.subscribe(({ type }) => type === "exit" && wake());
    return { over, wake };
  }
}
