// One screen row as text.

import assert from "node:assert/strict";
import { test } from "node:test";
import { withoutPadding } from "../../src/reply/rows.ts";

test("panes lose their padding and empty ends, and a tree keeps its indent", () => {
  assert.equal(withoutPadding("db.conf    │     44│ Dec 29  ││      │"), "db.conf│44│ Dec 29");
  assert.equal(withoutPadding("if a:      │     return"), "if a:│     return");
  assert.equal(withoutPadding("│   │   ├── a.c"), "│   │   ├── a.c");
});
