// Each real agent as a program in a session, with and without the kernel probe.

import assert from "node:assert/strict";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { statusOf } from "../support/sandbox.js";
import { eventually, isAlive } from "../support/system.js";
import { AGENTS, offline } from "./support/agents.js";

const PLACES = "amber brook cedar delta ember fjord grove heath inlet jetty knoll lagoon marsh".split(" ");
const ANSWER = Array.from({ length: 60 }, (_, n) => {
  const [a, b, c] = [n % 13, (n * 5 + 3) % 11, (n * 3) % 7].map((at) => PLACES[at]);
  return `Point ${n + 1}: the ${a} lies beyond the ${b}, past the old ${c} road.`;
});
const THINKING_MS = 4000;
const LINE_MS = 40;
/** A starved agent skips frames, and rows that it never drew cannot be read. So the model stays within a view of it. */
const LINES_AHEAD = 8;
/** Only to turn a hang into a failure. A starved opencode takes a minute to draw the answer. */
const WAIT_SECONDS = 240;
/** With the probe or without: Claude Code and Codex report their state, and the others show it only on their screens. */
const AT_REST = { claude: "ready", codex: "ready", gemini: "quiet", opencode: "quiet" };
const stateOf = (reply) => /^\[(?:a )?(\w+)/.exec(statusOf(reply))[1];

const script =
  (agent, screen) =>
  ({ prompt, results }) => {
    if (prompt.includes("sixty")) return streamed(screen);
    if (!prompt.includes("touch")) return `Hello, ${/number \d+/.exec(prompt)}.`;
    const ask = { sandbox_permissions: "require_escalated", justification: "May I?" };
    return results.length > 0 ? "The file is made." : agent.shell("touch made", ask);
  };

async function* streamed(screen) {
  await sleep(THINKING_MS);
  for (const [n, line] of ANSWER.entries()) {
    const drawn = async () => Number((await screen()).match(/(?<=Point )\d+/g)?.at(-1) ?? 0) >= n - LINES_AHEAD;
    await eventually("the agent draws the answer", drawn);
    yield `${line}\n`;
    await sleep(LINE_MS);
  }
}

async function session(t, name, probe) {
  let onlooker;
  const screen = async () => {
    onlooker ??= await setting.box.mcp();
    return onlooker.call({ action: "stdout", id: "a" });
  };
  const setting = await offline(t, name, script(AGENTS[name], screen), {
    TERSETERM_PROBE: probe,
  });
  const { call } = await setting.box.mcp({ name: "claude-code", cwd: setting.project });
  const waiting = (args) => call({ ...args, timeout: WAIT_SECONDS }, { timeout: 2000 * WAIT_SECONDS });
  return {
    ...setting,
    call,
    open: (id, more) => waiting({ action: "start", command: AGENTS[name].interactive ?? name, name: id, ...more }),
    type: (id, data) => waiting({ action: "stdin", id, data }),
    press: (id, keys) => waiting({ action: "stdin", id, keys }),
  };
}

for (const probe of ["on", "off"]) {
  for (const [name, { asks }] of Object.entries(AGENTS)) {
    test(`${name}, with the probe ${probe}`, async (t) => {
      const { open, type, press, model, project } = await session(t, name, probe);
      const started = await open("a");
      assert.equal(stateOf(started), AT_REST[name], started);

      await t.test("Enter submits each prompt exactly once", async () => {
        const prompts = [1, 2, 3, 4, 5].map((n) => `kindly greet number ${n}`);
        for (const [n, prompt] of prompts.entries())
          assert.match(await type("a", `${prompt}\r`), new RegExp(`Hello, number ${n + 1}\\.`));
        assert.deepEqual(
          model.requests.map(({ prompt }) => prompt.trim()),
          prompts,
        );
      });

      // Not the first prompt: Gemini CLI may still be starting then, and prints its banner again.
      await t.test("a prompt and its whole answer take one call, and few tokens more than the answer", async (t) => {
        const reply = await type("a", "kindly give sixty points\r");
        assert.equal(stateOf(reply), AT_REST[name], reply);
        assert.deepEqual(reply.match(/Point \d+:.*?road\./g), ANSWER, reply);
        const ratio = countTokens(reply) / countTokens(ANSWER.join("\n"));
        t.diagnostic(`${ratio.toFixed(2)} times the answer's tokens`);
        assert.ok(ratio <= 1.25, reply);
      });

      await t.test("a permission question ends the wait, and nothing answers it unasked", async () => {
        const reply = await type("a", "kindly touch a file\r");
        assert.equal(stateOf(reply), AT_REST[name], reply);
        assert.match(reply, asks);
        assert.equal(existsSync(join(project, "made")), false);
        assert.match(await press("a", "Enter"), /The file is made\./);
        assert.equal(existsSync(join(project, "made")), true);
      });
    });
  }

  test(`Codex's splash screen is not taken for its trust dialog, with the probe ${probe}`, async (t) => {
    const { open, box } = await session(t, "codex", probe);
    const cwd = join(box.dir, "untrusted");
    mkdirSync(join(cwd, ".git"), { recursive: true });
    box.write("untrusted/.git/HEAD", "ref: refs/heads/main\n");
    const reply = await open("a", { cwd });
    assert.equal(stateOf(reply), AT_REST.codex, reply);
    assert.match(reply, /Trust this folder\?/);
  });

  test(`stopping one Codex spares the server that another uses, with the probe ${probe}`, async (t) => {
    const { open, type, call } = await session(t, "codex", probe);
    for (const [n, id] of ["a", "b"].entries()) {
      await open(id);
      assert.match(await type(id, `kindly greet number ${n}\r`), new RegExp(`Hello, number ${n}\\.`));
    }
    const stopped = statusOf(await call({ action: "stop", id: "a" }));
    assert.match(stopped, /^\[stopped, spared codex \(pid \d+\)/);
    assert.match(await type("b", "kindly greet number 7\r"), /Hello, number 7\./);
    // Left running, it would write into the home while that is being removed.
    await call({ action: "stop", id: "b" });
    await call({ action: "stop", id: "a" });
    await eventually("the server has ended", () => !isAlive(Number(/pid (\d+)/.exec(stopped)[1])));
  });
}
