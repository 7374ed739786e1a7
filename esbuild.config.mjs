// Builds dist/: terseterm.mjs, the one bundled file, and what the package has beside it.

import { chmodSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { writeCodeCaches } from "./src/build/code-cache.mjs";
import { copyFonts } from "./src/build/fonts.mjs";
import { leanSdk } from "./src/build/lean-sdk.mjs";
import { copyNodePty } from "./src/build/node-pty.mjs";
import { writeNotices } from "./src/build/notices.mjs";
import { oneFile, packed, toParts } from "./src/build/one-file.mjs";
import { hashSources, markBuilt } from "./src/build/stamp.mjs";
import { writeTypes } from "./src/build/types.mjs";

const root = dirname(fileURLToPath(import.meta.url));
const outfile = join(root, "dist/terseterm.mjs");

const sources = hashSources(root);
const page = await buildPage();
const { metafile, outputFiles } = await build({
  absWorkingDir: root,
  entryPoints: ["src/bundle.ts"],
  outdir: "dist",
  write: false,
  splitting: true,
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  metafile: true,
  legalComments: "none",
  sourcemap: "inline",
  sourcesContent: false,
  define: {
    PACKED_PAGE: JSON.stringify(page.packed),
    // ws would otherwise look for its optional native helpers in whatever folder we are installed under.
    "process.env.WS_NO_BUFFER_UTIL": "true",
    "process.env.WS_NO_UTF_8_VALIDATE": "true",
  },
  plugins: [leanSdk],
});
const { parts, maps } = await toParts(outputFiles);
const assets = { ...copyNodePty(root), ...maps };
writeFileSync(outfile, oneFile(parts, assets, "bundle.js", metafile.outputs["dist/bundle.js"].exports));
chmodSync(outfile, 0o755);
const caching = writeCodeCaches(outfile, parts);
writeNotices(root, [...Object.keys(metafile.inputs), ...page.inputs, "node_modules/node-pty"]);
await copyFonts(root);
await caching;
writeTypes(root);
markBuilt(root, sources);

/** The web view's files as one compressed string, which src/web/files.ts unpacks on first use. */
async function buildPage() {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: ["page.ts", "page.css", "index.html", "icon.svg"].map((name) => `src/web/page/${name}`),
    loader: { ".html": "copy", ".svg": "copy" },
    outdir: "page",
    write: false,
    bundle: true,
    format: "esm",
    target: "es2022",
    minify: true,
    metafile: true,
    legalComments: "none",
  });
  const files = Object.fromEntries(outputFiles.map(({ path, text }) => [basename(path), text]));
  return { packed: packed(JSON.stringify(files)), inputs: Object.keys(metafile.inputs) };
}
