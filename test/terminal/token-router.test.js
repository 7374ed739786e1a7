// Sequences that draw nothing: a shell's marks, links, notifications, and ConPTY's requests.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Emulator } from "../../src/terminal/screen/emulator.ts";
import { createTerminal, windowsPty, writeNow } from "../../src/terminal/screen/xterm.ts";
import { feed, logOf, outputOf } from "../support/terminal-text.js";

const after = (text) => feed(outputOf({ cols: 20, rows: 5 }), text);
const ENDED = "\x1b]133;D;1;aid=terseterm\x07";
const link = (address, text) => `\x1b]8;;${address}\x1b\\${text}\x1b]8;;\x1b\\`;

test("a prompt undoes each mode that a dead program left, for viewers too", async () => {
  const fresh = await after("\x1b[?7h");
  const leftovers = "(0 )0\x0e [2;3r [?6h [?7l [4h [20h [?25l [?2026h [?2027l [?1003;1006h [>1u [>4;2m [?1049;1h";
  for (const leftover of leftovers.split(" ")) {
    const output = await after(`\x1b${leftover}${ENDED}hello`);
    const viewer = new Emulator(20, 5, () => {});
    viewer.write(output.told.shown);
    for (const { modes, printing } of [output.emulator, viewer]) {
      assert.deepEqual([modes, printing], [fresh.emulator.modes, fresh.emulator.printing], leftover);
    }
    assert.equal(logOf(output), "hello\n");
  }
  assert.equal((await after(`a\r\n${ENDED}`)).told.shown, "a\r\n");
});

test("a command that has ended gets no answers, and the prompt after it does", async () => {
  assert.equal((await after(`\x1b[c${ENDED}\x1b[5n`)).told.answers, "\x1b[0n");
});

test("a query for a capability is answered on the normal screen only", async () => {
  const ask = "\x1bP+q6b32\x1b\\";
  assert.equal((await after(`${ask}\x1b[?1049h${ask}`)).told.answers, "\x1bP0+r\x1b\\");
});

test("the last picture of a program that dies on the alternate screen is in the log", async () => {
  const dying = `before\r\n\x1b[?1049h\x1b[HTraceback\r\n${"x".repeat(30)}`;
  const expected = `before\nTraceback\n${"x".repeat(30)}\n`;
  assert.equal(logOf(await after(dying + ENDED)), expected);
  const ended = await after(dying);
  await ended.finish();
  assert.equal(logOf(ended), expected);
});

test("a link is noted once, unless its text tells where it leads", async () => {
  const { notices } = await after(
    [
      link("https://example.com/pull/12", "#12").repeat(2),
      link("https://example.com/a/", "example.com/a"),
      link("file://host/tmp/my%20notes.txt", "my notes.txt"),
      link("file:///tmp/a.c:12", "12"),
      link("https://gcc.gnu.org/Warning-Options.html#index-Wunused", "-Wunused"),
      link("https://gcc.gnu.org/Warning-Options.html#index-Wshadow", "-Werror=shadow"),
      link("file:///tmp/coverage.html", "the \x1b[1mreport"),
      "\x1b]9;4;1;50\x07\x1b]9;9;/tmp\x07\x1b]9;done; all well\x07\x1b]777;notify;Build;failed\x07",
    ].join(""),
  );
  assert.deepEqual(
    notices.after(0).map(({ text, address }) => address ?? text),
    ["https://example.com/pull/12", "file:///tmp/coverage.html", "done; all well", "Build: failed"],
  );
});

test("ConPTY's key encoding is kept from viewers, and a taller screen behind it pulls no rows back", async () => {
  assert.equal((await after("\x1b[?9001h\x1b[?1004;9001h\x1b[?9001;25h")).told.shown, "\x1b[?1004h\x1b[?25h");
  const cursorRowOn = (platform) => {
    const terminal = createTerminal(20, 3, 100, windowsPty(platform, "10.0.22621") ?? {});
    writeNow(terminal, "a\r\n".repeat(9));
    terminal.resize(20, 6);
    return terminal.buffer.active.cursorY;
  };
  assert.deepEqual([cursorRowOn("win32"), cursorRowOn("linux")], [2, 5]);
});
