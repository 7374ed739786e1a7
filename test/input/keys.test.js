import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { encodeKey, parseKeys } from "../../src/input/keys.ts";
import { CallError } from "../../src/protocol/errors.ts";
import { seeded } from "../support/terminal-text.js";

const bytesOf = (keys, application = false) =>
  parseKeys(keys)
    .map((key) => encodeKey(key, { applicationCursor: application, applicationKeypad: application }))
    .join("");

test("names, modifiers and repeats, in tmux's and Playwright's spelling", () => {
  const cases = {
    "C-c Ctrl+C ^C control+c c-C": "\x03".repeat(5),
    "M-x Alt+Enter M-X C-M-a": "\x1bx\x1b\r\x1bX\x1b\x01",
    "S-Tab BTab Shift+a": "\x1b[Z\x1b[ZA",
    "C-Left Shift+ArrowUp M-Delete": "\x1b[1;5D\x1b[1;2A\x1b[3;3~",
    "ArrowUp up UP Home End": "\x1b[A\x1b[A\x1b[A\x1b[H\x1b[F",
    "PgDn NPage PageDown page_down PPage": `${"\x1b[6~".repeat(4)}\x1b[5~`,
    "F1 F5 F12 S-F1": "\x1bOP\x1b[15~\x1b[24~\x1b[1;2P",
    "KP1 Numpad2 KPEnter KP*": "12\r*",
    "::Enter <Esc> Return BSpace Space": "\r\x1b\r\x7f ",
    "Down*3 x*2 * ^ - + : é 🚀": `${"\x1b[B".repeat(3)}xx*^-+:é🚀`,
    "C-Space C-[ C-\\ C-_ C-/ KeyA Digit1 C--": "\0\x1b\x1c\x1f\x1fa1\x1f",
    "Shift+Enter": "\x1b[13;2u",
  };
  for (const [keys, expected] of Object.entries(cases)) assert.equal(bytesOf(keys), expected, keys);
  assert.equal(bytesOf(["Down*2", " ", "a b"]), "\x1b[B\x1b[B ab");
});

test("keys follow the application modes", () => {
  assert.equal(bytesOf("Up Home KP1 KPEnter C-Up", true), "\x1bOA\x1bOH\x1bOq\x1bOM\x1b[1;5A");
});

test("any text is either keys with bytes, or a one-line refusal", () => {
  const piece = fc.oneof(
    fc.constantFrom(
      "C-",
      "M-",
      "Shift+",
      "^",
      "::",
      "<",
      ">",
      "*",
      "9",
      "999999999999",
      " ",
      "Up",
      "F",
      "KP",
      "constructor",
      "__proto__",
    ),
    fc.string({ unit: "binary", maxLength: 2 }),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), fc.boolean(), (pieces, application) => {
      let keys;
      try {
        keys = parseKeys(pieces.join(""));
      } catch (error) {
        assert.ok(error instanceof CallError && !error.message.includes("\n"), error);
        return;
      }
      assert.ok(keys.length <= 1000);
      for (const key of keys)
        assert.match(
          encodeKey(key, { applicationCursor: application, applicationKeypad: application }),
          /^[\s\S]{1,8}$/,
        );
    }),
    seeded(3000),
  );
});
