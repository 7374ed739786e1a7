// Screens of editors and pagers: diffs, scrolls, and colour that is no highlight.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { bodyOf, connected, statusOf, WAITING, WORKLOADS } from "../../support/sandbox.js";
import { needs } from "../../support/system.js";

const numbered = (count) => Array.from({ length: count }, (_, n) => `line ${n + 1}: the quick brown fox\n`).join("");
const SOURCES = {
  "a.c": readFileSync(`${WORKLOADS}/crash.c`, "utf8"),
  "a.py": `import os\n${"first\nsecond\n".repeat(8)}pass\n${"third\n".repeat(20)}`,
  "a.md": `plain\n**bold**\nplain\n${"more\n".repeat(30)}`,
};

test("vim's syntax colouring is no highlight, and its visual selection is", needs("vim"), async (t) => {
  const { start, type, write } = await connected(t);
  for (const [name, text] of Object.entries(SOURCES)) {
    write(name, text);
    assert.doesNotMatch(await start(`vim -u DEFAULTS -n -c 'syntax on' ${name}`, { name, until: "1,1" }), /«/);
  }
  assert.match(await type("a.c", "3GV"), /^3\|s?«s?tatic int sum\(.*\{»\n24\|-- VISUAL LINE/);
  assert.doesNotMatch(await type("a.c", "V:vsplit\r"), /«\|»/);
});

test("vim gives the changed row, a scroll once, and the cursor when only it moves", needs("vim"), async (t) => {
  const { start, type, press, call, write } = await connected(t);
  write("a.txt", numbered(200));
  await start("vim -u NONE -N -n -c 'set noruler' a.txt", { until: "line 23" });
  assert.equal(await type("t1", "5G"), `[${WAITING}, cursor 5:1]`);
  assert.equal(bodyOf(await type("t1", "x")), "5|ine 5: the quick brown fox");
  assert.match(await press("t1", "C-e"), /^\[(rows \d+-\d+ )?scrolled up 1\]\n(\d+\|.*\n){1,2}\[/);
  const screen = await call({ action: "stdout", id: "t1" });
  assert.match(screen, /^line 2: .*\n(.*\n){21}line 24: /);
  assert.match(statusOf(screen), /80x24, cursor 4:1\]$/);
  assert.equal(bodyOf(await call({ action: "stdout", id: "t1", grep: "^ine" })), "4:1:ine 5: the quick brown fox");
  assert.match(await call({ action: "stdout", id: "t1", from: 22, lines: 1 }), /^line 23: .*\n\[/);
});

test("nano's bars are marked, and its syntax colouring is not", needs("nano"), async (t) => {
  const { start, type, press, write } = await connected(t);
  write("a.py", "import os\nfirst\nsecond\n");
  write("rc", 'syntax py "\\.py$"\ncolor brightcyan "import|second"\n');
  assert.match(
    await start("nano --rcfile rc a.py", { until: "second" }),
    /«GNU nano.*»\nimport os\nfirst\nsecond\n22\|/,
  );
  assert.match(await type("t1", "x"), /^2\|ximport os$/m);
  assert.match(await press("t1", "C-x"), /«Save modified buffer\?/);
});

test("less says a scroll once, sends a new page whole, and marks what was searched for", needs("less"), async (t) => {
  const { start, type, write } = await connected(t);
  write("a.txt", numbered(200));
  await start("less a.txt", { until: "a.txt" });
  assert.equal(bodyOf(await type("t1", "j")), "[scrolled up 1]\n23|line 24: the quick brown fox\n24|:");
  assert.match(await type("t1", " "), /^line 25: .*\nline 26: /);
  assert.match(await type("t1", "/line 77\r"), /^«line 77»: the quick/);
});

test("colour in a pager or in ordinary output is no highlight", needs("less"), async (t) => {
  const { start, write } = await connected(t);
  write("a.txt", "one\n\x1b[31mtwo\x1b[m\nthree\n");
  assert.equal(bodyOf(await start("cat a.txt; read -n1")), "one\ntwo\nthree");
  assert.doesNotMatch(await start("less -R a.txt", { until: "END" }), /«two/);
});

test("each reader has its own last screen", needs("less"), async (t) => {
  const { start, type, write, mcp } = await connected(t);
  write("a.txt", numbered(200));
  await start("less a.txt", { until: "a.txt" });
  await type("t1", "j");
  const other = await mcp();
  assert.match(await other.call({ action: "stream", id: "t1" }), /^line 2: [\s\S]*line 24: /);
});
