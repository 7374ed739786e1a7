// Serves the page's own files, which the build has packed into the bundle.

import type { ServerResponse } from "node:http";
import { brotliDecompressSync } from "node:zlib";

/** Defined by the build: JSON of the files by name, compressed, because every start of the bundle scans it. */
declare const PACKED_PAGE: string;

const TYPES = new Map([
  ["index.html", "text/html"],
  ["page.js", "text/javascript"],
  ["page.css", "text/css"],
  ["icon.svg", "image/svg+xml"],
]);

/** xterm.js writes style elements, and frames are shown from `data:` addresses. */
const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
  "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

let files: Record<string, string> | undefined;

export function sendFile(response: ServerResponse, name: string): void {
  const type = TYPES.get(name);
  files ??= JSON.parse(brotliDecompressSync(Buffer.from(PACKED_PAGE, "base64")).toString());
  if (type) respond(response, 200, files?.[name] ?? "", type);
  else respond(response, 404, "no such file\n");
}

export function respond(response: ServerResponse, status: number, body: string, type = "text/plain"): void {
  response.writeHead(status, {
    "content-type": `${type}; charset=utf-8`,
    "content-security-policy": POLICY,
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    // The token is in the address.
    "referrer-policy": "no-referrer",
    "cache-control": "no-store",
  });
  response.end(body);
}
