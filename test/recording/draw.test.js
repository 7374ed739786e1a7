import assert from "node:assert/strict";
import { test } from "node:test";
import { ROOT, run } from "../support/sandbox.js";
import { needs } from "../support/system.js";
import { BACKGROUND, castOf, FOREGROUND, studio } from "./support.js";

const inked = (cell) => cell.flat().filter((colour) => colour !== BACKGROUND).length;
const only = (cell) => [...new Set(cell.flat())];

/** With an empty PATH, so that no outside program and no font of the system can have helped. */
async function drawn(t, text, header, ...options) {
  const box = studio(t, { PATH: "" });
  box.write("a.cast", castOf([[0, "o", `\x1b[?25l${text}`]], header));
  const said = await box.ok("export", "a.cast", "a.png", ...options);
  return { ...box.png("a.png"), said };
}

test("colours and styles", async (t) => {
  const colours = "\x1b[41m \x1b[48;5;208m \x1b[48;5;244m \x1b[48;2;1;2;3m \x1b[0;7m \x1b[m";
  const styles = "H \x1b[1mH\x1b[m \x1b[3mH\x1b[m \x1b[2mH\x1b[m \x1b[8mH\x1b[m \x1b[4m \x1b[0;38;2;9;250;9mH\x1b[?25h";
  const { cell, width, height } = await drawn(t, `${colours}\r\n${styles}\x1b[m\r\n`);
  assert.deepEqual([width, height], [220, 100]);
  assert.deepEqual(
    [0, 1, 2, 3, 4, 5].flatMap((column) => only(cell(column, 0))),
    ["e5605e", "ff8700", "808080", "010203", FOREGROUND, BACKGROUND],
  );
  assert.ok(inked(cell(2, 1)) > inked(cell(0, 1)), "bold is heavier");
  assert.notDeepEqual(cell(4, 1), cell(0, 1), "italic differs");
  assert.ok(inked(cell(6, 1)) > 0 && !only(cell(6, 1)).includes(FOREGROUND), "dim is darker");
  assert.equal(inked(cell(8, 1)), 0, "hidden text stays hidden");
  assert.equal(inked(cell(10, 1)), 10, "an underline is as wide as the cell");
  assert.ok(only(cell(11, 1)).includes("09fa09"));
  assert.deepEqual(only(cell(0, 2)), [FOREGROUND], "the cursor");
});

test("every box-drawing arm meets its neighbour, as the character's name says", needs("python3"), async (t) => {
  const script = "import unicodedata as u\nfor c in range(0x2500,0x2580): print(u.name(chr(c))[13:])";
  const names = (await run("python3", ["-c", script])).stdout.trim().split("\n");
  const { cell } = await drawn(t, String.fromCharCode(...names.map((_, n) => 0x2500 + n)), { width: 128 });
  const edges = (n) => {
    const rows = cell(n, 0);
    return { LEFT: rows.map((row) => row[0]), RIGHT: rows.map((row) => row.at(-1)), UP: rows[0], DOWN: rows.at(-1) };
  };
  const straight = { LIGHT: [0x00, 0x02], SINGLE: [0x00, 0x02], HEAVY: [0x01, 0x03], DOUBLE: [0x50, 0x51] };
  for (const [n, name] of names.entries()) {
    if (/DASH|DIAGONAL/.test(name)) continue;
    const weightOf = (words) => /LIGHT|SINGLE|HEAVY|DOUBLE/.exec(words)?.[0];
    for (const [side, edge] of Object.entries(edges(n))) {
      const upright = side === "UP" || side === "DOWN";
      const part = name.split(" AND ").find((words) => words.match(`${side}|${upright ? "VERTICAL" : "HORIZONTAL"}`));
      if (!part) assert.deepEqual(only(edge), [BACKGROUND], `${name}: ${side}`);
      else {
        const line = edges(straight[weightOf(part) ?? weightOf(name)][Number(upright)]);
        assert.ok(edge.includes(FOREGROUND), `${name}: ${side}`);
        const solid = (colours) => colours.map((colour) => colour === FOREGROUND);
        assert.deepEqual(solid(edge), solid(upright ? line.UP : line.LEFT), `${name}: ${side}`);
      }
    }
  }
});

test("blocks fill their cells, and the DEC line set is drawn as lines", async (t) => {
  const { cell } = await drawn(t, "██▄\r\n┌─\x1b(0lq");
  assert.deepEqual(only(cell(0, 0, 2)), [FOREGROUND]);
  assert.equal(inked(cell(2, 0)), 100);
  assert.deepEqual(cell(2, 1, 2), cell(0, 1, 2));
});

test("wide characters are real glyphs in two cells, and emoji have colours", async (t) => {
  const { cell, said } = await drawn(t, "日本한あ😀X\r\n0123456789X\r\n🇩🇪e\u0301 é");
  assert.doesNotMatch(said, /no font/);
  const glyphs = [0, 2, 4, 6, 8].map((column) => JSON.stringify(cell(column, 0, 2)));
  assert.equal(new Set(glyphs).size, 5);
  for (let column = 0; column < 10; column++) assert.ok(inked(cell(column, 0)) > 5, `column ${column}`);
  assert.deepEqual(cell(10, 0), cell(10, 1));
  assert.ok(only(cell(8, 0, 2)).includes("ffcc4d"), "the face is yellow");
  assert.ok(only(cell(0, 2, 2)).includes("ed1f24"), "two letters make one flag");
  assert.deepEqual(cell(2, 2), cell(4, 2), "a combining accent");
});

test("a character that no font has is reported", async (t) => {
  assert.match((await drawn(t, "\u{10fffd}")).said, /no font has some characters, such as U\+10FFFD/);
});

test("a cast's theme, another font and another size are used", async (t) => {
  const theme = { fg: "#000000", bg: "#fffff0", palette: Array(8).fill("#112233").join(":") };
  const themed = await drawn(t, "\x1b[101m \x1b[mH", { theme });
  assert.deepEqual([themed.at(0, 0), ...only(themed.cell(0, 0))], ["fffff0", "112233"]);
  const serif = await drawn(
    t,
    "\x1b[101m \x1b[mH",
    { theme },
    "--font",
    `${ROOT}node_modules/dejavu-fonts-ttf/ttf/DejaVuSerif.ttf`,
  );
  assert.notDeepEqual(serif.cell(1, 0), themed.cell(1, 0));
  assert.equal((await drawn(t, "H", {}, "--font-size", "32")).width, 22 * 19);
});

test("huge counts, piled marks and the largest screen do not hold a render up", async (t) => {
  const counts = [..."LMSTbIZ@PX"].map((final) => `x\x1b[2147483647${final}`).join("");
  const text = `${counts}e${"\u0301".repeat(100_000)}\x1b]0;never ended\n\x1b[H\x1b[41m `;
  const { width, height, said, at } = await drawn(t, text, { width: 1000, height: 500 });
  assert.ok(width <= 4096 && height <= 4096);
  assert.match(said, /the font is 6 pixels, to fit 1000x500/);
  assert.equal(at(5, 5), "e5605e");
});
