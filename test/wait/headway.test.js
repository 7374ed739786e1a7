// A model's wait with no timeout goes on while the program gets on.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Headway } from "../../src/wait/headway.ts";
import { connected, statusOf } from "../support/sandbox.js";

/** The second, from the tenth on, at which a program is first seen to make no headway. Both are asked with the milliseconds. */
function stallsAt({ row = () => "", busy = () => false, verdict = "working" }) {
  let at = 0;
  const headway = new Headway(() => [row(at), ""], 55_000);
  for (; at < 55_000; at += 50) {
    if (!headway.see({ at, offset: at, verdict, sample: { job: { busy: busy(at) } } }) && at >= 10_000) break;
  }
  return Math.round(at / 1000);
}

test("a job that computes makes headway, through short pauses, and one that only stirs does not", () => {
  assert.equal(stallsAt({ busy: (ms) => ms < 30_000 && ms % 4000 < 3200 }), 31);
  assert.equal(stallsAt({ busy: (ms) => ms % 500 === 0 }), 10);
  assert.equal(stallsAt({ busy: () => true, verdict: "quiet" }), 10);
});

test("a counter makes headway in any words, until it should have been full", () => {
  const rows = [(n) => `[${n}/100] cc a.c`, (n) => `${n}% ████ 3/7`, (n) => `2026/01/02 Tabelle ${n} von 100`];
  for (const row of rows) {
    assert.equal(stallsAt({ row: (ms) => row(Math.min(100, Math.floor(ms / 200))) }), 23);
    assert.equal(stallsAt({ row: (ms) => row(Math.min(40, Math.floor(ms / 200))) }), 23);
  }
});

test("numbers that lead to no end within the time make none, however busy the job", () => {
  assert.equal(stallsAt({ row: (ms) => `epoch ${Math.floor(ms / 1000)}/500`, busy: () => true }), 10);
  assert.equal(stallsAt({ row: (ms) => `job ${ms / 50} in 900ms` }), 10);
  assert.equal(stallsAt({ row: () => "disk 45%" }), 10);
});

describe("with no timeout", { concurrency: true }, () => {
  const counts = "for n in 1 2 3 4 5 6 7; do sleep 2; echo step $n of 7; done";

  test("a model's wait outlasts a counter, unlike a program's or one with a timeout", async (t) => {
    const box = await connected(t, { TERSETERM_CONDENSE: "on" });
    const program = await box.mcp({ env: { TERSETERM_CONDENSE: "off" } });
    const replies = await Promise.all([
      box.start(counts, { name: "model" }),
      box.start(counts, { name: "asked", timeout: 10 }),
      program.start(counts, { name: "program" }),
    ]);
    assert.match(statusOf(replies[0]), /^\[model exit 0/);
    for (const reply of replies.slice(1)) assert.match(statusOf(reply), /^\[\w+ running/);
  });

  test("each line and each answer has the whole of it", async (t) => {
    const { start } = await connected(t, { TERSETERM_CONDENSE: "on" });
    const asks = 'for q in Name Port; do printf "$q? "; read a; sleep 5.5; done; echo got $a';
    const replies = await Promise.all([
      start(asks, { answers: { Name: "x\r", Port: "80\r" } }),
      start("bash --norc", { data: "sleep 5.5\rsleep 5.5; echo got $((8*10))\r" }),
    ]);
    for (const reply of replies) assert.match(reply, /^got 80$/m);
  });
});
