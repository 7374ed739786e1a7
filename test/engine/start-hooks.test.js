import assert from "node:assert/strict";
import { test } from "node:test";
import { runStartHooks } from "../../src/engine/start-hooks.ts";

test("each hook's note is kept in order, and failing, hanging or rambling makes only a short note", async () => {
  const notes = await runStartHooks(
    { session: { id: "t1" } },
    {
      first: async ({ session }) => `saw ${session.id}`,
      silent: () => undefined,
      thrower: () => {
        throw new Error("two\nlines");
      },
      rejecter: () => Promise.reject(new Error("refused")),
      sleeper: () => new Promise(() => {}),
      rambler: () => "x".repeat(10_000),
    },
    20,
  );
  assert.deepEqual(notes, [
    "saw t1",
    "no thrower: two lines",
    "no rejecter: refused",
    "sleeper not open yet",
    `${"x".repeat(250)}…`,
  ]);
});
