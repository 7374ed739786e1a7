// Serves the tool over MCP on stdio. Of the SDK it takes only the types: loading its code would double the start-up.

import type { CallToolResult, InitializeResult, ListToolsResult } from "@modelcontextprotocol/sdk/types.js";
import * as v from "valibot";
import { messageOf, quote } from "../protocol/errors.ts";
import { VERSION } from "../protocol/version.ts";
import { traitsOf } from "./clients.ts";
import { TOOL } from "./definition.ts";
import { ERROR, type Incoming, paramsOf, RequestId, RpcError, RpcServer } from "./json-rpc.ts";
import { LateCancels } from "./late-cancels.ts";
import { Tool } from "./tool.ts";
import { MESSAGE_BYTES, wholeLines } from "./whole-lines.ts";

/** Some clients show a model only this and the tool's name, so it says when to choose the tool. At most 50 tokens. */
const INSTRUCTIONS =
  "Use terseterm's terminal tool instead of your shell for anything interactive, long-running or noisy: " +
  "REPLs, debuggers, prompts, TUIs, ssh, servers, watchers, builds, tests.";
const PROGRESS_MS = 1000;
/** The revisions of MCP that are served, newest first. A client that asks for another is offered the newest. */
const REVISIONS = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"] as const;

const Initialize = v.object({ protocolVersion: v.string(), clientInfo: v.object({ name: v.string() }) });
const CallTool = v.object({
  name: v.string(),
  arguments: v.optional(v.unknown()),
  _meta: v.optional(v.object({ progressToken: v.optional(RequestId) })),
});
const Cancelled = v.object({ requestId: RequestId });

/** Resolves when the client has gone. */
export async function serveMcp(): Promise<void> {
  const tool = new Tool(process.env);
  const lateCancels = new LateCancels();
  let client = traitsOf(undefined);

  function initialize(params: unknown): InitializeResult {
    const { protocolVersion, clientInfo } = paramsOf(Initialize, params);
    client = traitsOf(clientInfo.name);
    return {
      protocolVersion: REVISIONS.find((revision) => revision === protocolVersion) ?? REVISIONS[0],
      capabilities: { tools: {} },
      serverInfo: { name: "terseterm", version: VERSION },
      instructions: INSTRUCTIONS,
    };
  }

  function listTools(): ListToolsResult {
    return { tools: [{ ...TOOL, _meta: client.loadAtOnce }] };
  }

  async function callTool(params: unknown, { id, controller }: Incoming): Promise<CallToolResult> {
    const { name, arguments: input, _meta } = paramsOf(CallTool, params);
    // The specification makes this a protocol error, and a wrong argument a result that the model reads.
    if (name !== TOOL.name) throw new RpcError(ERROR.invalidParams, `no tool ${quote(name)}; use ${TOOL.name}`);
    const { signal } = controller;
    const ticker = _meta?.progressToken === undefined ? undefined : tellProgress(_meta.progressToken, signal);
    try {
      const text = await tool.call(input, { signal, client, withProgress: ticker !== undefined });
      if (!client.cancelsAnswered) lateCancels.answered(id, controller);
      return { content: [{ type: "text", text }] };
    } catch (error) {
      return { content: [{ type: "text", text: messageOf(error) }], isError: true };
    } finally {
      clearInterval(ticker);
    }
  }

  function tellProgress(progressToken: RequestId, signal: AbortSignal): NodeJS.Timeout {
    let progress = 0;
    return setInterval(() => {
      if (!signal.aborted) server.notify("notifications/progress", { progressToken, progress: ++progress });
    }, PROGRESS_MS);
  }

  function cancelled(params: unknown): void {
    if (!v.is(Cancelled, params)) return;
    lateCancels.cancelled(params.requestId);
    server.cancel(params.requestId);
  }

  const server = new RpcServer(
    {
      requests: { initialize, ping: () => ({}), "tools/list": listTools, "tools/call": callTool },
      notifications: { "notifications/cancelled": cancelled },
    },
    (line) => process.stdout.write(line),
  );
  const tooLarge = `a request is over the limit of ${MESSAGE_BYTES / 1024 / 1024} MiB; write the text to a file`;
  const refuse = (id: RequestId) => server.refuse(id, new RpcError(ERROR.invalidRequest, tooLarge));
  process.stdin.on(
    "data",
    wholeLines((line) => server.receive(line), refuse),
  );
  await new Promise((resolve) => {
    process.stdin.on("end", resolve).on("close", resolve).on("error", resolve);
    process.stdout.on("error", resolve);
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) process.on(signal, resolve);
  });
  await tool.close();
}
