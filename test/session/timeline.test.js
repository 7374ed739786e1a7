import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { wordCall } from "../../src/session/echoed.ts";
import { Timeline } from "../../src/session/timeline.ts";

const call = (timeline, shown, by = "model", reply = "") =>
  timeline.change(timeline.add({ by, action: "stream", text: "" }), { reply }, shown);

test("the unseen lines are just those that no reply to the model held, also once entries are dropped", () => {
  const range = fc.tuple(fc.integer({ min: 1, max: 60 }), fc.nat(8)).map(([first, more]) => [first, first + more]);
  fc.assert(
    fc.property(fc.array(fc.array(range, { maxLength: 3 }), { minLength: 1 }), range, (replies, [first, last]) => {
      const timeline = new Timeline();
      for (const shown of replies) call(timeline, shown, "model", "x".repeat(200_000));
      call(timeline, [[1, 99]], "script");
      const expand = (ranges) => ranges.flatMap(([a, b]) => Array.from({ length: b - a + 1 }, (_, n) => a + n));
      const seen = new Set(expand(replies.flat()));
      assert.deepEqual(
        expand(timeline.unseen(first, last)),
        expand([[first, last]]).filter((line) => !seen.has(line)),
      );
      assert.ok(timeline.chars <= 512 * 1024);
    }),
    { seed: 1 },
  );
});

test("the oldest entries make room, and are counted", () => {
  const timeline = new Timeline();
  for (let n = 0; n < 600; n++) call(timeline, []);
  assert.deepEqual([timeline.dropped, timeline.entries().length, timeline.entries()[0].n], [100, 500, 101]);
});

test("of a call's input, only what the program echoed is kept", () => {
  const word = (input, log, more) =>
    wordCall({ action: "stdin", id: "t1", ...input }, { lines: log.map((text, n) => ({ line: n + 1, text })), ...more })
      .text;
  assert.equal(word({ data: "ls -l\\r", timeout: 5 }, ["$ ls -l", "total 0"]), "ls -l⏎\ntimeout: 5");
  assert.equal(word({ data: "su\rroot\rid\r" }, ["$ su", "Password:", "Hello root", "# id"]), "su⏎‹not shown›⏎id⏎");
  assert.equal(word({ data: "root\r" }, ["Kennwort:", "Hallo root"], { hidden: true }), "‹not shown›⏎");
  assert.equal(word({ keys: "h u n Space 2 Enter" }, ["Kennwort:"]), "‹not shown›⏎");
  assert.equal(word({ data: "hunter2", keys: ["Tab", "C-c"] }, [], { drawn: "*******" }), "‹not shown›‹Tab›‹C-c›");
  assert.equal(word({ data: "dd\x1b:wq\r" }, [], { drawn: ":wq" }), "dd‹Esc›:wq⏎");
  assert.equal(word({ action: "start", command: "make", env: { KEY: "hunter2" } }, []), 'make\nenv: ["KEY"]');
});
