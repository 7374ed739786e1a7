// The protocol itself, line by line.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { test } from "node:test";
import {
  InitializeResultSchema,
  JSONRPCMessageSchema,
  LATEST_PROTOCOL_VERSION,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/sdk/types.js";
import { BUNDLE, sandbox } from "../support/sandbox.js";

/** Writes the messages in one piece, and resolves with the next that comes back. A string is a line as it is. */
function server(t) {
  const box = sandbox(t);
  const child = spawn(process.execPath, [BUNDLE, "mcp"], { cwd: box.dir, env: box.env });
  box.onEnd(() => child.kill());
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const lineOf = (message) => (typeof message === "string" ? message : JSON.stringify({ jsonrpc: "2.0", ...message }));
  return async (...messages) => {
    child.stdin.write(messages.map((message) => `${lineOf(message)}\r\n`).join(""));
    return JSONRPCMessageSchema.parse(JSON.parse((await lines.next()).value));
  };
}

test("serves each revision that the SDK knows, and offers the newest for any other", async (t) => {
  const send = server(t);
  const offered = [];
  for (const protocolVersion of [...SUPPORTED_PROTOCOL_VERSIONS, "2099-01-01"]) {
    const params = { protocolVersion, capabilities: {}, clientInfo: { name: "raw", version: "1" } };
    const { result } = await send({ id: 0, method: "initialize", params });
    offered.push(InitializeResultSchema.parse(result).protocolVersion);
  }
  assert.deepEqual(offered, [...SUPPORTED_PROTOCOL_VERSIONS, LATEST_PROTOCOL_VERSION]);
});

test("an unknown method and wrong parameters get their errors", async (t) => {
  const send = server(t);
  for (const method of ["server/discover", "resources/list", "constructor"])
    assert.equal((await send({ id: method, method })).error.code, -32601);
  for (const params of [undefined, {}, { name: 7 }])
    assert.equal((await send({ id: 1, method: "tools/call", params })).error.code, -32602);
});

test("what is no request gets no response", async (t) => {
  const ignored = [
    "",
    "null",
    "{",
    { id: 1, result: {} },
    { method: "notifications/initialized" },
    { method: "notifications/cancelled" },
    { method: "notifications/cancelled", params: { requestId: 99 } },
  ];
  assert.deepEqual(await server(t)(...ignored, { id: "p", method: "ping" }), { jsonrpc: "2.0", id: "p", result: {} });
});

test("a call that is cancelled at once gets no response, and starts nothing", async (t) => {
  const call = (id, args) => ({ id, method: "tools/call", params: { name: "terminal", arguments: args } });
  const { id, result } = await server(t)(
    call(0, { action: "start" }),
    { method: "notifications/cancelled", params: { requestId: 0 } },
    call(1, { action: "list" }),
  );
  assert.equal(id, 1);
  assert.doesNotMatch(result.content[0].text, /t1/);
});
