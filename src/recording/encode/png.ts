// Encodes a picture as a PNG.

import { deflateSync, gzipSync } from "node:zlib";
import type { Picture } from "../render.ts";

const SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");
/** Eight bits a channel, RGBA, deflate, no interlacing. */
const PIXEL_FORMAT = [8, 6, 0, 0, 0];

export function encodePng({ width, height, pixels }: Picture): Buffer {
  const bytes = Buffer.from(pixels.buffer, pixels.byteOffset, pixels.byteLength);
  const stride = width * 4;
  // Each row starts with its filter, here none.
  const rows = Buffer.alloc((stride + 1) * height);
  for (let y = 0; y < height; y++) bytes.copy(rows, y * (stride + 1) + 1, y * stride, (y + 1) * stride);
  const header = Buffer.concat([uint32(width), uint32(height), Buffer.from(PIXEL_FORMAT)]);
  return Buffer.concat([
    SIGNATURE,
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND", Buffer.of()),
  ]);
}

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  // `zlib.crc32` came only with Node 20.15, but every gzip stream ends in the same checksum.
  const gzip = gzipSync(body, { level: 0 });
  return Buffer.concat([uint32(data.length), body, uint32(gzip.readUInt32LE(gzip.length - 8))]);
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
