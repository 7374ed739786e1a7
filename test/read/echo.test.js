// Echo removal, on recorded sessions and on what editors are known to draw, with no real time.

import assert from "node:assert/strict";
import { test } from "node:test";
import { linesOf } from "../../src/protocol/runs.ts";
import { echoLines, findEcho } from "../../src/read/echo.ts";
import { TypingCall } from "../../src/session/typing-call.ts";
import { Prompts } from "../../src/wait/prompts.ts";
import { squeeze } from "../../src/wait/wording.ts";
import { replayTyping } from "../input/replayed.js";
import { traceOf } from "../wait/fixtures.js";

const LINE_PROGRAMS =
  "bash zsh fish dash ssh sh-behind-ssh dash-behind-script gdb pdb sqlite3 node python-3-11 python-3-13";

for (const name of LINE_PROGRAMS.split(" ").flatMap((each) => [`${each}.probe`, `${each}.blind`])) {
  test(`${name}: as one call, each typed line is hidden, and no other`, () => {
    const call = new TypingCall([], new AbortController().signal, () => {});
    const typed = [];
    let hidden = [];
    for (const { state, ruling, target, step } of replayTyping(traceOf(name))) {
      const { transcript } = state.output;
      const tail = transcript.tail();
      if (step) {
        call.advance(step, target, tail.cursor, true);
        typed.push(squeeze(tail.cursor.before + step.text));
      }
      if (!ruling || ruling.verdict === "working" || !call.begun) continue;
      const { whole } = echoLines(state, call.echo, tail);
      hidden = [...linesOf(transcript.runs(1))].filter(({ line }) => whole.has(line));
    }
    assert.ok(typed.length >= 3);
    assert.equal(squeeze(hidden.map(({ text }) => text).join("")), typed.join(""));
  });
}

test("a quoted tab's caret is echo, and text that differs is not", () => {
  const hidden = (shown) => {
    const echo = { line: 1, before: "$ ", after: "", typed: ["echo 'a\tb'", ""], bare: true };
    const lines = shown.map((text, n) => ({ line: n + 1, text }));
    return [...findEcho(echo, lines, new Prompts()).whole];
  };
  assert.deepEqual(hidden(["$ echo 'a^      b'", "a       b"]), [1]);
  assert.deepEqual(hidden(["$ echo 'a.txt b'", "a.txt b"]), []);
});

test("input that lands among other output may be echo, unless a program was there to read it", () => {
  const doubtful = (ahead, typed, shown) => {
    const echo = { line: 1, before: "", after: "", typed: [typed, ""], bare: true, ahead };
    const lines = ["test 1 ... ok", shown].map((text, n) => ({ line: n + 1, text }));
    return findEcho(echo, lines, new Prompts()).doubtful;
  };
  assert.deepEqual(doubtful(true, "echo DONE", "test 2 ... echo DONE"), [2]);
  assert.deepEqual(doubtful(true, "ls", "built 3 tools"), []);
  assert.deepEqual(doubtful(false, "customer-billing-service", "Created customer-billing-service"), []);
});

test("a long line that an editor wraps behind a further prompt is echo", () => {
  const echo = { line: 1, before: "In [1]: ", after: "", typed: ["total = 1 + 2", ""], bare: false };
  const lines = ["In [1]: total = 1", "   ...: + 2", "... + 2"].map((text, n) => ({ line: n + 1, text }));
  assert.deepEqual([...findEcho(echo, lines, new Prompts()).whole], [1, 2]);
});
