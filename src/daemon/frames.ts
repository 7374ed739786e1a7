// Messages on the socket: a line of JSON each, bounded in size and validated on arrival.

import type { Socket } from "node:net";
import * as v from "valibot";
import { CallError } from "../protocol/errors.ts";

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

function overLimit(mostBytes: number): string {
  return `over the limit of ${mostBytes / 1024 / 1024} MiB for one message on the daemon's socket; send or ask for less`;
}

/** Returns a function to feed bytes to. After the first bad frame it calls `onBad` once and ignores the rest. */
export function frameReader<S extends v.GenericSchema>(
  schema: S,
  mostBytes: number,
  onFrame: (frame: v.InferOutput<S>) => void,
  onBad: (why: string) => void,
): (bytes: Buffer) => void {
  let pieces: Buffer[] = [];
  let size = 0;
  let broken = false;
  const fail = (why: string) => {
    broken = true;
    pieces = [];
    onBad(why);
  };
  return (bytes) => {
    for (let at = 0; at < bytes.length && !broken; ) {
      const newline = bytes.indexOf(10, at);
      const piece = bytes.subarray(at, newline < 0 ? undefined : newline);
      at += piece.length + 1;
      size += piece.length;
      if (size > mostBytes) return fail(overLimit(mostBytes));
      pieces.push(piece);
      if (newline < 0) return;
      const parsed = v.safeParse(schema, fromJson(Buffer.concat(pieces, size).toString()));
      pieces = [];
      size = 0;
      if (parsed.success) onFrame(parsed.output);
      else fail("a message is not in terseterm's protocol");
    }
  };
}

function fromJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
