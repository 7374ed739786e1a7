// The messages on the daemon's socket, a line of JSON each.

import type { Socket } from "node:net";
import * as v from "valibot";
import { CallError } from "../protocol/errors.ts";
import { overLimit } from "../protocol/json-lines.ts";

const id = v.pipe(v.number(), v.safeInteger());

/** The two hellos must keep their form in every release: they are how releases that differ find that out. */
export const ClientFrame = v.union([
  v.object({ id, method: v.string(), params: v.unknown() }),
  v.object({ cancel: id }),
  v.object({
    hello: v.object({
      protocol: v.number(),
      version: v.string(),
      operator: v.boolean(),
      /** `kill-server`, for a daemon that would understand nothing else. */
      kill: v.optional(v.boolean()),
    }),
  }),
]);

export const DaemonHello = v.object({
  protocol: v.number(),
  version: v.string(),
  pid: v.number(),
  sessions: v.number(),
  /** It is making way, for a newer release or because it was told to. */
  leaving: v.boolean(),
});

export const DaemonFrame = v.union([
  // The usual one comes first, as each that fails costs an error message.
  v.object({ id, result: v.nonOptional(v.unknown()) }),
  v.object({ id, error: v.string() }),
  v.object({ id, event: v.nonOptional(v.unknown()) }),
  v.object({ id, result: v.optional(v.unknown()) }),
  v.object({ hello: DaemonHello }),
]);

export type ClientFrame = v.InferOutput<typeof ClientFrame>;
export type ClientHello = Extract<ClientFrame, { hello: unknown }>["hello"];
export type DaemonFrame = v.InferOutput<typeof DaemonFrame>;
export type DaemonHello = v.InferOutput<typeof DaemonHello>;

/** A frame of more than `mostBytes` is refused here, where the connection survives it. */
export function sendFrame(
  socket: Socket,
  frame: ClientFrame | DaemonFrame,
  mostBytes = Number.POSITIVE_INFINITY,
): void {
  const text = JSON.stringify(frame);
  // UTF-8 spends at most three bytes on a UTF-16 unit, so small frames need no counting.
  if (text.length * 3 > mostBytes && Buffer.byteLength(text) > mostBytes) throw new CallError(overLimit(mostBytes));
  if (socket.writable) socket.write(`${text}\n`);
}
