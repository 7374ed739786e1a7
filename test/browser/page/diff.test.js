import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { diff, hunks } from "../../../src/browser/page/diff.ts";

test("the hunks turn the old outline into the new one", () => {
  const outline = fc.array(fc.constantFrom("a", "b", "c", "d", "e"), { maxLength: 30 });
  const property = fc.property(outline, outline, (before, after) => {
    const patched = [...before];
    for (const { at, removed, added } of hunks(before, after).reverse()) {
      assert.deepEqual(patched.splice(at, removed.length, ...added), removed);
    }
    assert.deepEqual(patched, after);
    assert.equal(diff(before, after).length === 0, before.join() === after.join());
  });
  fc.assert(property, { seed: 8, numRuns: 500 });
});

test("a moved line is a change", () => {
  assert.deepEqual(diff(["a", "b", "c"], ["b", "c", "a"]), ["- a", "  c", "+ a"]);
});

test("a change to one of several equal lines says which", () => {
  assert.deepEqual(diff(["Ann", "off", "Bob", "off"], ["Ann", "off", "Bob", "on"]), ["  Bob", "- off", "+ on"]);
});

test("a long removal is given by its ends", () => {
  assert.deepEqual(diff(["a", "b", "c", "d", "e"], ["a"]), ["- b … e [4 lines]"]);
});
