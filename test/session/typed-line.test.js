import assert from "node:assert/strict";
import { test } from "node:test";
import { TypedLine } from "../../src/session/typed-line.ts";

const at = (before, line = 1, fullScreen = false) => ({ line, before, text: before.trimEnd(), fullScreen });
const screen = (before) => at(before, 1, true);

/** The cursor before, the keys, the cursor after, whether the line is open, and whether the kernel gathers it. */
const CASES = {
  "half a command": [at("$ "), "echo a ", at("$ echo a "), true],
  "a whole one": [at("$ "), "echo a\r", at("$ ", 3), false],
  "one and a half": [at("$ "), "true\rech", at("$ ech", 2), true],
  "an erased one": [at("$ "), "ab\x7f\x7f", at("$ "), false],
  "one given up with C-c": [at("$ "), "ab\x03", at("$ ", 2), false],
  "one from the history": [at("$ "), "\x1b[A", at("$ make"), true],
  "an arrow that did nothing": [at("$ "), "\x1b[D", at("$ "), false],
  "completions listed above it": [at("$ "), "git ch\t\t", at("$ git check", 4), true],
  "a paste of two lines": [at("$ "), "\x1b[200~a\rb\x1b[201~", at("b", 2), true],
  "a password": [at("Password: "), "hun", at("Password: "), true, true],
  "a password behind ssh": [at("Kennwort: "), "hun", at("Kennwort: "), true],
  "a password shown as stars": [screen("PIN "), "hun", screen("PIN ***"), true],
  "typing ahead under a flood": [at(""), "ls", at("", 900), true, true],
  "a pager's key": [at(":"), " ", at(":", 24), false],
  "a pager's key that did nothing": [at(":"), "k", at(":"), false],
  "leaving a pager": [at(":"), "q", at("~/query$ "), false],
  "a one-key answer": [at("Sure? "), "y", at("$ ", 2), false],
  "moving in an editor": [screen(""), "jjj", screen("obj"), false],
  "an editor's command line": [screen(""), ":wq", screen(":wq"), true],
  "back from inserting": [screen(""), "ihello\x1b", screen("hell"), false],
};

test("a line is open while what a person typed stands unfinished", () => {
  for (const [name, [start, keys, now, open, gathered = false]] of Object.entries(CASES)) {
    const line = new TypedLine();
    line.add(keys, start);
    assert.equal(line.isOpen(now, gathered), open, name);
  }
});
