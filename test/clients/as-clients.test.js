// Each real client, set up by `terseterm setup`, finds the tool and uses it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { WAITING } from "../support/sandbox.js";
import { AGENTS, offline } from "./support/agents.js";

const CALLS = [
  { action: "start", name: "py", command: "python3 -q", timeout: 50 },
  ...[2, 3, 4, 5].map((n) => ({ action: "stdin", id: "py", data: `${n} * 1111\r` })),
  { action: "start", name: "log", command: 'python3 -c \'for n in range(400): print("migrated table", n, "ok")\'' },
  // These two arguments are not in the schema.
  {
    action: "start",
    command: "printf 'Size? '; read n; echo $((n * 7))",
    answers: { Size: "6\r" },
    // biome-ignore lint/suspicious/noThenProperty: it is the tool's argument, and no function
    then: [{ id: "py", data: "6 * 1111\r" }],
  },
];

for (const [name, agent] of Object.entries(AGENTS)) {
  test(`${name} is set up once, is told what the tool is for, and gets each reply once`, async (t) => {
    const script = ({ results }) =>
      CALLS[results.length] ? { name: agent.tool, args: CALLS[results.length] } : "All done.";
    const { box, model, client } = await offline(t, name, script);
    const setup = async (...args) => {
      const { stdout, stderr, code } = await box.cli(["setup", name, ...args]);
      assert.equal(code, 0, stderr);
      return stdout;
    };
    assert.match(await setup(), new RegExp(`: added to \\S+ by ${name}'s own command\n`));
    assert.match(await setup(), /: already in /);

    const { stdout, stderr, code } = await client(agent.headless("kindly use the terminal"));
    assert.equal(code, 0, stderr);
    assert.match(stdout, /All done\./);
    const { raw, results } = model.requests.at(-1);
    assert.match(raw, /instead of your shell/);
    if (name !== "codex") assert.match(raw, /Persistent terminals/);
    assert.equal(results.length, CALLS.length);
    assert.match(results[0], new RegExp(`\\[py ${WAITING}\\]`));
    const products = results
      .slice(1, 5)
      .map((result) => result.match(/(\d)\1{3}/g)?.filter((found) => found !== "0000"));
    assert.deepEqual(products, [["2222"], ["3333"], ["4444"], ["5555"]]);
    assert.match(results[5], /\[lines \d+-\d+ alike\]/);
    assert.match(results[6], /42.*answered 1.*6666/s);
    assert.match((await box.cli(["ls"])).stdout, /^py /);

    assert.match(await setup("--remove"), /: removed from /);
    assert.match(await setup("--remove"), /: not in /);
  });
}
