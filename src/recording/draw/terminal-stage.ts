// Draws a terminal's screen, repainting only the rows that have changed.

import type { Size } from "../../terminal/log/history.ts";
import { Player } from "../player.ts";
import type { Picture, Stage } from "../render.ts";
import type { Cut, Moment } from "../timeline.ts";
import { Fonts } from "./fonts.ts";
import { cellOf, Glyphs } from "./glyphs.ts";
import { type CellLook, looksOf } from "./looks.ts";
import { blend, DARK, type Theme } from "./theme.ts";

export interface Look {
  /** A font file to try before the package's own. */
  font?: string;
  fontSize?: number;
}

/** The size at which Unifont's squares are whole pixels. */
const FONT_SIZE = 16;
/** The most that common video decoders take. The font shrinks for a terminal that would need more. */
const MOST_PIXELS_A_SIDE = 4096;

export class TerminalStage implements Stage {
  readonly frameMs = 40;
  readonly #player: Player;
  readonly #theme: Theme;
  readonly #glyphs: Glyphs;
  readonly #notes: Set<string>;
  /** Unset for a still, which has the size of its one screen. */
  readonly #room: Size | undefined;
  /** What each row of the picture shows. */
  readonly #painted: CellLook[][] = [];
  #picture: Picture | undefined;

  static async load(cut: Cut, still: boolean, look: Look, notes: Set<string>): Promise<TerminalStage> {
    const { cols, rows } = cut.largest;
    const longestSide = (size: number) => Math.max((cols + 2) * cellOf(size).width, (rows + 1) * cellOf(size).height);
    let size = look.fontSize ?? FONT_SIZE;
    while (longestSide(size) > MOST_PIXELS_A_SIDE) size--;
    if (size < (look.fontSize ?? FONT_SIZE)) notes.add(`the font is ${size} pixels, to fit ${cols}x${rows}`);
    return new TerminalStage(cut, still, new Glyphs(await Fonts.load(look.font), size), notes);
  }

  private constructor({ header, largest }: Cut, still: boolean, glyphs: Glyphs, notes: Set<string>) {
    this.#player = new Player(header);
    this.#theme = header.theme ?? DARK;
    this.#room = still ? undefined : largest;
    this.#glyphs = glyphs;
    this.#notes = notes;
  }

  apply(moment: Moment): void {
    this.#player.play(moment);
  }

  moving(): boolean {
    return false;
  }

  draw(): Picture {
    const { terminal, modes, cols, rows } = this.#player.emulator;
    const room = this.#room ?? { cols, rows };
    this.#picture ??= this.#blank(room);
    const buffer = terminal.buffer.active;
    const cell = buffer.getNullCell();
    for (let row = 0; row < room.rows; row++) {
      const line = row < rows ? buffer.getLine(buffer.baseY + row) : undefined;
      const cursor = row === buffer.cursorY && !modes.cursorHidden ? Math.min(buffer.cursorX, cols - 1) : undefined;
      const looks = line ? looksOf(line, cols, cell, this.#theme, cursor) : [];
      if (!alike(looks, this.#painted[row] ?? [])) this.#paint(this.#picture, row, looks);
      this.#painted[row] = looks;
    }
    const [missing] = this.#glyphs.missing;
    const code = missing?.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
    if (code) this.#notes.add(`no font has some characters, such as U+${code}; name one with --font`);
    return this.#picture;
  }

  /** The margin is as wide as a cell on every side. */
  #blank({ cols, rows }: Size): Picture {
    const { cell } = this.#glyphs;
    const width = (cols + 2) * cell.width;
    const height = rows * cell.height + 2 * cell.width;
    return { width, height, pixels: new Uint32Array(width * height).fill(this.#theme.background) };
  }

  #paint({ width, pixels }: Picture, row: number, looks: CellLook[]): void {
    const { cell, baseline } = this.#glyphs;
    const start = (cell.width + row * cell.height) * width;
    const cornerOf = ({ column }: CellLook) => start + (column + 1) * cell.width;
    const fill = (look: CellLook, colour: number, top: number, height: number) => {
      for (let y = top; y < top + height; y++) {
        const left = cornerOf(look) + y * width;
        pixels.fill(colour, left, left + look.cells * cell.width);
      }
    };
    const stroke = Math.max(1, Math.round(cell.width / 9));
    pixels.fill(this.#theme.background, start, start + cell.height * width);
    for (const look of looks) if (look.paper !== this.#theme.background) fill(look, look.paper, 0, cell.height);
    for (const look of looks) {
      const corner = cornerOf(look);
      for (const { x, y, alpha, colour } of look.text ? this.#glyphs.dots(look.text, look.cells, look.style) : []) {
        const at = corner + y * width + x;
        pixels[at] = blend(pixels[at] ?? 0, colour ?? look.ink, alpha);
      }
      if (look.underline) fill(look, look.ink, Math.min(baseline + 2 * stroke, cell.height - stroke), stroke);
      if (look.strike) fill(look, look.ink, Math.floor(cell.height / 2), stroke);
      if (look.overline) fill(look, look.ink, 0, stroke);
    }
  }
}

function alike(row: CellLook[], other: CellLook[]): boolean {
  return (
    row.length === other.length &&
    row.every((look, n) => (Object.keys(look) as (keyof CellLook)[]).every((key) => look[key] === other[n]?.[key]))
  );
}
