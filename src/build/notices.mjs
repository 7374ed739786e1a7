// Writes dist/NOTICES.txt: the licences of the bundled packages ask to be passed on with their code.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** `inputs` are the paths of the bundled files. */
export function writeNotices(root, inputs) {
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
