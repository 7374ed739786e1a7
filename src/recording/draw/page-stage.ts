// Draws the pictures of a page, with a mark that spreads and fades where each click landed.

import type { Picture, Stage } from "../render.ts";
import { type Area, BEFORE, type Moment } from "../timeline.ts";
import { rasterize } from "./svg.ts";
import { blend, fromHex } from "./theme.ts";

/** Larger pages are scaled down to this on their longer side. */
const MOST_PIXELS_A_SIDE = 1920;
const MARK_MS = 720;
const DOT_RADIUS = 7;
const RING_RADIUS = 28;
/** Red edged with white shows on any page. */
const RED = fromHex(0xff2d55);
const WHITE = fromHex(0xffffff);

export class PageStage implements Stage {
  readonly frameMs = 80;
  readonly #area: Area;
  readonly #scale: number;
  #newest: Extract<Moment, { kind: "picture" }> | undefined;
  /** `#newest` as pixels. Most pictures of a busy page are replaced before a frame shows them, so it is made late. */
  #page: Uint32Array | undefined;
  #clicks: Extract<Moment, { kind: "click" }>[] = [];

  constructor({ width, height }: Area) {
    this.#scale = Math.min(1, MOST_PIXELS_A_SIDE / Math.max(width, height));
    this.#area = { width: Math.ceil(width * this.#scale), height: Math.ceil(height * this.#scale) };
  }

  apply(moment: Moment): void {
    if (moment.kind === "click" && moment.time !== BEFORE) this.#clicks.push(moment);
    if (moment.kind !== "picture" || moment.jpeg === this.#newest?.jpeg) return;
    this.#newest = moment;
    this.#page = undefined;
  }

  moving(): boolean {
    return this.#clicks.length > 0;
  }

  draw(time: number): Picture {
    this.#page ??= this.#decode();
    this.#clicks = this.#clicks.filter((click) => time - click.time < MARK_MS);
    const picture = { ...this.#area, pixels: this.#clicks.length > 0 ? this.#page.slice() : this.#page };
    for (const { x, y, time: clicked } of this.#clicks)
      mark(picture, x * this.#scale, y * this.#scale, Math.max(0, time - clicked) / MARK_MS);
    return picture;
  }

  #decode(): Uint32Array {
    const { width = 0, height = 0, jpeg = "" } = this.#newest ?? {};
    const size = `width="${width * this.#scale}" height="${height * this.#scale}" preserveAspectRatio="xMinYMin"`;
    const image = `<image ${size} href="data:image/jpeg;base64,${jpeg.replace(/[^\w+/=]/g, "")}"/>`;
    return rasterize(`<rect width="100%" height="100%" fill="#202124"/>${jpeg && image}`, this.#area);
  }
}

/** `age` runs from 0 to 1. */
function mark({ width, height, pixels }: Picture, centreX: number, centreY: number, age: number): void {
  const ring = DOT_RADIUS + 6 + (RING_RADIUS - DOT_RADIUS - 6) * Math.sqrt(age);
  const opacity = 255 * Math.min(1, 2 * (1 - age));
  const cover = (inside: number) => Math.round(opacity * Math.max(0, Math.min(1, inside + 0.5)));
  const reach = RING_RADIUS + 4;
  for (let y = Math.max(0, Math.floor(centreY - reach)); y < Math.min(height, centreY + reach); y++) {
    for (let x = Math.max(0, Math.floor(centreX - reach)); x < Math.min(width, centreX + reach); x++) {
      const distance = Math.hypot(x - centreX, y - centreY);
      const inside = Math.max(DOT_RADIUS - distance, 1.5 - Math.abs(distance - ring));
      const at = y * width + x;
      pixels[at] = blend(blend(pixels[at] ?? 0, WHITE, cover(inside + 1.5)), RED, cover(inside));
    }
  }
}
