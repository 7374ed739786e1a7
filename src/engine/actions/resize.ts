// resize: changes a session's size. term-size: tells it.

import { CallError, quote } from "../../protocol/errors.ts";
import type { RequestOf } from "../../protocol/requests.ts";
import { presentStatus, statusAt } from "../../session/status.ts";
import { waitFor } from "../../session/wait.ts";
import { wantsInput } from "../../wait/goals.ts";
import type { SessionResult } from "../answer.ts";
import type { Context } from "./context.ts";

/** A program that was waiting gets this long to redraw and wait again, so that the next read has the new layout. */
const REDRAW_MS = 500;

export async function resize(
  { id, cols, rows }: RequestOf<"resize">,
  { registry, signal }: Context,
): Promise<SessionResult> {
  const session = registry.get(id);
  const { terminal } = session;
  if (cols === undefined && rows === undefined)
    throw new CallError(`give cols, rows or both; ${quote(session.id)} is ${terminal.size.cols}x${terminal.size.rows}`);
  const { verdict } = await session.monitor.peek();
  await session.resize({ cols: cols ?? terminal.size.cols, rows: rows ?? terminal.size.rows });
  const timeoutMs = verdict === "ready" || verdict === "quiet" ? REDRAW_MS : 0;
  const { now } = await waitFor(session, wantsInput(), { timeoutMs, signal });
  return { kind: "session", session: session.info(session.ending ?? statusAt(session, now)), parts: [], show: "size" };
}

export async function termSize({ id }: RequestOf<"term-size">, { registry }: Context): Promise<SessionResult> {
  const session = registry.get(id);
  const status = await presentStatus(session);
  const keptRows = session.terminal.output.emulator.terminal.buffer.active.length;
  return { kind: "session", session: session.info(status), parts: [], show: "size", keptRows };
}
