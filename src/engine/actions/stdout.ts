// stdout: the whole visible screen, never a diff.

import type { RequestOf } from "../../protocol/requests.ts";
import type { SessionResult } from "../answer.ts";
import { exchange } from "../exchange.ts";
import { readScreen } from "../reads.ts";
import type { Context } from "./context.ts";

export async function stdout(request: RequestOf<"stdout">, context: Context): Promise<SessionResult> {
  const session = context.registry.get(request.id);
  await session.terminal.catchUp();
  const { first } = session.terminal.output.transcript.tail();
  const since = { bookmark: { line: first, seen: [] }, echoes: [], anyRow: true };
  const steps = { wait: { ...request, since, isRead: true }, read: readScreen(request) };
  const result = await exchange(session, steps, context);
  return request.grep === undefined ? { ...result, show: "size" } : result;
}
