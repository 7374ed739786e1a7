// stdin: types, waits, and returns what is new.

import { decodeEscapes } from "../../input/escapes.ts";
import { keyList } from "../../input/keys.ts";
import { strokesOf } from "../../input/strokes.ts";
import { CallError, quote } from "../../protocol/errors.ts";
import type { InputPart, RequestOf } from "../../protocol/requests.ts";
import type { SessionResult } from "../answer.ts";
import { exchange } from "../exchange.ts";
import { readUnread } from "../reads.ts";
import type { Context } from "./context.ts";

export function stdin(request: RequestOf<"stdin">, context: Context): Promise<SessionResult> {
  return typeParts(partsOf(request), request, context);
}

export function partsOf({ data, keys }: Pick<RequestOf<"stdin">, "data" | "keys">): InputPart[] {
  return [...(data ? [{ text: decodeEscapes(data) }] : []), ...(keys ? [{ keys: keyList(keys) }] : [])];
}

export function type(request: RequestOf<"type">, context: Context): Promise<SessionResult> {
  return typeParts(request.parts, request, context);
}

async function typeParts(
  parts: InputPart[],
  request: RequestOf<"stdin" | "type">,
  context: Context,
): Promise<SessionResult> {
  const session = context.registry.get(request.id);
  if (session.terminal.exited) {
    throw new CallError(
      `session ${quote(session.id)} has ended; stream shows how, and start runs it again if given its command`,
    );
  }
  const answers = request.action === "stdin" ? request.answers : undefined;
  if (parts.length === 0 && !answers && request.until === undefined && request.timeout === undefined) {
    throw new CallError('nothing to type; give data or keys (Enter alone is data "\\r"), or read with stream');
  }
  return exchange(session, { strokes: strokesOf(parts), answers, wait: request, read: readUnread(request) }, context);
}
