// Turns SVG into pixels, and is the only file that knows resvg. Its wasm stays outside the bundle and is loaded on use.

import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import type { Area } from "../timeline.ts";
import { importForPictures } from "./packages.ts";

type Resvg = typeof import("@resvg/resvg-wasm");

let resvg: Resvg | undefined;

export async function loadSvgRenderer(): Promise<void> {
  if (resvg) return;
  const loaded = await importForPictures<Resvg>("@resvg/resvg-wasm");
  await loaded.initWasm(readFile(createRequire(import.meta.url).resolve("@resvg/resvg-wasm/index_bg.wasm")));
  resvg = loaded;
}

/** Pixels by rows, with the colours already multiplied by the opacity. */
export function rasterize(body: string, { width, height }: Area): Uint32Array {
  if (!resvg) throw new Error("the SVG renderer is not loaded");
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${body}</svg>`;
  const drawing = new resvg.Resvg(svg, { font: { fontBuffers: [] } });
  const image = drawing.render();
  const { pixels } = image;
  image.free();
  drawing.free();
  return new Uint32Array(pixels.buffer, pixels.byteOffset, width * height);
}
