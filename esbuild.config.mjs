// Builds dist/terseterm.mjs, the one bundled file, and the library's type declarations.

import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { brotliCompressSync, constants } from "node:zlib";
import { build } from "esbuild";
import { oneFile } from "./src/build/one-file.mjs";
import { hashSources, markBuilt } from "./src/build/stamp.mjs";
import { copyFonts } from "./src/recording/copy-fonts.mjs";

const root = dirname(fileURLToPath(import.meta.url));
const outfile = join(root, "dist/terseterm.mjs");

/** The SDK validates JSON Schema only for features that we do not use, and these would be a third of start-up. */
const withoutUnusedSdkParts = {
  name: "without-unused-sdk-parts",
  setup(bundler) {
    const stubs = {
      "ajv-provider.js": "export class AjvJsonSchemaValidator {}",
      "zod-to-json-schema": "export function zodToJsonSchema() { throw new Error('not bundled'); }",
    };
    bundler.onResolve({ filter: /ajv-provider\.js$|^zod-to-json-schema$/ }, ({ path }) => ({
      path: path.split("/").at(-1),
      namespace: "stub",
    }));
    bundler.onLoad({ filter: /./, namespace: "stub" }, ({ path }) => ({ contents: stubs[path] }));
  },
};

/** Lets esbuild drop the schemas of messages that a server with one tool never sees; building them is slow. */
const withoutUnusedSchemas = {
  name: "without-unused-schemas",
  setup(bundler) {
    bundler.onLoad({ filter: /modelcontextprotocol[\\/]sdk[\\/]dist[\\/]esm[\\/]types\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(
        /^((?:export )?const \w+Schema = )([\s\S]*?);\n(?=\/[*/]|export |const |$(?![\s\S]))/gm,
        "$1/* @__PURE__ */ (() => $2)();\n",
      ),
    }));
  },
};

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
  external: ["node-pty", "playwright-core", "@resvg/resvg-wasm", "harfbuzzjs"],
  define: {
    PACKED_PAGE: JSON.stringify(page.packed),
    // ws would otherwise look for its optional native helpers in whatever folder we are installed under.
    "process.env.WS_NO_BUFFER_UTIL": "true",
    "process.env.WS_NO_UTF_8_VALIDATE": "true",
  },
  plugins: [withoutUnusedSdkParts, withoutUnusedSchemas],
});
mkdirSync(dirname(outfile), { recursive: true });
writeFileSync(outfile, await oneFile(outputFiles, "bundle.js", metafile.outputs["dist/bundle.js"].exports));
chmodSync(outfile, 0o755);
writeNotices([...Object.keys(metafile.inputs), ...page.inputs]);
writeTypes();
await copyFonts(root);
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
  const packed = brotliCompressSync(JSON.stringify(files), { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } });
  return { packed: packed.toString("base64"), inputs: Object.keys(metafile.inputs) };
}

/** The licences of the bundled packages ask to be passed on with their code. */
function writeNotices(inputs) {
  const folders = new Set(
    inputs.flatMap((input) => /^(?:[\w-]+:)?(.*node_modules\/(@[^/]+\/)?[^/]+)/.exec(input)?.[1] ?? []),
  );
  const notices = [...folders].sort().map((relative) => {
    const folder = resolve(root, relative);
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    // Some of xterm.js's packages leave out the licence that they all share.
    const text = licenceIn(folder) ?? (name.startsWith("@xterm/") ? licenceIn(join(folder, "../xterm")) : undefined);
    return `${name} ${version} (${license})\n\n${text ?? `Its source and licence: https://www.npmjs.com/package/${name}`}`;
  });
  writeFileSync(join(root, "dist/NOTICES.txt"), `${notices.join("\n\n----\n\n")}\n`);
}

function licenceIn(folder) {
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return file && readFileSync(join(folder, file), "utf8").trim();
}

/** Only the public declarations, which import nothing from the rest, joined into one file. */
function writeTypes() {
  const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");
  const scratch = mkdtempSync(join(tmpdir(), "terseterm-types-"));
  const sources = ["library/types", "library/wait-error", "index"];
  const flags = [
    "--ignoreConfig",
    "--declaration",
    "--emitDeclarationOnly",
    "--noCheck",
    "--noResolve",
    "--outDir",
    scratch,
  ];
  try {
    execFileSync(process.execPath, [tsc, ...flags, ...sources.map((name) => `src/${name}.ts`)], {
      cwd: root,
      stdio: "inherit",
    });
    const text = sources.map((name) => readFileSync(join(scratch, `${name}.d.ts`), "utf8")).join("");
    writeFileSync(join(root, "dist/terseterm.d.ts"), text.replace(/^(import|export) .* from ".*";\r?\n/gm, ""));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
