// The log and the screen are drawn by different code, and must show the same text.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { chunkSizes, feed, logOf, outputOf, seeded, size, terminalText } from "../support/terminal-text.js";

const SEQUENCES =
  `)0 )B (A *0 n ~ H E 7 8 #8 [g [3g [!p [?6h [?6l [?7l [?7h [?45h [?45l [20h [20l [4;20h [2;4r [?47h [?47l
  [?1047h [?1047l [?1048h [?1048l [?1049h [?1049l [?2027l [?2027h [?2J [?1K [1J [2e [2a [2' [99;99H [3b`
    .split(/\s+/)
    .map((name) => `\x1b${name.replace("'", "`")}`);
const EMOJI = ["⚠️", "🫠", "👩‍💻", "🇩🇪", "👍🏽", "1️⃣", "\u0301", "\u200d", "\ufe0f", "\x0e", "\x0f", "\b", "lqk_`a~"];
const piece = fc.oneof(
  fc.constantFrom(...SEQUENCES),
  fc.constantFrom(...EMOJI),
  terminalText(12).map((text) => [...text].slice(0, 24).join("")),
);
/** Tabs stay tabs in the log, and a mark with no letter under it shows nothing. */
const visible = (text) => text.replace(/[\s\p{M}\p{Cf}]/gu, "");

/** With wrapping off the log keeps what a terminal overwrites in its last column, so only the rest is compared. */
function assertAgree(output, cutLastColumn) {
  const { cols, terminal } = output.emulator;
  const buffer = terminal.buffer.active;
  const { grid } = output.transcript.writer;
  const end = cutLastColumn ? Math.max(0, cols - 3) : cols;
  const onScreen = grid.rows.map((_, y) => buffer.getLine(buffer.baseY + y).translateToString(true, 0, end));
  const inLog = grid.rows.map((row) => row.text(end));
  assert.deepEqual(inLog.map(visible), onScreen.map(visible));
  assert.deepEqual([Math.min(grid.x, cols - 1), grid.y], [Math.min(buffer.cursorX, cols - 1), buffer.cursorY]);
}

test("after any output, the log's rows and cursor are the screen's", async () => {
  await fc.assert(
    fc.asyncProperty(
      size,
      fc.array(piece, { maxLength: 25, size: "max" }),
      chunkSizes,
      async (dimensions, pieces, sizes) => {
        const text = pieces.join("");
        const output = await feed(outputOf(dimensions), text, sizes);
        // Rows that have passed through the alternate screen come after the normal screen's, which are then finished.
        const { transcript, emulator } = output;
        fc.pre(emulator.modes.alternate || transcript.fromScreen(transcript.runs(1)).length === 0);
        assertAgree(output, text.includes("\x1b[?7l"));
      },
    ),
    seeded(500),
  );
});

test("a resize on either screen leaves the cursors together", async () => {
  const steps = fc.array(fc.tuple(fc.array(piece, { maxLength: 6 }), size), { maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(size, steps, async (first, all) => {
      const output = outputOf(first);
      for (const [pieces, next] of all) {
        await feed(output, pieces.join(""));
        output.resize(next);
      }
      await feed(output, "\x1b[!p\r\x1b[K!");
      const { grid } = output.transcript.writer;
      const { cursorX, cursorY } = output.emulator.terminal.buffer.active;
      assert.deepEqual([grid.x, grid.y, grid.row.text()], [cursorX, cursorY, "!"]);
    }),
    seeded(200),
  );
});

test("a resize in the middle of a line takes nothing from the log", async () => {
  const texts = fc.array(fc.constantFrom("a", "7", "界"), { minLength: 1, maxLength: 60 }).map((all) => all.join(""));
  await fc.assert(
    fc.asyncProperty(size, fc.array(fc.tuple(texts, size), { minLength: 2, maxLength: 4 }), async (first, steps) => {
      const output = outputOf(first);
      for (const [text, next] of steps) {
        await feed(output, text);
        output.resize(next);
      }
      const logged = output.transcript.runs(1).map(({ text }) => text.replace(/\s/g, ""));
      assert.equal(logged.join(""), steps.map(([text]) => text).join(""));
    }),
    seeded(300),
  );
});

test("after a resize, a backspace takes back the last character only", async () => {
  const output = outputOf({ cols: 80, rows: 24 });
  await feed(output, "building the project: 3 errors found |");
  output.resize({ cols: 20, rows: 24 });
  await feed(output, "\b/\bdone\r\n");
  assert.equal(output.transcript.runs(1)[0].text, "building the project: 3 errors found done\n");
});

const screenOf = ({ camera }) =>
  `${camera
    .take(false)
    .rows.map(({ text }) => text)
    .join("\n")
    .trimEnd()}\n`;

const CASES = {
  "a soft reset ends line drawing, as in `tput smacs; tput init`": ["\x1b(0\x1b[!phello", "hello\n"],
  "SO and SI switch to the second character set and back": ["\x1b)0\x0elqk\x0flqk", "┌─┐lqk\n"],
  "the saved cursor carries its character set": ["\x1b7\x1b(0\x1b8lqk", "lqk\n"],
  "origin mode counts rows from the region": ["a\r\nb\x1b[2;4r\x1b[?6h\x1b[1;2Hc", "a\nbc\n"],
  "erasing up to the last cell of the screen": ["\x1b[5;20H\x1b[1J\x1b[Ha", "a\n"],
  "⚠️, 🫠 and 👩‍💻 take two cells each": ["⚠️🫠👩‍💻ab\x1b[7GX", "⚠️🫠👩‍💻Xb\n"],
  "so do a flag, a skin tone and a keycap": ["🇩🇪👍🏽1️⃣ab\x1b[7GX", "🇩🇪👍🏽1️⃣Xb\n"],
  "with mode 2027 reset, each character counts by itself": ["\x1b[?2027l⚠️🫠👩‍💻ab\x1b[8GX", "⚠️🫠👩‍💻Xb\n"],
};

test("the log and the screen give the same text", async () => {
  for (const [name, [text, expected]] of Object.entries(CASES)) {
    const output = await feed(outputOf({ cols: 20, rows: 5 }), text);
    assert.deepEqual([logOf(output), screenOf(output)], [expected, expected], name);
  }
});

test("a program that asks is told how emoji are measured", async () => {
  const { told } = await feed(outputOf({ cols: 20, rows: 5 }), "\x1b[?2027$p⚠️\x1b[6n\x1b[?2027l\x1b[?2027$p⚠️\x1b[6n");
  assert.equal(told.answers, "\x1b[?2027;1$y\x1b[1;3R\x1b[?2027;2$y\x1b[1;4R");
});
