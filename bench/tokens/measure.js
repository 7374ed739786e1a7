// Plays one task on one server, checks that every answer was shown, and counts the cost.
//
// A server is `{ name, open({ dir, env, task, record }) }`. `open` resolves with:
//   definition       what the model is sent about the tool with every request
//   play(step)       makes the step's calls, and passes each call's arguments and reply to `record`
//   cleanUp()        the same for the calls that end the task
//   exit(code), selected(item)   patterns for how its replies show these
//   close()          ends everything it started, at no cost

import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

export async function measure(server, task) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "b")));
  const dir = join(home, "w");
  mkdirSync(dir);
  const env = { PATH: process.env.PATH, HOME: home, SHELL: "/bin/bash", LANG: "C.UTF-8" };
  const calls = [];
  const record = (args, reply) => calls.push({ args: JSON.stringify(args), reply });
  let driver;
  try {
    task.prepare?.(dir);
    driver = await server.open({ dir, env, task, record });
    for (const step of task.steps) {
      const shows = [
        ...(step.shows ?? []),
        ...(step.exit === undefined ? [] : [driver.exit(step.exit)]),
        ...(step.selected ? [driver.selected(step.selected)] : []),
      ];
      const from = calls.length;
      step.meanwhile?.(dir);
      await driver.play({ ...step, shows, isLast: step === task.steps.at(-1) });
      const replies = calls.slice(from).map(({ reply }) => reply);
      const missing = shows.find((pattern) => !pattern.test(replies.join("\n")));
      if (missing) return { calls, failure: `${missing} was not shown` };
    }
    await driver.cleanUp();
    if (task.done && !task.done(dir)) return { calls, failure: "the work was not done" };
    return { calls, ...costOf(calls, driver.definition) };
  } finally {
    await driver?.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** The model reads the definition and all earlier calls before each call, and once more to give its answer. */
export function costOf(calls, definitionText) {
  const definition = countTokens(definitionText);
  let tokens = 0;
  let context = definition;
  for (const { args, reply } of calls) {
    tokens += countTokens(args) + countTokens(reply);
    context += definition + tokens;
  }
  return { definition, tokens, context };
}

export function transcriptOf({ calls }) {
  return calls.map(({ args, reply }) => `> ${args}\n${reply}`).join("\n");
}
