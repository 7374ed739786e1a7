// The engine itself: a registry of sessions, and the clients that call methods on it.

import { CallError, quote } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import { parse } from "../protocol/requests.ts";
import { VERSION } from "../protocol/version.ts";
import { Reader } from "../read/position.ts";
import { Registry } from "../session/registry.ts";
import type { Client } from "./actions/context.ts";
import type { Host, Method, MethodContext } from "./method.ts";
import { METHODS } from "./methods.ts";

export type Link = Pick<MethodContext<unknown>, "send" | "congested" | "drained">;

/** A cancellation can cross its reply on the way. This many replies can still be taken back: those of a call with all its steps, and of others meanwhile. */
const REMEMBERED_REPLIES = 8 * LIMITS.steps;
/** Four for each live session; each holds timers and a reply. */
const MOST_CALLS_AT_ONCE = 1024;

export class Service implements Host {
  readonly registry: Registry;
  readonly inProcess: boolean;
  readonly shutDown: () => void;
  /** All CLI runs are one reader. */
  readonly #operator: Client = { reader: new Reader(), operator: true };
  readonly #closers: (() => void | Promise<void>)[] = [];
  #holds = 0;
  /** It takes no more calls: a session started now would be stopped at once. */
  closing = false;

  constructor(home: string, inProcess: boolean, shutDown: () => void) {
    this.registry = new Registry(home);
    this.inProcess = inProcess;
    this.shutDown = shutDown;
  }

  /** Nothing is running and nobody is connected. `registry` emits `change` when this may have changed. */
  get idle(): boolean {
    return this.#holds === 0 && this.registry.live.length === 0;
  }

  hold(): () => void {
    let held = true;
    this.#holds++;
    this.registry.emit("change");
    return () => {
      if (held) this.#holds--;
      held = false;
      this.registry.emit("change");
    };
  }

  onClose(close: () => void | Promise<void>): void {
    this.#closers.push(close);
  }

  connect(operator: boolean): Connection {
    return new Connection(this, operator ? this.#operator : { reader: new Reader(), operator: false });
  }

  async close({ spareLeftovers = false } = {}): Promise<void> {
    this.closing = true;
    if (!spareLeftovers) await this.registry.close();
    await Promise.allSettled(this.#closers.splice(0).map((close) => close()));
  }
}

/** One client's calls, by the ids that it gave them. */
export class Connection {
  readonly #host: Host;
  readonly #client: Client;
  readonly #release: () => void;
  readonly #running = new Map<number, AbortController>();
  readonly #answered = new Map<number, () => void>();

  constructor(host: Host, client: Client) {
    this.#host = host;
    this.#client = client;
    this.#release = host.hold();
  }

  async run(id: number, name: string, params: unknown, link: Link): Promise<unknown> {
    if (this.#running.has(id)) throw new CallError(`call ${id} is still under way; give each call its own id`);
    if (!Object.hasOwn(METHODS, name)) {
      throw new CallError(
        `the daemon (${VERSION}) has no ${quote(name)}; when its sessions are done, run terseterm kill-server`,
      );
    }
    if (this.#running.size >= MOST_CALLS_AT_ONCE)
      throw new CallError(`at the limit of ${MOST_CALLS_AT_ONCE} calls at once; wait for some`);
    const method = METHODS[name as keyof typeof METHODS] as Method<never, unknown, unknown>;
    const controller = new AbortController();
    const undos: (() => void)[] = [];
    const undo = () => {
      for (const step of undos.splice(0).reverse()) step();
    };
    // At once, and not when the method gets round to it: the next call may be right behind the cancellation.
    controller.signal.addEventListener("abort", undo);
    this.#running.set(id, controller);
    try {
      const result = await method.run(parse(method.params, params), {
        host: this.#host,
        client: this.#client,
        signal: controller.signal,
        onUndelivered: (step) => undos.push(step),
        ...link,
      });
      controller.signal.throwIfAborted();
      if (undos.length > 0) this.#answered.set(id, undo);
      if (this.#answered.size > REMEMBERED_REPLIES) this.#answered.delete(this.#answered.keys().next().value ?? id);
      return result;
    } catch (error) {
      undo();
      throw error;
    } finally {
      this.#running.delete(id);
    }
  }

  cancel(id: number): void {
    this.#running.get(id)?.abort();
    this.undeliver(id);
  }

  /** The result of this call did not reach the caller after all. */
  undeliver(id: number): void {
    this.#answered.get(id)?.();
  }

  close(): void {
    for (const controller of this.#running.values()) controller.abort();
    this.#client.reader.hasLeft = true;
    this.#release();
  }
}
