// Writes dist/terseterm.d.ts: the library's public declarations, which import nothing from the rest, joined into one file.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export function writeTypes(root) {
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
