// What the MCP server, the CLI and the library talk to, without knowing whether it is a daemon or in-process.

import type * as v from "valibot";
import type { Request } from "../protocol/requests.ts";
import type { Env } from "../protocol/settings.ts";
import type { Method } from "./method.ts";
import type { Answer } from "./methods/call.ts";
import type { METHODS } from "./methods.ts";

type Methods = typeof METHODS;
export type MethodName = keyof Methods;
export type ParamsOf<M extends MethodName> = v.InferInput<Methods[M]["params"]>;
export type ResultOf<M extends MethodName> = Awaited<ReturnType<Methods[M]["run"]>>;
export type EventOf<M extends MethodName> = Methods[M] extends Method<infer _S, infer _R, infer E> ? E : never;

export interface RequestOptions<Event> {
  /** Cancels the request. Aborted shortly after the result has come, it says that the result was not delivered. */
  signal?: AbortSignal;
  onEvent?(event: Event): void;
}

export interface Engine {
  /** It can take no more requests: its daemon has gone, or it was closed. */
  readonly closed: boolean;
  request<M extends MethodName>(
    method: M,
    params: ParamsOf<M>,
    options?: RequestOptions<EventOf<M>>,
  ): Promise<ResultOf<M>>;
  /** Stops and goes on taking events, for a caller that cannot keep up with them. */
  throttle(paused: boolean): void;
  /** Leaves a daemon's sessions running, and ends those of an in-process engine. */
  close(): Promise<void>;
}

export interface CallOptions {
  signal?: AbortSignal;
  uncut?: boolean;
  condense?: boolean;
  replyBytes?: number;
  notes?: string[];
  follows?: ParamsOf<"call">["follows"];
  awaits?: string;
  namesSpared?: boolean;
  longestSeconds?: number;
  env?: Env;
  /** Where sessions start, and what a relative path is relative to. */
  cwd?: string;
}

/** Runs one action on behalf of this process. */
export function callAction(
  engine: Engine,
  request: Request,
  { signal, env = process.env, cwd = presentFolder(), ...form }: CallOptions = {},
): Promise<Answer> {
  const caller = { env: request.action === "start" ? { ...env } : {}, cwd };
  return engine.request("call", { request, caller, ...form }, { signal });
}

/** A reply as its reader gets it. */
export function textOf({ body, status }: Pick<Answer, "body" | "status">): string {
  return body ? `${body}\n${status}` : status;
}

/** A status line with one more note, for what only the caller's side knows. */
export function withNote(status: string, note: string | undefined): string {
  return note ? `${status.slice(0, -1)}, ${note}]` : status;
}

/** Empty if it has been deleted. */
export function presentFolder(): string {
  try {
    return process.cwd();
  } catch {
    return "";
  }
}
