// A step of the build: puts the fonts that draw recordings, and their licences, into dist/fonts.

import { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const FONTS = {
  "mono-regular": "dejavu-fonts-ttf/ttf/DejaVuSansMono.ttf",
  "mono-bold": "dejavu-fonts-ttf/ttf/DejaVuSansMono-Bold.ttf",
  "mono-italic": "dejavu-fonts-ttf/ttf/DejaVuSansMono-Oblique.ttf",
  "mono-bold-italic": "dejavu-fonts-ttf/ttf/DejaVuSansMono-BoldOblique.ttf",
  sans: "dejavu-fonts-ttf/ttf/DejaVuSans.ttf",
  emoji: "twemoji-colr-font/twemoji.woff2",
  unifont: "@fontsource/unifont/files/unifont-latin-400-normal.woff2",
};

const LICENCES = {
  "mono-*, sans: DejaVu": "dejavu-fonts-ttf/LICENSE",
  "emoji: Twemoji. Its artwork is by Twitter, Inc. and other contributors, under CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/)":
    "twemoji-colr-font/LICENSE",
  "unifont: GNU Unifont": "@fontsource/unifont/LICENSE",
};

export async function copyFonts(root) {
  const folder = join(root, "dist/fonts");
  const packaged = (path) => join(root, "node_modules", path);
  mkdirSync(folder, { recursive: true });
  for (const [name, source] of Object.entries(FONTS)) {
    const target = join(folder, `${name}.ttf.gz`);
    if (existsSync(target) && statSync(target).mtimeMs > statSync(packaged(source)).ctimeMs) continue;
    const bytes = readFileSync(packaged(source));
    // HarfBuzz reads no WOFF2.
    const font = source.endsWith(".woff2") ? await (await import("wawoff2")).default.decompress(bytes) : bytes;
    writeFileSync(`${target}.tmp`, gzipSync(font));
    renameSync(`${target}.tmp`, target);
  }
  const texts = Object.entries(LICENCES).map(([title, path]) => `${title}\n\n${readFileSync(packaged(path), "utf8")}`);
  writeFileSync(join(folder, "LICENSES.txt"), texts.join("\n----\n\n"));
}
