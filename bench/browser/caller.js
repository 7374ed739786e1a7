// An MCP client that counts what a model would pay: each call's argument JSON and its reply.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

export async function connect(args, { cwd, env }) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env }));
  const transcript = [];
  const entry = (args, reply) => ({ args, reply, tokens: countTokens(JSON.stringify(args)) + countTokens(reply) });
  const ask = async ([name, args]) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    const reply = content.map((part) => part.text).join("\n");
    if (isError) throw new Error(`${name} ${JSON.stringify(args)}: ${reply}`);
    return entry(args, reply);
  };
  const pay = (paid) => {
    transcript.push(paid);
    return paid.reply;
  };
  return {
    transcript,
    call: async (name, args) => pay(await ask([name, args])),
    /** Counts a file that the caller has to read with a tool of its own. */
    read: (path, text) => pay(entry({ path }, text)),
    /** Tries each way of looking at the page, and counts only the cheapest that shows all of `wanted`. */
    async cheapest(calls, wanted) {
      const tried = [];
      for (const call of calls) tried.push(await ask(call));
      const useful = tried.filter(({ reply }) => wanted.every((text) => reply.includes(text)));
      if (useful.length === 0) throw new Error(`no reply shows ${wanted}`);
      return pay(useful.sort((a, b) => a.tokens - b.tokens)[0]);
    },
    close: () => client.close(),
  };
}
