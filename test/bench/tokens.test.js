import assert from "node:assert/strict";
import { test } from "node:test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { costOf, measure, transcriptOf } from "../../bench/tokens/measure.js";
import { lacking, rerun } from "../../bench/tokens/rerun.js";
import { PROJECTS } from "../../bench/tokens/rerun-projects.js";
import { terseterm } from "../../bench/tokens/servers/terseterm.js";
import { TASKS } from "../../bench/tokens/tasks.js";
import { connected } from "../support/sandbox.js";
import { needs } from "../support/system.js";

test("the definition takes at most 300 tokens, and the server's instructions 50", async (t) => {
  const { client } = await connected(t);
  const tokens = countTokens(JSON.stringify((await client.listTools()).tools));
  assert.ok(tokens <= 300, `${tokens} tokens`);
  assert.ok(countTokens(client.getInstructions()) <= 50);
});

for (const task of TASKS) {
  const { calls, tokens } = task.ceiling;
  test(`${task.name} takes at most ${calls} calls and ${tokens} tokens`, needs(...task.needs), async () => {
    const result = await measure(terseterm, task);
    const transcript = transcriptOf(result);
    assert.equal(result.failure, undefined, `${result.failure}\n${transcript}`);
    assert.ok(result.calls.length <= calls && result.tokens <= tokens, `${result.tokens} tokens\n${transcript}`);
  });
}

test("a second run, with one failure of three mended, names the others within its ceiling", async (t) => {
  const { call } = await connected(t, { TERSETERM_CONDENSE: "on" });
  // Cargo is not among the programs that the suite installs.
  for (const project of PROJECTS.filter(({ name }) => name !== "cargo")) {
    await t.test(project.name, needs(...project.needs), async () => {
      const replies = await rerun(call, project);
      assert.deepEqual(lacking(replies, project), [], replies.join("\n"));
      assert.ok(countTokens(replies[1]) <= project.ceiling, replies[1]);
    });
  }
});

test("a task whose answer is not shown has no cost to compare", async () => {
  const result = await measure(terseterm, { steps: [{ start: "echo 41", shows: [/42/], ends: true }] });
  assert.equal(result.failure, "/42/ was not shown");
  assert.equal(result.tokens, undefined);
});

test("context counts the definition and all earlier calls on every turn", () => {
  const call = { args: "one", reply: "two" };
  assert.deepEqual(costOf([call, call], "one two three"), { definition: 3, tokens: 4, context: 3 + 5 + 7 });
});
