import assert from "node:assert/strict";
import { test } from "node:test";
import { feed, outputOf } from "../../support/terminal-text.js";

const after = (text) => feed(outputOf({ cols: 20, rows: 5 }), text);

const CASES = [
  ["frameOpen", "\x1b[?2026h", true],
  ["frameOpen", "\x1b[?2026hx\x1b[?2026l", false],
  ["extendedKeys", "\x1b[?u", false],
  ["extendedKeys", "\x1b[>1u", "kitty"],
  ["extendedKeys", "\x1b[>1u\x1b[>5u\x1b[<u", "kitty"],
  ["extendedKeys", "\x1b[>1u\x1b[>5u\x1b[<9u", false],
  ["extendedKeys", "\x1b[=5u\x1b[=4;3u", "kitty"],
  ["extendedKeys", "\x1b[=5u\x1b[=0u", false],
  ["extendedKeys", "\x1b[?1049h\x1b[>1u\x1b[?1049l", false],
  ["extendedKeys", "\x1b[>4;2m", "modifyOtherKeys"],
  ["extendedKeys", "\x1b[>4;2m\x1b[>4;m", false],
  ["extendedKeys", "\x1b[>4;2m\x1b[>1u\x1bc", false],
  ["mouseTracking", "\x1b[?1000;1002h", "drag"],
  ["mouseEncoding", "\x1b[?1000h", "default"],
  ["mouseEncoding", "\x1b[?1015h\x1b[?1006h\x1b[?1015l", "sgr"],
  ["mouseEncoding", "\x1b[?1005h", "utf8"],
  ["mouseEncoding", "\x1b[?1006h\x1b[?1006l", "default"],
];

test("modes follow what the program asks for", async () => {
  for (const [mode, text, expected] of CASES) {
    assert.equal((await after(text)).emulator.modes[mode], expected, JSON.stringify(text));
  }
});

test("a program learns that frames and reports are understood, and viewers do not see it ask", async () => {
  const { told } = await after("\x1b[?2026$p\x1b]7501;?\x1b\\\x1b[?u");
  assert.deepEqual(told, { answers: "\x1b[?2026;2$y\x1b]7501;?\x1b\\", shown: "" });
});
