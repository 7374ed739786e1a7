// MCP clients other than the SDK that the other tests use.

import assert from "node:assert/strict";

import { test } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { which } from "../../src/os/shell/which.ts";
import { BUNDLE, run, sandbox } from "../support/sandbox.js";
import { needs } from "../support/system.js";

test("@modelcontextprotocol/client lists the tool and calls it", async (t) => {
  const box = sandbox(t);
  const client = new Client({ name: "test", version: "1" });
  box.onEnd(() => client.close());
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [BUNDLE, "mcp"], env: box.env }));
  assert.deepEqual(
    (await client.listTools()).tools.map(({ name }) => name),
    ["terminal"],
  );
  const call = (args) => client.callTool({ name: "terminal", arguments: args });
  assert.deepEqual((await call({ action: "start", command: "echo $((6*7))" })).content, [
    { type: "text", text: "42\n[t1 exit 0]" },
  ]);
  assert.equal((await call({ action: "stdout", id: "nobody" })).isError, true);
});

test(
  "the MCP Inspector's CLI calls it, and finds the session again in its next run",
  needs("node22", "mcp-inspector"),
  async (t) => {
    const box = sandbox(t);
    const inspect = async (...toolArgs) => {
      const server = [process.execPath, BUNDLE, "mcp"];
      const call = ["--method", "tools/call", "--tool-name", "terminal", "--tool-arg", ...toolArgs];
      const args = [which("mcp-inspector", process.env), "--cli", ...server, ...call];
      // It passes HOME on, and the sandbox's home is the usual folder in there.
      const { stdout, stderr, code } = await run("node22", args, { cwd: box.dir, env: box.env });
      assert.equal(code, 0, stderr);
      return JSON.parse(stdout).content[0].text;
    };
    const start = ["action=start", "command=read -p 'n? ' x; echo $((x * 7))", "name=a", "timeout=50"];
    assert.equal(await inspect(...start), "n?\n[a ready]");
    assert.match(await inspect("action=stdin", "id=a", String.raw`data=6\r`, "timeout=50"), /^n\? 6\n42\n\[exit 0\]$/);
  },
);
