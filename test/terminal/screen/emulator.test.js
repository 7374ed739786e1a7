import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Scanner } from "../../../src/terminal/scanner.ts";
import { Emulator } from "../../../src/terminal/screen/emulator.ts";
import { clampCount, ScreenWriter } from "../../../src/terminal/screen/screen-writer.ts";
import { createTerminal } from "../../../src/terminal/screen/xterm.ts";
import { chunkSizes, feed, outputOf, seeded, size, terminalText } from "../../support/terminal-text.js";

/** Every cell of both buffers, scrollback included, with its colours; and the cursor. */
function stateOf({ buffer, cols }) {
  return [buffer.normal, buffer.alternate].map((each) => ({
    cursor: [each.cursorX, each.cursorY, each.baseY],
    rows: Array.from({ length: each.length }, (_, y) => {
      const row = each.getLine(y);
      let text = row.isWrapped ? "+" : "-";
      for (let x = 0, cell; x < cols; x++) {
        cell = row.getCell(x, cell);
        text += `${cell.getChars()}/${cell.getFgColor()}/${cell.getBgColor()}/${cell.isBold()}/${cell.isInverse()} `;
      }
      return text;
    }),
  }));
}

/** Full emulation: every token is applied. */
function withoutShortcuts({ cols, rows }, text) {
  const emulator = new Emulator(cols, rows, () => {});
  const writer = new ScreenWriter(emulator, () => {});
  const sink = Object.fromEntries(
    ["text", "control", "escape", "string"].map((name) => [name, writer[name].bind(writer)]),
  );
  new Scanner({ ...sink, csi: (csi) => writer.csi(clampCount(csi, cols, rows)) }).push(text);
  writer.flush();
  return emulator.terminal;
}

test("skipping text that has scrolled away gives the same screen and scrollback as full emulation", async () => {
  let skipping = 0;
  await fc.assert(
    fc.asyncProperty(size, terminalText(3000), chunkSizes, async (dimensions, text, sizes) => {
      const output = await feed(
        outputOf(dimensions),
        text,
        sizes.map((n) => n * 50),
      );
      if (
        /(\n[^\n\x1b]*){1100}/.test(
          text
            .replace(/\x1b\[[\d;]*m/g, "")
            .slice(0, 60_000)
            .replace(/[^\n\x1b]+/g, ""),
        )
      )
        skipping++;
      assert.deepEqual(stateOf(output.emulator.terminal), stateOf(withoutShortcuts(dimensions, text)));
    }),
    seeded(60),
  );
  assert.ok(skipping >= 10, "enough cases have a flood that is longer than the scrollback");
});

test("a colour that was set in skipped text still shows", async () => {
  const text = `\x1b[0m\x1b[1m\x1b[44m${"line\r\n".repeat(200_000)}last`;
  const output = await feed(outputOf({ cols: 10, rows: 3 }), text, [4095]);
  assert.deepEqual(stateOf(output.emulator.terminal), stateOf(withoutShortcuts({ cols: 10, rows: 3 }, text)));
});

test("the private parts of xterm that we use behave as its public write does", async () => {
  const text = "a\x1b[31m日🚀\x1b[2;3r\x1b[?25l\x1b[?1000h\x1b[?1006h\x1b[3;4Hb";
  const emulator = new Emulator(10, 4, () => {});
  emulator.write(text);
  const reference = createTerminal(10, 4, 1000);
  await new Promise((resolve) => reference.write(text, resolve));
  assert.deepEqual(stateOf(emulator.terminal), stateOf(reference));
  assert.deepEqual([emulator.modes.cursorHidden, emulator.takesPlain], [true, false]);

  const copy = new Emulator(10, 4, () => {});
  copy.write(emulator.serialize(0));
  assert.deepEqual([stateOf(copy.terminal), copy.modes, copy.takesPlain], [stateOf(reference), emulator.modes, false]);
  assert.match(copy.serialize(0), /\x1b\[\?1006h/);
});

test("viewers get no query, and nothing that reaches their clipboard", async () => {
  const queries =
    "\x1b[6n\x1b[c\x1b[>c\x1b[>q\x1b[?u\x1b[18t\x1b[?2026$p\x1b]11;?\x07\x1b]52;c;?\x07\x1bP$qm\x1b\\\x1bP+q544e\x1b\\\x05\x1bZ";
  const { told } = await feed(outputOf({ cols: 80, rows: 24 }), `a${queries}\x1b[1mb`);
  assert.equal(told.shown, "a\x1b[1mb");
  assert.match(told.answers, /^\x1b\[1;2R\x1b\[\?1;2c/);
});
