import assert from "node:assert/strict";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import fc from "fast-check";
import { CallError } from "../../src/protocol/errors.ts";
import { openCast } from "../../src/recording/cast-reader.ts";
import { headerLine, momentLine, writeCast } from "../../src/recording/cast-writer.ts";
import { cut } from "../../src/recording/timeline.ts";
import { castOf } from "./support.js";

const dir = mkdtempSync(join(tmpdir(), "tt-"));
const path = join(dir, "a.cast");
after(() => rmSync(dir, { recursive: true }));

async function all(source) {
  const moments = [];
  for await (const moment of source.moments()) moments.push(moment);
  return moments;
}

async function read(content) {
  writeFileSync(path, content);
  const source = await openCast(path);
  return { ...source, moments: await all(source) };
}

const SAMPLE = castOf([
  [0.5, "o", "é日\r\n"],
  [1, "i", "secret"],
  [1.5, "r", "30x5"],
  [2, "m", "here"],
  [2, "?", { later: true }],
]);
const MOMENTS = [
  { kind: "output", time: 500, text: "é日\r\n" },
  { kind: "resize", time: 1500, cols: 30, rows: 5 },
  { kind: "marker", time: 2000, label: "here" },
];

test("a cast reads the same however an editor or Windows has saved it", async () => {
  const utf16 = Buffer.from(`\ufeff${SAMPLE}`, "utf16le");
  const forms = [
    SAMPLE,
    SAMPLE.trimEnd(),
    `\ufeff${SAMPLE}`,
    SAMPLE.replaceAll("\n", "\r\n"),
    SAMPLE.replaceAll("\n", "\r"),
    `\n${SAMPLE.replaceAll("\n", " \n\n")}`,
    utf16,
    Buffer.from(utf16).swap16(),
  ];
  for (const form of forms) assert.deepEqual((await read(form)).moments, MOMENTS);
});

test("version 3 has intervals for times", async () => {
  const lines = ['{"version":3,"term":{"cols":9,"rows":3}}', "# note", '[1,"o","a"]', '[1,"i","x"]', '[0.5,"o","b"]'];
  const { header, moments } = await read(`${lines.join("\n")}\n[0,"x",0]\n`);
  assert.deepEqual([header.cols, header.rows], [9, 3]);
  assert.deepEqual(
    moments.map(({ time }) => time),
    [1000, 2500],
  );
});

test("a last line that a crash cut short is left out, and said to be", async () => {
  const { moments, notes } = await read(`${SAMPLE}[3, "o", "ha`);
  assert.deepEqual(moments, MOMENTS);
  assert.deepEqual([...notes], ["line 7 is cut short, and was left out"]);
});

test("a cast that is still growing ends at the same place each time", async () => {
  writeFileSync(path, SAMPLE);
  const source = await openCast(path);
  appendFileSync(path, '[9, "r", "900x400"]\n');
  assert.deepEqual(await all(source), MOMENTS);
});

test("what is wrong is named, with its line", async () => {
  const cases = [
    ["", /is empty/],
    ["hello\n", /is not an asciicast/],
    ['{\n"version": 1\n}', /asciinema convert/],
    [castOf([], { width: 1e6 }), /header: the size 1000000x4 is not between/],
    [castOf([[1, "r", "0x0"]]), /line 2: the size 0x0/],
    [castOf([[1, "r", "big"]]), /line 2: "big" is not like 80x24/],
    [castOf([[-1, "o", ""]]), /line 2: the time -1/],
    [castOf([[1e300, "o", ""]]), /line 2: the time/],
    [castOf([[1, "o", 5]]), /line 2: .* is not an event/],
    [`${SAMPLE}oops\n[3,"o",""]\n`, /line 7: "oops" is not an event/],
    [SAMPLE + SAMPLE, /line 7: .* is not an event/],
  ];
  for (const [content, message] of cases) await assert.rejects(read(content), message);
});

const text = fc.string({
  unit: fc.oneof(fc.constantFrom("\x1b", "\n", "\u2028", '"', "\\"), fc.string({ unit: "binary", maxLength: 1 })),
});
const size = { cols: fc.integer({ min: 2, max: 1000 }), rows: fc.integer({ min: 1, max: 500 }) };
const plainRecord = (shape) => fc.record(shape, { noNullPrototype: true });

test("what is written is read back, also from any beginning of the file", async () => {
  const moment = fc.oneof(
    plainRecord({ kind: fc.constant("output"), text }),
    plainRecord({ kind: fc.constant("marker"), label: text }),
    plainRecord({ kind: fc.constant("resize"), ...size }),
  );
  const property = fc.asyncProperty(fc.array(moment), fc.nat(), async (given, place) => {
    const moments = given.map((each, n) => ({ ...each, time: n * 250 }));
    const head = Buffer.from(headerLine({ cols: 80, rows: 24 }));
    const body = Buffer.from(moments.map(momentLine).join(""));
    assert.deepEqual((await read(Buffer.concat([head, body]))).moments, moments);
    const part = body.subarray(0, place % (body.length + 1));
    const kept = (await read(Buffer.concat([head, part]))).moments;
    assert.deepEqual(kept, moments.slice(0, kept.length));
    assert.ok(kept.length >= part.filter((byte) => byte === 10).length);
  });
  await fc.assert(property, { seed: 7, numRuns: 200 });
});

test("any file is either refused in one line or becomes a valid cast", async () => {
  const sequence = fc
    .tuple(
      fc.constantFrom("\x1b[", "\x1b[?", "\x1b]", "\x1bP", "\x1b"),
      fc.nat(2 ** 31),
      fc.constantFrom(..."LMSTbIZ@PXHrhlmn;\x07日"),
    )
    .map((parts) => parts.join(""));
  const data = fc.oneof(
    text,
    fc.array(sequence).map((parts) => parts.join("x")),
    fc.constantFrom("2x1", "1x1", "90x9"),
  );
  const good = fc.tuple(fc.nat(9), fc.constantFrom("o", "o", "m", "i"), data);
  const resize = fc.tuple(fc.nat(9), fc.constant("r"), fc.constantFrom("2x1", "1x1", "90x9"));
  const odd = fc.tuple(
    fc.oneof(fc.double(), fc.jsonValue()),
    fc.constantFrom(..."orpcx"),
    fc.oneof(data, fc.jsonValue()),
  );
  const line = fc.oneof({ arbitrary: good, weight: 20 }, { arbitrary: resize, weight: 5 }, odd, fc.jsonValue());
  const key = fc.constantFrom("version", "width", "theme", "title", "timestamp", "idle_time_limit", "term");
  const header = fc.dictionary(key, fc.jsonValue(), { maxKeys: 1 });
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 1 });
  const outcomes = { refused: 0, read: 0 };
  const property = fc.asyncProperty(header, fc.array(line), damage, async (more, lines, changes) => {
    const bytes = Buffer.from(castOf(lines, more));
    for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
    // ext4 flushes a file that is written over.
    rmSync(path, { force: true });
    writeFileSync(path, bytes);
    let written = "";
    try {
      await writeCast(await cut(await openCast(path), {}), async (part) => {
        written += part;
      });
    } catch (error) {
      assert.ok(error instanceof CallError, error);
      assert.doesNotMatch(error.message, /[\x00-\x1f]/);
      outcomes.refused++;
      return;
    }
    assert.equal((await read(written)).notes.size, 0);
    outcomes.read++;
  });
  await fc.assert(property, { seed: 7, numRuns: 1000 });
  assert.ok(outcomes.refused > 100 && outcomes.read > 100, JSON.stringify(outcomes));
});
