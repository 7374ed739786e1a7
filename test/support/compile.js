// Turns test files, with the TypeScript and the MCP client that they import, into plain JavaScript.
// A loader in each test's process would cost it most of a second.

import { readFileSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { pathToFileURL } from "node:url";
import { build, transform } from "esbuild";

/** Other packages are loaded as they are. These are many small modules each, or only a bundler can load them. */
const BUNDLED = /^(@modelcontextprotocol\/sdk|fast-check|jsonc-parser)(\/|$)/;

const packagesStayOutside = {
  name: "packages-stay-outside",
  setup(bundler) {
    bundler.onResolve({ filter: /^[@\w]/ }, ({ path, importer }) =>
      isAbsolute(path) || BUNDLED.test(path) || importer.includes("node_modules") ? undefined : { external: true },
    );
  },
};

const importMetaNamesTheSource = {
  name: "import-meta-names-the-source",
  setup(bundler) {
    bundler.onLoad({ filter: /\.(ts|m?js)$/ }, async ({ path }) => {
      const text = path.includes("node_modules") ? "" : readFileSync(path, "utf8");
      if (!text.includes("import.meta")) return undefined;
      const { code } = await transform(text, {
        loader: path.endsWith(".ts") ? "ts" : "js",
        sourcefile: path,
        sourcemap: "inline",
        define: {
          "import.meta.url": JSON.stringify(pathToFileURL(path)),
          "import.meta.filename": JSON.stringify(path),
          "import.meta.dirname": JSON.stringify(dirname(path)),
        },
      });
      return { contents: code };
    });
  },
};

/** Resolves with a compiled file for each batch. Node runs them in the order of their names, which is the order given here. */
export async function compileTests(root, batches, outdir) {
  const entryPoints = batches.map(({ name, files }, index) => {
    const out = [String(index).padStart(3, "0"), ...name.replace(/\.js$/, "").match(/[^\\/]+/g)].join("-");
    const entry = join(outdir, `${out}.entry.js`);
    writeFileSync(entry, files.map((file) => `import ${JSON.stringify(join(root, file))};\n`).join(""));
    return { in: entry, out };
  });
  await build({
    absWorkingDir: root,
    entryPoints,
    outdir,
    bundle: true,
    splitting: true,
    platform: "node",
    format: "esm",
    target: "node20",
    sourcemap: true,
    sourcesContent: false,
    logLevel: "error",
    // For the CommonJS among the bundled packages.
    banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
    plugins: [packagesStayOutside, importMetaNamesTheSource],
  });
  return entryPoints.map(({ out }) => join(outdir, `${out}.js`));
}
