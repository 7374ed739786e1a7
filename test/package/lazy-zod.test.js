// The MCP SDK's schemas as the bundle has them, against the SDK's own.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import * as eager from "@modelcontextprotocol/sdk/types.js";
import { build } from "esbuild";
import { leanSdk } from "../../src/build/lean-sdk.mjs";
import { ROOT, sandbox } from "../support/sandbox.js";

const call = (params) => ({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
const VALUES = [
  null,
  "text",
  {},
  call({ name: "terminal", arguments: { action: "list" }, _meta: { progressToken: 1, more: true } }),
  call({ name: 1, arguments: [], _meta: { progressToken: 0.5 } }),
  { ...call({}), unknown: 1 },
  { method: "initialize", params: { capabilities: { elicitation: {}, roots: 1 }, clientInfo: { icons: [{}] } } },
  { content: [{ type: "text", text: "a" }], isError: true },
  { content: Array(20).fill({ type: "image", data: "?" }) },
];

/** A schema's definition, with those of the schemas and checks inside it. */
const shapeOf = (schema) => JSON.stringify(schema, (_, value) => value?._zod?.def ?? value);

test("schemas that are built when first used have the same shape, and give the same results", async (t) => {
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    stdin: { contents: 'export * from "@modelcontextprotocol/sdk/types.js"', resolveDir: ROOT },
    bundle: true,
    write: false,
    metafile: true,
    format: "esm",
    plugins: [leanSdk],
  });
  assert.ok("src/build/lazy-zod.mjs" in metafile.inputs);
  const lazy = await import(pathToFileURL(sandbox(t).write("types.mjs", outputFiles[0].text)));
  const resultsOf = (schema) =>
    VALUES.map((value) => schema.safeParse(value)).map(({ data, error }) => error?.issues ?? { data });
  const schemas = Object.entries(eager).filter(([name]) => name.endsWith("Schema"));
  assert.ok(schemas.length > 100);
  for (const [name, schema] of schemas) assert.deepEqual(resultsOf(lazy[name]), resultsOf(schema), name);
  for (const [name, schema] of schemas) assert.equal(shapeOf(lazy[name]), shapeOf(schema), name);
});
