// The serving side of JSON-RPC 2.0, a message to a line, as MCP has it on stdio.

import * as v from "valibot";
import { messageOf } from "../protocol/errors.ts";
import { fromJson } from "../protocol/json-lines.ts";

export const ERROR = { invalidRequest: -32600, noMethod: -32601, invalidParams: -32602, internal: -32603 };

export const RequestId = v.union([v.string(), v.number()]);
export type RequestId = v.InferOutput<typeof RequestId>;

/** A request has an id, and a notification has none. */
const Message = v.object({
  jsonrpc: v.literal("2.0"),
  id: v.optional(RequestId),
  method: v.string(),
  params: v.optional(v.unknown()),
});

export class RpcError extends Error {
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }
}

export interface Incoming {
  id: RequestId;
  /** Once it is aborted, the request gets no response. */
  controller: AbortController;
}

export interface Handlers {
  requests: Record<string, (params: unknown, request: Incoming) => object | Promise<object>>;
  notifications: Record<string, (params: unknown) => void>;
}

export class RpcServer {
  readonly #handlers: Handlers;
  readonly #write: (line: string) => void;
  readonly #running = new Map<RequestId, AbortController>();

  constructor(handlers: Handlers, write: (line: string) => void) {
    this.#handlers = handlers;
    this.#write = write;
  }

  /** Handlers are called in the order of the lines. What is no request or notification has nobody to answer to. */
  receive(line: string): void {
    const message = v.safeParse(Message, fromJson(line));
    if (!message.success) return;
    const { id, method, params } = message.output;
    const { notifications } = this.#handlers;
    if (id !== undefined) void this.#answer(id, method, params);
    else if (Object.hasOwn(notifications, method)) notifications[method]?.(params);
  }

  cancel(id: RequestId): void {
    this.#running.get(id)?.abort();
  }

  notify(method: string, params: object): void {
    this.#send({ method, params });
  }

  refuse(id: RequestId, error: unknown): void {
    this.#send({
      id,
      error: { code: error instanceof RpcError ? error.code : ERROR.internal, message: messageOf(error) },
    });
  }

  async #answer(id: RequestId, method: string, params: unknown): Promise<void> {
    const { requests } = this.#handlers;
    const controller = new AbortController();
    this.#running.set(id, controller);
    try {
      if (!Object.hasOwn(requests, method)) throw new RpcError(ERROR.noMethod, "Method not found");
      const result = await requests[method]?.(params, { id, controller });
      if (!controller.signal.aborted) this.#send({ id, result });
    } catch (error) {
      if (!controller.signal.aborted) this.refuse(id, error);
    } finally {
      this.#running.delete(id);
    }
  }

  #send(message: object): void {
    this.#write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }
}

/** Validates a request's parameters, or throws the error that the request is answered with. */
export function paramsOf<S extends v.GenericSchema>(schema: S, params: unknown): v.InferOutput<S> {
  const result = v.safeParse(schema, params);
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new RpcError(ERROR.invalidParams, `${v.getDotPath(issue) ?? "params"}: ${issue.message}`);
}
