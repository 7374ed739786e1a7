// Making casts, and reading back what was written with decoders that share no code with the encoders.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { crc32, inflateSync } from "node:zlib";
import omggif from "omggif";
import { run, sandbox } from "../support/sandbox.js";
import { eventually } from "../support/system.js";

/** In pixels, at the default font size. The margin is a cell's width. */
export const CELL = { width: 10, height: 20 };
export const BACKGROUND = "14161b";
export const FOREGROUND = "dcdfe4";

export const castOf = (events, header = {}) =>
  [{ version: 2, width: 20, height: 4, ...header }, ...events].map((line) => `${JSON.stringify(line)}\n`).join("");

/** A sandbox with ways to run commands that must work, or must be refused in one line. */
export function studio(t, env) {
  const box = sandbox(t, { LANG: "C.UTF-8", ...env });
  const path = (name) => join(box.dir, name);
  return {
    ...box,
    path,
    async ok(...args) {
      const { stdout, stderr, code } = await box.cli(args);
      assert.equal(code, 0, `${args.join(" ")}: ${stderr}`);
      return stdout.trimEnd();
    },
    async refused(args, options) {
      const { stderr, code } = await box.cli(args, options);
      assert.equal(code, 1, `${args.join(" ")} was not refused`);
      assert.match(stderr, /^.+\n$/);
      return stderr.trimEnd();
    },
    cast: (name) => readCast(path(name)),
    gif: (name) => readGif(path(name)),
    png: (name) => readPng(path(name)),
    holds: (name, text) =>
      eventually(`${name} holds ${text}`, () => existsSync(path(name)) && readFileSync(path(name)).includes(text)),
  };
}

function readCast(path) {
  const text = readFileSync(path, "utf8");
  assert.ok(text.endsWith("\n"), "a cast ends in a whole line");
  const [header, ...events] = text.slice(0, -1).split("\n").map(JSON.parse);
  assert.equal(header.version, 2);
  events.forEach(([time], n) => void assert.ok(time >= (events[n - 1]?.[0] ?? 0), "time never goes back"));
  const output = events.map(([, code, data]) => (code === "o" ? data : "")).join("");
  return { header, events, output };
}

export function imageOf(width, height, bytes) {
  const at = (x, y) => bytes.toString("hex", (y * width + x) * 4, (y * width + x) * 4 + 3);
  /** The colours of a cell's pixels, by rows. */
  const cell = (column, row, cells = 1) =>
    Array.from({ length: CELL.height }, (_, y) =>
      Array.from({ length: CELL.width * cells }, (_, x) =>
        at((column + 1) * CELL.width + x, CELL.width + row * CELL.height + y),
      ),
    );
  return { width, height, bytes, at, cell };
}

/** Each frame as a viewer sees it, with how long it stays. */
export function readGif(path) {
  const reader = new omggif.GifReader(readFileSync(path));
  const canvas = Buffer.alloc(reader.width * reader.height * 4);
  assert.equal(reader.loopCount(), 0);
  return Array.from({ length: reader.numFrames() }, (_, n) => {
    reader.decodeAndBlitFrameRGBA(n, canvas);
    return { ...imageOf(reader.width, reader.height, Buffer.from(canvas)), ms: reader.frameInfo(n).delay * 10 };
  });
}

function readPng(path) {
  const file = readFileSync(path);
  const chunks = {};
  for (let at = 8; at < file.length; at += file.readUInt32BE(at) + 12) {
    const end = at + 8 + file.readUInt32BE(at);
    assert.equal(file.readUInt32BE(end), crc32(file.subarray(at + 4, end)));
    chunks[file.toString("latin1", at + 4, at + 8)] = file.subarray(at + 8, end);
  }
  const [width, height] = [chunks.IHDR.readUInt32BE(0), chunks.IHDR.readUInt32BE(4)];
  const rows = inflateSync(chunks.IDAT);
  const stride = width * 4 + 1;
  const bytes = Buffer.concat(
    Array.from({ length: height }, (_, y) => rows.subarray(y * stride + 1, (y + 1) * stride)),
  );
  return imageOf(width, height, bytes);
}

export async function readVideo(path) {
  const facts = await run("ffprobe", ["-v", "error", "-show_streams", "-show_format", "-of", "json", path]);
  const { streams, format } = JSON.parse(facts.stdout);
  const [{ width, height, pix_fmt: pixels }] = streams;
  const raw = ["-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", "rgba", "-"];
  const { stdout } = await run("ffmpeg", raw, { encoding: "buffer", maxBuffer: 2 ** 30 });
  const size = width * height * 4;
  const frames = Array.from({ length: stdout.length / size }, (_, n) =>
    imageOf(width, height, stdout.subarray(n * size, (n + 1) * size)),
  );
  return { frames, pixels, seconds: Number(format.duration) };
}

/** For lossy formats. */
export function near(colour, wanted, within = 24) {
  const other = Buffer.from(wanted, "hex");
  return Buffer.from(colour, "hex").every((channel, n) => Math.abs(channel - other[n]) <= within);
}
