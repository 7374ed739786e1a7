// One screen row as text.

import assert from "node:assert/strict";
import { test } from "node:test";
import { joinHighlights, marked, withoutBox, withoutPadding } from "../../src/reply/rows.ts";

test("panes lose their padding and empty ends, and a tree keeps its indent", () => {
  assert.equal(withoutPadding("db.conf    │     44│ Dec 29  ││      │"), "db.conf│44│ Dec 29");
  assert.equal(withoutPadding("if a:      │     return"), "if a:│     return");
  assert.equal(withoutPadding("│   │   ├── a.c"), "│   │   ├── a.c");
});

test("highlights are joined across spaces, and not across text", () => {
  const spans = [0, 2, 6].map((start) => ({ start, end: start + 1 }));
  assert.equal(marked(joinHighlights({ text: "a b c d", highlights: spans })), "«a b» c «d»");
  assert.equal(spans[0].end, 1);
});

test("a log line loses its box, and a tree stays as it is", () => {
  assert.deepEqual(["   ┌──────┐", "   │ Wait │", "│   └── a.c"].map(withoutBox), ["───", "Wait", "│   └── a.c"]);
});
