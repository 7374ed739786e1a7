// An esbuild plugin that spares the server's start what the MCP SDK imports and we do not use. It changes no source.

import { fileURLToPath } from "node:url";

/** The SDK validates JSON Schema only for features that we do not use, and these would be a third of start-up. */
const STUBS = {
  "ajv-provider.js": "export class AjvJsonSchemaValidator {}",
  "zod-to-json-schema": "export function zodToJsonSchema() { throw new Error('not bundled'); }",
};
const PROTOCOL_SCHEMAS = /@modelcontextprotocol.sdk.dist.esm.types\.js$/;

export const leanSdk = {
  name: "lean-sdk",
  setup(bundler) {
    bundler.onResolve({ filter: /ajv-provider\.js$|^zod-to-json-schema$/ }, ({ path }) => ({
      path: path.split("/").at(-1),
      namespace: "stub",
    }));
    bundler.onLoad({ filter: /./, namespace: "stub" }, ({ path }) => ({ contents: STUBS[path] }));
    bundler.onResolve({ filter: /^zod\/v4$/ }, ({ importer }) =>
      PROTOCOL_SCHEMAS.test(importer) ? { path: fileURLToPath(new URL("lazy-zod.mjs", import.meta.url)) } : undefined,
    );
  },
};
