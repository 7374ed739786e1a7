// What a session concludes from its events alone.

import assert from "node:assert/strict";
import { test } from "node:test";
import { WaitState } from "../../src/wait/state.ts";
import { feed, outputOf } from "../support/terminal-text.js";

function started(t, command) {
  const output = outputOf({ cols: 80, rows: 24 });
  t.after(() => output.dispose());
  const state = new WaitState(output, command);
  const say = (text, at) => {
    state.apply({ type: "output", text, at });
    return feed(output, text);
  };
  return { state, say };
}

test("a prompt from which a program goes on by itself is none, unless it is a watcher's", async (t) => {
  for (const [command, isFalse] of [
    ["ava --watch", false],
    ["node chat.js", true],
  ]) {
    const { state, say } = started(t, command);
    await say("1 test passed\r\n> ", 100);
    await say("\r\n1 test failed\r\n> ", 2000);
    assert.equal(state.prompts.wasFalse("> "), isFalse, command);
  }
});

test("git's editor is no input box, though its Enter is held", async (t) => {
  for (const [command, isBox] of [
    ["git rebase -i main", false],
    ["agent", true],
  ]) {
    const { state, say } = started(t, command);
    await say("\x1b[?1049h\x1b[?2004h\x1b[?1hpick 390a1c4", 100);
    state.apply({ type: "input", text: ":1d\r", submits: 1, at: 200 });
    state.apply({ type: "write", text: "\r", at: 350 });
    assert.equal(state.hasInputBox, isBox, command);
  }
});
