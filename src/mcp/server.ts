// Serves the tool over MCP on stdio. The only file that knows the SDK.

import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { CallError, messageOf, quote } from "../protocol/errors.ts";
import { VERSION } from "../protocol/version.ts";
import { TOOL } from "./definition.ts";
import { Tool } from "./tool.ts";

const PROGRESS_MS = 1000;
/** A cancellation that comes within this long after its reply has crossed it on the way. */
const CROSSING_MS = 2000;
/** A client that cancels this many answered calls in a row does it as clean-up, and has had the replies. */
const HABIT = 3;

/** Resolves when the client has gone. */
export async function serveMcp(): Promise<void> {
  const tool = new Tool(process.env);
  const server = new Server({ name: "terseterm", version: VERSION }, { capabilities: { tools: {} } });
  const answered = new Map<unknown, { controller: AbortController; serial: number }>();
  let replies = 0;
  let late = { serial: 0, streak: 0 };

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [TOOL] }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, requestId, sendNotification }) => {
    const controller = new AbortController();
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
      if (params.name !== TOOL.name) throw new CallError(`no tool ${quote(params.name)}; use ${TOOL.name}`);
      const text = await tool.call(params.arguments, controller.signal);
      answered.set(requestId, { controller, serial: ++replies });
      setTimeout(() => answered.delete(requestId), CROSSING_MS).unref();
      return { content: [{ type: "text", text }] };
    } catch (error) {
      return { content: [{ type: "text", text: messageOf(error) }], isError: true };
    } finally {
      clearInterval(ticker);
    }
  });

  const transport = new StdioServerTransport();
  // The SDK calls this as well as its own handler, which forgets a request once it is answered.
  transport.onmessage = (message) => {
    const cancelled = "method" in message && message.method === "notifications/cancelled";
    const call = cancelled ? answered.get(message.params?.requestId) : undefined;
    if (!call) return;
    late = { serial: call.serial, streak: call.serial === late.serial + 1 ? late.streak + 1 : 1 };
    if (late.streak < HABIT) call.controller.abort();
  };
  // The SDK notices neither the end of stdin nor a closed stdout.
  const gone = new Promise((resolve) => {
    server.onclose = () => resolve(undefined);
    process.stdin.on("end", resolve).on("close", resolve).on("error", resolve);
    process.stdout.on("error", resolve);
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) process.on(signal, resolve);
  });
  await server.connect(transport);
  await gone;
  await tool.close();
}
