// The shape of one thing that the engine does for a client, the same in-process and over the socket.

import type * as v from "valibot";
import type { Registry } from "../session/registry.ts";
import type { Client } from "./actions/context.ts";

/** One engine: a daemon, or its stand-in inside a client. */
export interface Host {
  readonly registry: Registry;
  readonly inProcess: boolean;
  /** Registers clean-up for when the engine ends. */
  onClose(close: () => void | Promise<void>): void;
  /** Keeps a daemon from leaving for idleness until the returned function is called. */
  hold(): () => void;
  /** Ends the engine, once replies under way are out. */
  shutDown(): void;
}

export interface MethodContext<Event> {
  host: Host;
  client: Client;
  signal: AbortSignal;
  /** Sends an event ahead of the result. */
  send(event: Event): void;
  congested(): boolean;
  drained(): Promise<void>;
  /** Registers what to do if the call fails, or its result does not reach the caller. */
  onUndelivered(undo: () => void): void;
}

export interface Method<Schema extends v.GenericSchema = v.GenericSchema, Result = unknown, Event = never> {
  params: Schema;
  run(params: v.InferOutput<Schema>, context: MethodContext<Event>): Promise<Result>;
}

export function method<Schema extends v.GenericSchema, Result, Event = never>(
  params: Schema,
  run: Method<Schema, Result, Event>["run"],
): Method<Schema, Result, Event> {
  return { params, run };
}
