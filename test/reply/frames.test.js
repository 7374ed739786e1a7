// Stack traces that are mostly a library's.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bodyFor, times } from "./support.js";

const frame = (file, n) => [`  File "${file}", line ${n}, in step_${"abcdefghij"[n % 10]}`, `    return go_${n}(job)`];
const library = (count) => times(count, (n) => frame(`/env/lib/python3.11/site-packages/orm/m${n * n}.py`, n)).flat();
const traceback = (count) => [
  "Traceback (most recent call last):",
  ...library(count),
  ...frame("/p/versions/add_column.py", 7),
  ...library(count),
  "orm.OperationalError: no such table: t99",
];

test("the program's own frame is shown between any number of a library's, of which the ends are", () => {
  for (const count of [8, 70]) {
    const ends = `.*m1\\.py.*\n.*\n\\[lines \\d+-\\d+ omitted: library frames\\]\n.*m${count * count}\\.py.*\n.*\n`;
    const expected = new RegExp(`^Traceback.*\n${ends}.*add_column\\.py.*\n.*\n${ends}orm\\.OperationalError`);
    assert.match(bodyFor(traceback(count), { exitCode: 1 }), expected);
  }
  const at = (n) => `    at handle${"abcdefghij"[n]} (/p/node_modules/router/lib/route.js:${n * 31}:5)`;
  const stack = ["TypeError: no cart", "    at checkout (/p/cart.js:3:9)", ...times(9, at)];
  assert.equal(
    bodyFor(stack, { exitCode: 1 }),
    stack.toSpliced(3, 7, "[lines 4-10 omitted: library frames]").join("\n"),
  );
});

test("a few frames of a library come whole, and so do all with no error, or where replies are not condensed", () => {
  const dump = ["Thread 1 (most recent call first):", ...library(8).filter((line) => line.includes("File"))];
  assert.equal(bodyFor(dump), dump.join("\n"));
  const findings = [..."abcdefg"]
    .map((name) => `  at node_modules/${name}/package.json: no licence`)
    .concat("error: 7");
  assert.equal(bodyFor(findings, { exitCode: 1 }), findings.join("\n"));
  assert.equal(bodyFor(traceback(5), { exitCode: 1 }), traceback(5).join("\n"));
  assert.equal(bodyFor(traceback(8), { exitCode: 1, condense: false }), traceback(8).join("\n"));
});
