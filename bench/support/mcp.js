// A real MCP client for a server on stdio, as the benchmarks use it.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

/** Starts the server. `call` resolves with the text of a tool's reply, and rejects on an error reply. */
export async function connectMcp({ command = process.execPath, args, cwd, env }) {
  const transport = new StdioClientTransport({ command, args, cwd, env, stderr: "ignore" });
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  const call = async (name, input) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    const text = content.map((part) => part.text).join("\n");
    if (isError) throw new Error(`${JSON.stringify(input)} was refused: ${text}`);
    return text;
  };
  return { client, call };
}
