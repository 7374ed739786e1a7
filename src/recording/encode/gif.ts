// Encodes frames as a looping GIF. Each holds only the rectangle that changed, with a palette of its own.

import { GIFEncoder } from "gifenc/dist/gifenc.esm.js";
import type { Write } from "../files.ts";
import type { Encoder, Picture } from "../render.ts";
import { CLEAR, indexColours } from "./palette.ts";

/** A frame's delay is 16 bits of hundredths of a second. */
const LONGEST_MS = 655_350;
/** gifenc takes neither a position nor a delay afterwards, so they are set here, counted from the frame's start. */
const DELAY_AT = 4;
const LEFT_AT = 9;
const TOP_AT = 11;
/** Before the first frame: the signature, the screen descriptor, 256 colours and the extension that makes it loop. */
const PREAMBLE_BYTES = 6 + 7 + 768 + 19;
const KEEP_PREVIOUS = 1;
const TRAILER = Uint8Array.of(0x3b);

interface Patch extends Picture {
  left: number;
  top: number;
}

export class GifEncoder implements Encoder {
  readonly #write: Write;
  #shown: Uint32Array | undefined;
  /** The newest frame, whose delay is known only when the next one comes. */
  #held: { bytes: Buffer; time: number } | undefined;

  constructor(write: Write) {
    this.#write = write;
  }

  async add(picture: Picture, time: number): Promise<void> {
    const first = !this.#shown;
    this.#shown ??= new Uint32Array(picture.pixels.length);
    const patch = changeOf(picture, this.#shown);
    if (!patch) return;
    this.#shown.set(picture.pixels);
    await this.#release(time);
    const bytes = encode(patch, first);
    if (first) await this.#write(bytes.subarray(0, PREAMBLE_BYTES));
    this.#held = { bytes: bytes.subarray(first ? PREAMBLE_BYTES : 0), time };
  }

  async finish(time: number): Promise<void> {
    await this.#release(time);
    await this.#write(TRAILER);
  }

  async #release(until: number): Promise<void> {
    if (!this.#held) return;
    let { bytes, time } = this.#held;
    for (; time < until; time += LONGEST_MS) {
      bytes.writeUInt16LE(Math.round(Math.min(until - time, LONGEST_MS) / 10), DELAY_AT);
      await this.#write(bytes);
      if (until - time > LONGEST_MS)
        bytes = encode({ left: 0, top: 0, width: 1, height: 1, pixels: Uint32Array.of(CLEAR) }, false);
    }
  }
}

function encode({ left, top, width, height, pixels }: Patch, first: boolean): Buffer {
  const { indexes, palette } = indexColours(pixels);
  while (palette.length < (first ? 256 : 4)) palette.push([0, 0, 0]);
  const gif = GIFEncoder({ auto: false });
  if (first) gif.writeHeader();
  const colorDepth = Math.ceil(Math.log2(palette.length));
  gif.writeFrame(indexes, width, height, { first, palette, colorDepth, transparent: !first, dispose: KEEP_PREVIOUS });
  const bytes = Buffer.from(gif.bytes());
  if (first) return bytes;
  bytes.writeUInt16LE(left, LEFT_AT);
  bytes.writeUInt16LE(top, TOP_AT);
  return bytes;
}

/** The smallest rectangle that holds every difference. */
function changeOf({ width, height, pixels }: Picture, shown: Uint32Array): Patch | undefined {
  const rowOf = (all: Uint32Array, y: number) => Buffer.from(all.buffer, all.byteOffset + y * width * 4, width * 4);
  const rows = Array.from({ length: height }, (_, y) => y).filter((y) => !rowOf(pixels, y).equals(rowOf(shown, y)));
  const [top] = rows;
  if (top === undefined) return undefined;
  let left = width;
  let right = 0;
  for (const y of rows) {
    for (let x = 0; x < left; x++) if (pixels[y * width + x] !== shown[y * width + x]) left = x;
    for (let x = width - 1; x > right; x--) if (pixels[y * width + x] !== shown[y * width + x]) right = x;
  }
  const area = { width: right - left + 1, height: (rows.at(-1) ?? top) - top + 1 };
  const patch = new Uint32Array(area.width * area.height);
  for (const y of rows) {
    // Switching between a colour and CLEAR costs more than going on with the colour.
    let last = CLEAR;
    for (let x = left; x <= right; x++) {
      const colour = pixels[y * width + x] ?? CLEAR;
      last = colour === last || colour !== shown[y * width + x] ? colour : CLEAR;
      patch[(y - top) * area.width + x - left] = last;
    }
  }
  return { left, top, ...area, pixels: patch };
}
