// Chooses a GIF frame's colours: all of them exactly where they fit, and the commonest exactly where they don't.

import { quantize } from "gifenc/dist/gifenc.esm.js";

/** Marks a pixel that stays as it is. No colour has this value, since all are opaque. */
export const CLEAR = 0;
/** Index 0 is for `CLEAR`. */
const MOST_COLOURS = 255;
/** Backgrounds and the cores of letters, which would flicker if each frame rounded them its own way. */
const EXACT_COLOURS = 64;
/** Quantizing is quadratic in the colours that it is given. */
const SAMPLES = 4096;

export function indexColours(pixels: Uint32Array): { indexes: Uint8Array; palette: number[][] } {
  const counts = new Map<number, number>();
  eachRun(pixels, (colour, start, end) => counts.set(colour, (counts.get(colour) ?? 0) + end - start));
  const colours = [...counts].sort((a, b) => b[1] - a[1]).map(([colour]) => colour);
  const exact = colours.length <= MOST_COLOURS ? colours : colours.slice(0, EXACT_COLOURS);
  const rest = colours.slice(exact.length);
  const step = Math.ceil(rest.length / SAMPLES);
  const sample = Uint32Array.from(rest.filter((_, n) => n % step === 0));
  const rounded = rest.length > 0 ? quantize(new Uint8Array(sample.buffer), MOST_COLOURS - exact.length) : [];
  const palette = [[0, 0, 0], ...exact.map(channels), ...rounded];

  const indexOf = new Map(exact.map((colour, n) => [colour, n + 1]));
  const flat = Uint8Array.from(palette.flat());
  // A photograph has too many colours to search for each, so near neighbours share an answer.
  const near = new Uint8Array(rest.length > 0 ? 1 << 18 : 0);
  const nearIndex = (colour: number) => {
    const key = ((colour >> 2) & 0x3f) | ((colour >> 4) & 0xfc0) | ((colour >> 6) & 0x3f000);
    near[key] ||= nearest(flat, colour);
    return near[key];
  };
  const indexes = new Uint8Array(pixels.length);
  eachRun(pixels, (colour, start, end) => indexes.fill(indexOf.get(colour) ?? nearIndex(colour), start, end));
  return { indexes, palette };
}

function eachRun(pixels: Uint32Array, visit: (colour: number, start: number, end: number) => void): void {
  for (let start = 0, end = 0; start < pixels.length; start = end) {
    const colour = pixels[start] ?? CLEAR;
    while (end < pixels.length && pixels[end] === colour) end++;
    if (colour !== CLEAR) visit(colour, start, end);
  }
}

function channels(colour: number): [number, number, number] {
  return [colour & 0xff, (colour >> 8) & 0xff, (colour >> 16) & 0xff];
}

function nearest(palette: Uint8Array, colour: number): number {
  const [red, green, blue] = channels(colour);
  let best = 1;
  let least = Number.POSITIVE_INFINITY;
  for (let at = 3; at < palette.length; at += 3) {
    const distance =
      ((palette[at] ?? 0) - red) ** 2 + ((palette[at + 1] ?? 0) - green) ** 2 + ((palette[at + 2] ?? 0) - blue) ** 2;
    if (distance >= least) continue;
    least = distance;
    best = at / 3;
  }
  return best;
}
