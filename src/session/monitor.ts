// The one loop that looks at a session, and only while somebody waits. All who wait share its observations.

import { setImmediate as nextTurn } from "node:timers/promises";
import type { SessionEvent } from "../wait/events.ts";
import type { Observation } from "../wait/observation.ts";
import type { EventStream, Nap } from "./event-stream.ts";

/** What somebody waits for. `last`: the time is up, and this is the last observation that it gets. */
export type Goal<T> = (now: Observation, last: boolean) => T | undefined | Promise<T | undefined>;

export interface Limits {
  timeoutMs: number;
  signal?: AbortSignal;
  /** For one who only watches: an observation this often is enough. */
  everyMs?: number;
  /** Its observations are only peeks, unless another who waits shares them. */
  peeks?: boolean;
  /** The program has only just been written to, so the first observation can wait for its output, or the shortest pause. */
  afterInput?: boolean;
}

interface Demand {
  /** It is served by then at the latest; and as soon as there is something to see if it is `eager`. */
  dueAt: number;
  eager: boolean;
  peeks?: boolean;
  serve(observation: Promise<Observation>): void;
}

/** The kernel gives no event when a process blocks, so it is asked again: at once after output, this rarely in the end. */
export const LONGEST_PAUSE_MS = 50;
/** A timer can do no better. */
const SHORTEST_PAUSE_MS = 1;
/** A job of many threads is costly to look at, so its pauses may grow to this many times a look, and this long. */
const COSTLY = { costFactor: 40, mostPauseMs: 250 };
/** A pause is this part of the calm so far, so a verdict is never much later than its evidence. */
const PAUSE_SHARE = 1 / 5;
/** With this much output between two looks, the next is left until later: looking must stay a small part of a flood's cost. */
const FLOOD = { bytes: 2048, leastPauseMs: 10, mostPauseMs: 100, costFactor: 2 };
/** While a flood goes on without a break, that look is put off further, by up to this much. */
const PUT_OFF_MS = 40;

export class Monitor {
  readonly #events: EventStream;
  readonly #observe: (record: boolean) => Promise<Observation>;
  readonly #slackChars: number;
  readonly #demands = new Set<Demand>();
  #running = false;
  #pause: Nap | undefined;
  /** When the next look is worth taking, and whether an event makes it so at once. */
  #next = { at: 0, onEvent: true };
  /** In a flood: until when, and for how much more output, the next look can be put off. */
  #slack = { until: 0, chars: 0 };
  #offset = 0;

  /** `slackChars`: so much output can come between two looks with none of it lost to the second. */
  constructor(events: EventStream, observe: (record: boolean) => Promise<Observation>, slackChars = 0) {
    this.#slackChars = slackChars;
    this.#events = events;
    this.#observe = observe;
  }

  /** The state right now. It changes nothing, so it alters nothing that another caller is told. */
  peek(): Promise<Observation> {
    return this.#observe(false);
  }

  /** One observation, taken at once, which the session learns from. */
  observe(signal?: AbortSignal): Promise<Observation> {
    return this.#demand({ dueAt: 0, eager: true }, signal);
  }

  /** Resolves with the goal's first answer, or with undefined once the time is up. Its first observation is taken at once, but for `afterInput`. */
  async until<T>(goal: Goal<T>, limits: Limits): Promise<T | undefined> {
    const { timeoutMs, signal, everyMs, peeks, afterInput } = limits;
    const deadline = this.#events.now() + timeoutMs;
    // An event between two observations must not be slept through.
    const leave = this.#events.subscribe((event) => everyMs === undefined && this.#notice(event));
    const firstAt = afterInput ? Math.min(deadline, this.#events.now() + SHORTEST_PAUSE_MS) : 0;
    try {
      for (let dueAt = firstAt; ; dueAt = Math.min(deadline, this.#events.now() + (everyMs ?? timeoutMs))) {
        const now = await this.#demand({ dueAt, eager: everyMs === undefined, peeks }, signal);
        const last = this.#events.now() >= deadline;
        const answer = await goal(now, last);
        if (answer !== undefined || last) return answer;
      }
    } finally {
      leave();
    }
  }

  #notice(event: SessionEvent): void {
    const { type, at } = event;
    if (type === "output" && !this.#next.onEvent && this.#next.at > 0) {
      this.#slack.chars -= event.text.length;
      if (this.#slack.chars > 0)
        this.#next.at = Math.max(this.#next.at, Math.min(at + FLOOD.leastPauseMs, this.#slack.until));
    }
    if (type !== "exit" && !(this.#next.onEvent && (type === "output" || type === "write"))) return;
    this.#next.at = 0;
    this.#pause?.wake();
  }

  #demand({ dueAt, eager, peeks }: Omit<Demand, "serve">, signal: AbortSignal | undefined): Promise<Observation> {
    signal?.throwIfAborted();
    return new Promise((resolve, reject) => {
      const abort = () => {
        this.#demands.delete(demand);
        this.#pause?.wake();
        reject(signal?.reason);
      };
      const serve = (observation: Promise<Observation>) => {
        observation.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
      };
      const demand = { dueAt, eager, peeks, serve };
      signal?.addEventListener("abort", abort, { once: true });
      this.#demands.add(demand);
      if (this.#running) this.#pause?.wake();
      else void this.#run();
    });
  }

  async #run(): Promise<void> {
    this.#running = true;
    while (this.#demands.size > 0) {
      const times = [...this.#demands].map(({ dueAt, eager }) => (eager ? Math.min(dueAt, this.#next.at) : dueAt));
      const pauseMs = Math.min(...times) - this.#events.now();
      if (pauseMs <= 0) await this.#look();
      else {
        this.#pause = this.#events.nap(pauseMs);
        await this.#pause.over;
        this.#pause = undefined;
      }
    }
    this.#running = false;
  }

  /** Serves those who asked before it began: a later one may have typed since. */
  async #look(): Promise<void> {
    const began = this.#events.now();
    const due = [...this.#demands].filter(({ dueAt, eager }) => eager || dueAt <= began);
    for (const demand of due) this.#demands.delete(demand);
    const looking = this.#observe(due.some(({ peeks }) => !peeks));
    const now = await looking.catch(() => undefined);
    if (now) this.#plan(now, began);
    for (const { serve } of due) serve(looking);
    // One look straight after another would starve the other sessions.
    if (this.#next.at === 0) await nextTurn();
  }

  #plan({ offset, calmMs, verdict }: Observation, began: number): void {
    const now = this.#events.now();
    const flood = offset - this.#offset > FLOOD.bytes;
    const floodMs = Math.max(FLOOD.leastPauseMs, Math.min((now - began) * FLOOD.costFactor, FLOOD.mostPauseMs));
    const longestMs = Math.max(LONGEST_PAUSE_MS, Math.min((now - began) * COSTLY.costFactor, COSTLY.mostPauseMs));
    const pauseMs = flood ? floodMs : Math.max(SHORTEST_PAUSE_MS, Math.min(longestMs, calmMs * PAUSE_SHARE));
    // Output that the look itself read is newer than its sample of the job, and may have been the program's last.
    const outdated = !flood && verdict === "working" && offset > this.#offset && calmMs < now - began;
    this.#offset = offset;
    this.#next = { at: outdated ? 0 : now + pauseMs, onEvent: !flood };
    this.#slack = { until: now + pauseMs + PUT_OFF_MS, chars: this.#slackChars };
  }
}
