import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Reader } from "../../src/read/position.ts";

const seed = Number(process.env.TERSETERM_SEED ?? 20260101);

test("replies that are taken back, in any order, all come again", () => {
  const cancelled = fc.shuffledSubarray([0, 1, 2, 3, 4], { minLength: 1 });
  fc.assert(
    fc.property(cancelled, (order) => {
      const [reader, session] = [new Reader(), {}];
      const undo = [10, 20, 30, 40, 50].map((offset) => reader.move(session, { offset }));
      for (const n of order) undo[n]();
      assert.equal(reader.positionIn(session).offset, 10 * Math.min(...order));
    }),
    { seed },
  );
});

test("a reply that is taken back leaves the echo of later input hidden, and the next screen whole", () => {
  const [reader, session, echo] = [new Reader(), {}, { line: 3 }];
  reader.move(session, { screen: {} });
  const undo = reader.move(session, { offset: 5 });
  reader.move(session, { echoes: [echo] });
  undo();
  const { offset, screen, echoes } = reader.positionIn(session);
  assert.deepEqual({ offset, screen, echoes }, { offset: 0, screen: undefined, echoes: [echo] });
});

test("taking an older reply back keeps what a later one said of the typing", () => {
  const [reader, session, typed] = [new Reader(), {}, { done: false }];
  const undo = reader.move(session, { offset: 5, talksTo: 1 });
  reader.move(session, { typing: [typed], talksTo: 2, hiddenInput: true });
  undo();
  const { offset, typing, talksTo, hiddenInput } = reader.positionIn(session);
  assert.deepEqual([offset, typing, talksTo, hiddenInput], [0, [typed], 2, true]);
});
