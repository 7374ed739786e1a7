// Serves the tool over MCP on stdio. The only file that knows the SDK.

import { setMaxListeners } from "node:events";
import { Readable } from "node:stream";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { messageOf, quote } from "../protocol/errors.ts";
import { VERSION } from "../protocol/version.ts";
import { traitsOf } from "./clients.ts";
import { TOOL } from "./definition.ts";
import { LateCancels } from "./late-cancels.ts";
import type { Tool } from "./tool.ts";
import { MESSAGE_BYTES, wholeLines } from "./whole-lines.ts";

/** Some clients show a model only this and the tool's name, so it says when to choose the tool. At most 50 tokens. */
const INSTRUCTIONS =
  "Use terseterm's terminal tool instead of your shell for anything interactive, long-running or noisy: " +
  "REPLs, debuggers, prompts, TUIs, ssh, servers, watchers, builds, tests.";
/** Far within the timeout of any client that progress keeps waiting. */
const PROGRESS_MS = 1000;

/** Resolves when the client has gone. */
export async function serveMcp(): Promise<void> {
  // Its code is loaded at the first call, so that the list of tools does not wait for it.
  let tool: Promise<Tool> | undefined;
  const server = new Server(
    { name: "terseterm", version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  const client = () => traitsOf(server.getClientVersion()?.name);
  const lateCancels = new LateCancels();

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [{ ...TOOL, _meta: client().loadAtOnce }] }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, requestId, sendNotification }) => {
    // The specification makes this a protocol error, and a wrong argument a result that the model reads.
    if (params.name !== TOOL.name)
      throw Object.assign(new Error(`no tool ${quote(params.name)}; use ${TOOL.name}`), {
        code: ErrorCode.InvalidParams,
      });
    const controller = new AbortController();
    // Each step of `then` listens until the call is over.
    setMaxListeners(0, controller.signal);
    if (signal.aborted) controller.abort();
    signal.addEventListener("abort", () => controller.abort());
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    const ticker =
      progressToken === undefined
        ? undefined
        : setInterval(() => {
            sendNotification({
              method: "notifications/progress",
              params: { progressToken, progress: ++progress },
            }).catch(() => {});
          }, PROGRESS_MS);
    try {
      tool ??= import("./tool.ts").then(({ Tool }) => new Tool(process.env));
      const text = await (await tool).call(params.arguments, {
        signal: controller.signal,
        client: client(),
        withProgress: ticker !== undefined,
      });
      if (!client().cancelsAnswered) lateCancels.answered(requestId, controller);
      return { content: [{ type: "text", text }] };
    } catch (error) {
      return { content: [{ type: "text", text: messageOf(error) }], isError: true };
    } finally {
      clearInterval(ticker);
    }
  });

  const lines = new Readable({ read() {} });
  const refuse = (id: string | number) => {
    const message = `a request is over the limit of ${MESSAGE_BYTES / 1024 / 1024} MiB; write the text to a file`;
    void transport.send({ jsonrpc: "2.0", id, error: { code: ErrorCode.InvalidRequest, message } });
  };
  // Past its own limit the SDK would close the connection.
  const transport = new StdioServerTransport(lines, process.stdout, { maxBufferSize: Infinity });
  // The SDK calls this as well as its own handler, which forgets a request once it is answered.
  transport.onmessage = (message) => {
    if ("method" in message && message.method === "notifications/cancelled")
      lateCancels.cancelled(message.params?.requestId);
  };
  // The SDK notices neither the end of stdin nor a closed stdout.
  const gone = new Promise((resolve) => {
    server.onclose = () => resolve(undefined);
    process.stdin.on("end", resolve).on("close", resolve).on("error", resolve);
    process.stdout.on("error", resolve);
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) process.on(signal, resolve);
  });
  await server.connect(transport);
  process.stdin.on(
    "data",
    wholeLines((line) => lines.emit("data", line), refuse),
  );
  await gone;
  await (await tool)?.close();
}
