import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import fc from "fast-check";
import { rgb } from "../../src/recording/draw/theme.ts";
import { GifEncoder } from "../../src/recording/encode/gif.ts";
import { near, readGif } from "./support.js";

const dir = mkdtempSync(join(tmpdir(), "tt-"));
after(() => rmSync(dir, { recursive: true }));

async function encoded(width, height, frames, stepMs) {
  const parts = [];
  const encoder = new GifEncoder(async (bytes) => void parts.push(Buffer.from(bytes)));
  for (const [n, pixels] of frames.entries()) await encoder.add({ width, height, pixels }, n * stepMs);
  await encoder.finish(frames.length * stepMs);
  writeFileSync(join(dir, "a.gif"), Buffer.concat(parts));
  return readGif(join(dir, "a.gif"));
}

test("with up to 255 colours, a viewer sees exactly each frame at its time", async () => {
  const stroke = fc.tuple(fc.nat(254), fc.nat(254), fc.nat(40), fc.nat(255));
  const property = fc.asyncProperty(fc.array(fc.array(stroke), { minLength: 1 }), async (changes) => {
    const canvas = new Uint32Array(255).fill(rgb(0, 0, 0));
    const frames = changes.map((strokes) => {
      for (const [colour, at, length, step] of strokes)
        for (let n = at; n < at + length && n < 255; n++) canvas[n] = rgb((colour + n * step) % 255, 0, 0);
      return canvas.slice();
    });
    const seen = (await encoded(17, 15, frames, 40)).flatMap(({ bytes, ms }) => Array(ms / 40).fill(bytes));
    assert.deepEqual(
      seen,
      frames.map(({ buffer }) => Buffer.from(buffer)),
    );
  });
  await fc.assert(property, { seed: 6, numRuns: 200 });
});

test("with more, the commonest stay exact and the rest come close", async () => {
  const pixels = new Uint32Array(128 * 160).fill(rgb(0x12, 0x34, 0x56));
  for (let n = 0; n < 128 * 128; n++) pixels[n] = rgb((n % 128) * 2, (n >> 7) * 2, 90);
  const [frame] = await encoded(128, 160, [pixels], 40);
  assert.equal(frame.at(5, 150), "123456");
  for (let n = 0; n < 128 * 128; n++) {
    const wanted = Buffer.from(pixels.buffer, n * 4, 3).toString("hex");
    assert.ok(near(frame.at(n % 128, n >> 7), wanted), wanted);
  }
});

test("a pause longer than a frame can hold keeps its length", async () => {
  const frames = await encoded(1, 1, [Uint32Array.of(rgb(1, 2, 3))], 2_000_000);
  assert.equal(
    frames.reduce((sum, { ms }) => sum + ms, 0),
    2_000_000,
  );
  assert.equal(frames.at(-1).at(0, 0), "010203");
});
