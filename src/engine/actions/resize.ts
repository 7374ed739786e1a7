// resize: changes a session's size. term-size: tells it.

import { CallError, quote } from "../../protocol/errors.ts";
import type { RequestOf } from "../../protocol/requests.ts";
import { presentStatus, wait } from "../../wait/wait.ts";
import type { Context } from "./context.ts";
import type { SessionResult } from "./deliver.ts";

/** A program that was waiting gets this long to redraw and wait again, so that the next read has the new layout. */
const REDRAW_MS = 500;

export async function resize(
  { id, cols, rows }: RequestOf<"resize">,
  { registry, client, signal }: Context,
): Promise<SessionResult> {
  const session = registry.get(id);
  const { terminal } = session;
  if (cols === undefined && rows === undefined)
    throw new CallError(`give cols, rows or both; ${quote(session.id)} is ${terminal.size.cols}x${terminal.size.rows}`);
  const { verdict } = await session.assess();
  await session.resize({ cols: cols ?? terminal.size.cols, rows: rows ?? terminal.size.rows });
  const place = client.reader.placeIn(session);
  const { status } = await wait(session, { timeoutMs: verdict ? REDRAW_MS : 0, signal, place });
  return {
    kind: "session",
    session: session.info({ ...status, commandStatus: undefined, ports: undefined }),
    parts: [],
    show: "size",
  };
}

export async function termSize(
  { id }: RequestOf<"term-size">,
  { registry, client, signal }: Context,
): Promise<SessionResult> {
  const session = registry.get(id);
  const status = await presentStatus(session, client.reader.placeIn(session), signal);
  const keptRows = session.terminal.output.emulator.terminal.buffer.active.length;
  return { kind: "session", session: session.info(status), parts: [], show: "size", keptRows };
}
