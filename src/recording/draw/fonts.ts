// Finds a font that has a cell's characters and gives their outlines. It is the only file that knows HarfBuzz.

import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { Font } from "harfbuzzjs";
import { BUNDLE_FILE } from "../../os/self.ts";
import { CallError, quote } from "../../protocol/errors.ts";
import { failure } from "../files.ts";
import { importForPictures } from "./packages.ts";
import { type FontFile, SystemFonts } from "./system-fonts.ts";

export type Style = "regular" | "bold" | "italic" | "bold-italic";

/** Lengths are in ems. The outlines stand on the baseline at 0, with y upward. */
export interface Outline {
  svg: string;
  advance: number;
  /** It brings its own colours. */
  coloured: boolean;
  /** It has the style that was asked for. */
  styled: boolean;
  /** No font has it, and this is the box that stands for it. */
  missing: boolean;
}

type HarfBuzz = typeof import("harfbuzzjs");

const EMOJI = /\p{Emoji_Presentation}|\ufe0f/u;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/u;

export class Fonts {
  readonly #hb: HarfBuzz;
  readonly #own = new Map<string, Font>();
  readonly #borrowed = new Map<string, Font | undefined>();
  readonly #system = new SystemFonts();
  readonly #chosen: Font | undefined;

  /** `chosen` is a font file to try before all others. */
  static async load(chosen?: string): Promise<Fonts> {
    return new Fonts(await importForPictures<HarfBuzz>("harfbuzzjs"), chosen);
  }

  private constructor(hb: HarfBuzz, chosen?: string) {
    this.#hb = hb;
    if (chosen === undefined) return;
    try {
      this.#chosen = this.#open(readFileSync(chosen));
    } catch (error) {
      throw failure("read", chosen, error);
    }
    if (this.#chosen.face.collectUnicodes().length === 0)
      throw new CallError(`${quote(chosen, 200)} is not a TrueType or OpenType font`);
  }

  outline(text: string, style: Style): Outline {
    const needed = [...text].filter((char) => !INVISIBLE.test(char)).map((char) => char.codePointAt(0) ?? 0);
    const mono = this.#ownFont(`mono-${style}`);
    // A mark that no font has together with its letter is better lost than the letter.
    for (const codes of needed.length > 1 ? [needed, needed.slice(0, 1)] : [needed]) {
      for (const font of this.#candidates(text, mono, codes[0] ?? 0)) {
        if (font && codes.every((code) => font.nominalGlyph(code)))
          return { ...this.#shape(font, text), styled: font === mono, missing: false };
      }
    }
    return { ...this.#shape(mono, text), styled: true, missing: true };
  }

  /** Best first, each read only when it is reached. */
  *#candidates(text: string, mono: Font, code: number): Generator<Font | undefined> {
    if (EMOJI.test(text)) yield this.#ownFont("emoji");
    yield this.#chosen;
    yield mono;
    yield this.#ownFont("mono-regular");
    yield this.#ownFont("sans");
    yield* this.#borrowed.values();
    for (const file of this.#system.having(code)) yield this.#borrow(file);
    yield this.#ownFont("unifont");
    yield this.#ownFont("emoji");
  }

  #ownFont(name: string): Font {
    const path = join(dirname(BUNDLE_FILE), "fonts", `${name}.ttf.gz`);
    try {
      const font = this.#own.get(name) ?? this.#open(gunzipSync(readFileSync(path)));
      this.#own.set(name, font);
      return font;
    } catch {
      throw new CallError(`the font ${quote(path, 200)} is missing or damaged; install terseterm again`);
    }
  }

  #borrow({ path, index }: FontFile): Font | undefined {
    if (!this.#borrowed.has(path)) {
      try {
        const font = this.#open(readFileSync(path), index);
        const hasOutlines = !font.face.hasColorPng() && !font.face.hasColorPaint();
        this.#borrowed.set(path, hasOutlines ? font : undefined);
      } catch {
        this.#borrowed.set(path, undefined);
      }
    }
    return this.#borrowed.get(path);
  }

  #open(bytes: Uint8Array, index = 0): Font {
    return new this.#hb.Font(new this.#hb.Face(new this.#hb.Blob(bytes), index));
  }

  #shape(font: Font, text: string): Pick<Outline, "svg" | "advance" | "coloured"> {
    const { face } = font;
    const buffer = new this.#hb.Buffer();
    buffer.addText(text);
    buffer.guessSegmentProperties();
    buffer.setFlags(this.#hb.BufferFlag.REMOVE_DEFAULT_IGNORABLES);
    this.#hb.shape(font, buffer);
    let svg = "";
    let advance = 0;
    let coloured = false;
    for (const { codepoint: glyph, xAdvance = 0, xOffset = 0, yOffset = 0 } of buffer.getGlyphInfosAndPositions()) {
      const layers = face.getGlyphColorLayers(glyph);
      const colours = layers.length > 0 ? face.getColorPalettes()[0]?.colors : undefined;
      coloured ||= layers.length > 0;
      for (const layer of layers.length > 0 ? layers : [{ glyph, colorIndex: undefined }]) {
        const colour = colours?.[layer.colorIndex ?? -1];
        const fill = colour ? `fill="rgba(${colour.red},${colour.green},${colour.blue},${colour.alpha / 255})"` : "";
        const place = `transform="scale(${1 / face.upem}) translate(${advance + xOffset} ${yOffset})"`;
        svg += `<path ${place} ${fill} stroke-width="${face.upem / 24}" d="${font.glyphToPath(layer.glyph)}"/>`;
      }
      advance += xAdvance;
    }
    return { svg, advance: advance / face.upem, coloured };
  }
}
