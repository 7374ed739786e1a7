import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeEscapes } from "../../src/input/escapes.ts";

test("only a trailing Enter, or data made of nothing but escapes, is decoded", () => {
  const decoded = {
    "ls\\r": "ls\r",
    "ls\\n": "ls\r",
    "ls\\r\\n": "ls\r",
    "a\\nb\\r": "a\\nb\r",
    "\\x03": "\x03",
    "\\u0004\\t": "\x04\t",
    "\\033": "\x1b",
    "\\x1b[A\\r": "\x1b[A\r",
  };
  for (const [given, expected] of Object.entries(decoded)) assert.equal(decodeEscapes(given), expected);
  for (const text of ["a\\nb", "echo \\x03", "dir\\\\n", "printf a\\n\r", "\\d", "\\q", "C:\\temp"]) {
    assert.equal(decodeEscapes(text), text);
  }
});
