// The pixels of each character, fitted to its cells and drawn once.

import type { Area } from "../timeline.ts";
import type { Fonts, Style } from "./fonts.ts";
import { shapeOf } from "./shapes.ts";
import { rasterize } from "./svg.ts";
import { rgb } from "./theme.ts";

/** Counted from the cell's corner; it may reach into the neighbours. With no `colour`, it takes the text's. */
export interface Dot {
  x: number;
  y: number;
  alpha: number;
  colour?: number;
}

/** Edges get this many shades. More cannot be told apart, and would swell a GIF and overflow its palette. */
const SHADES = 8;
/** Text that is exactly as light as its coverage looks thin. */
const GAMMA = 0.8;
/** A symbol from a proportional font may be this much wider than its cells before it is shrunk. */
const OVERHANG = 1.3;
const MOST_GLYPHS = 8192;

export class Glyphs {
  readonly cell: Area;
  readonly baseline: number;
  /** Characters that no font has. */
  readonly missing = new Set<string>();
  readonly #fonts: Fonts;
  readonly #size: number;
  readonly #drawn = new Map<string, Dot[]>();

  /** `size` is the font's, in pixels. */
  constructor(fonts: Fonts, size: number) {
    this.#fonts = fonts;
    this.#size = size;
    this.cell = cellOf(size);
    this.baseline = Math.round(this.cell.height * 0.75);
  }

  dots(text: string, cells: number, style: Style): Dot[] {
    const key = `${cells}${style} ${text}`;
    if (this.#drawn.size >= MOST_GLYPHS) this.#drawn.clear();
    const dots = this.#drawn.get(key) ?? this.#draw(text, cells, style);
    this.#drawn.set(key, dots);
    return dots;
  }

  #draw(text: string, cells: number, style: Style): Dot[] {
    const shape = shapeOf(text, this.cell);
    if (shape !== undefined) return dotsOf(shape, this.cell, 0, false, 1);
    const { svg, advance, coloured, styled, missing } = this.#fonts.outline(text, style);
    if (missing) this.missing.add(text);
    const room = cells * this.cell.width;
    const size = Math.min(this.#size, (room * OVERHANG) / advance);
    const margin = this.cell.width;
    const left = margin + Math.round((room - size * advance) / 2);
    // A style that the font lacks is imitated, but for the bold of wide characters: their strokes would run together.
    const imitate = (part: string) => !styled && !coloured && style.includes(part);
    const slant = imitate("italic") ? "skewX(11)" : "";
    const weight = imitate("bold") && cells === 1 ? 'stroke="#000"' : "";
    const placed = `<g transform="translate(${left} ${this.baseline}) scale(${size} ${-size}) ${slant}" ${weight}>${svg}</g>`;
    return dotsOf(placed, { width: room + 2 * margin, height: this.cell.height }, margin, coloured, GAMMA);
  }
}

export function cellOf(fontSize: number): Area {
  return { width: Math.round(fontSize * 0.602), height: Math.round(fontSize * 1.25) };
}

function dotsOf(svg: string, area: Area, margin: number, coloured: boolean, gamma: number): Dot[] {
  const dots: Dot[] = [];
  rasterize(svg, area).forEach((pixel, at) => {
    const cover = pixel >>> 24;
    const alpha = coloured ? cover : Math.round((Math.round((cover / 255) ** gamma * SHADES) / SHADES) * 255);
    if (alpha === 0) return;
    const channel = (shift: number) => Math.min(255, Math.round((((pixel >> shift) & 0xff) * 255) / cover));
    const colour = coloured ? rgb(channel(0), channel(8), channel(16)) : undefined;
    dots.push({ x: (at % area.width) - margin, y: Math.floor(at / area.width), alpha, colour });
  });
  return dots;
}
