// Each client's own shell tool as a peer: what its model is given of a failing build, by that tool and by ours.

import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { WORKLOADS } from "../support/sandbox.js";
import { AGENTS, offline } from "./support/agents.js";

const command = "python3 build.py";
const ERROR = "'frobnicate' undeclared";

for (const [name, agent] of Object.entries(AGENTS)) {
  test(`${name}: a failing build through its own shell tool, and through terseterm`, async (t) => {
    const calls = [agent.shell(command), { name: agent.tool, args: { action: "start", command } }];
    const { box, model, client, project } = await offline(t, name, ({ results }) => calls[results.length] ?? "Done.");
    copyFileSync(join(WORKLOADS, "build.py"), join(project, "build.py"));
    assert.equal((await box.cli(["setup", name])).code, 0);
    assert.equal((await client(agent.headless("kindly build it"))).code, 0);
    // Each as it was first given: a client may shorten older results.
    const [own, ours] = calls.map((_, n) => model.requests.find(({ results }) => results[n]).results[n]);
    const figure = (text) => `${countTokens(text)} tokens, ${text.includes(ERROR) ? "with" : "without"} the error`;
    t.diagnostic(`own shell: ${figure(own)}; terseterm: ${figure(ours)}`);
    assert.match(own, /Compiling/);
    assert.ok(ours.includes(ERROR), ours);
    assert.ok(countTokens(ours) * 4 < countTokens(own));
  });
}
