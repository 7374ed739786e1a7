// A model's line for a program that is ending, or has only just ended, and the shell that would run it.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { noteObstacle } from "../../src/engine/obstacle.ts";
import { attach } from "../cli/person.js";
import { daemonPid, LINUX } from "../daemon/support.js";
import { untilCallArrives } from "../support/history.js";
import { connected, statusOf } from "../support/sandbox.js";
import { eventually, gate } from "../support/system.js";

const patient = { timeout: 50 };

/** A program at its prompt, in a shell whose own next prompt makes the file `back`. `after` follows it in the command. */
async function asking(t, after = "", env = {}, until = undefined) {
  const box = await connected(t, env);
  await box.start("bash --norc", patient);
  await box.type("t1", "PS1='$(touch back)$ '\r", patient);
  const app = box.write("app", 'read -p "$$> "');
  const [, pid] = /^(\d+)>$/m.exec(await box.type("t1", `rm back; bash ${app}${after}\r`, { until, ...patient }));
  const exists = (name) => eventually(name, () => existsSync(join(box.dir, name)));
  const assertRefused = async (reply) => {
    assert.match(statusOf(await reply), /not typed: .* has ended/);
    assert.match(await box.type("t1", "test -e RAN || echo clean\r", patient), /^clean$/m);
  };
  return { box, kill: () => process.kill(Number(pid)), exists, assertRefused };
}

describe("a line for a program", { concurrency: 4 }, () => {
  test("is not typed once its end has been printed, though that has not been taken in", async (t) => {
    const { box, kill, exists, assertRefused } = await asking(t);
    const daemon = await daemonPid(box);
    process.kill(daemon, "SIGSTOP");
    const reply = box.type("t1", "touch RAN\r", patient);
    try {
      kill();
      await exists("back");
    } finally {
      process.kill(daemon, "SIGCONT");
    }
    await assertRefused(reply);
  });

  test("waits a little where the kernel shows that nobody reads any more", LINUX, async (t) => {
    const { box, kill, exists, assertRefused } = await asking(t, "; touch gone; sleep 0.5", { TERSETERM_PROBE: "on" });
    kill();
    await exists("gone");
    await assertRefused(box.type("t1", "touch RAN\r", patient));
  });

  test("so do keys, and within their call's timeout, also where until ended the last", LINUX, async (t) => {
    const env = { TERSETERM_PROBE: "on" };
    const { box, kill, exists } = await asking(t, `; touch gone; ${gate("go")}; sleep 0.2`, env, "\\d> ");
    kill();
    await exists("gone");
    assert.match(await box.type("t1", "\x15touch RAN\r", { timeout: 0 }), /1 line still to type/);
    box.write("go", "");
    assert.match(await box.call({ action: "stream", id: "t1", ...patient }), /not typed: .* has ended \(1 line\)\]$/);
    assert.ok(!existsSync(join(box.dir, "RAN")));
  });

  test("is no answer to a later question that the model has not seen", LINUX, async (t) => {
    const next = `; read -p 'Delete old data? ' a; echo "got $a"`;
    const { box, kill } = await asking(t, next, { TERSETERM_CONDENSE: "on", TERSETERM_PROBE: "on" });
    kill();
    await (await box.mcp()).call({ action: "stdout", id: "t1", until: "data\\? ?$", ...patient });
    assert.match(await box.type("t1", "y\r", patient), /data\?\n\[\w+, not typed: it asks something else now\]$/);
    assert.match(await box.type("t1", "n\r", patient), /^got n$/m);
  });

  test("is typed in the end where it only polls for input by now", async (t) => {
    const { box, kill, exists } = await asking(t, "; bash polls");
    box.write("polls", 'touch gone; until read -t 0; do sleep 0.3; done; read line; echo "got $line"');
    kill();
    await exists("gone");
    assert.match(await box.type("t1", "stop\r", patient), /^got stop$/m);
  });

  test("but to a model only when it is sent again", LINUX, async (t) => {
    const { box, kill, exists } = await asking(t, "; bash polls", { TERSETERM_CONDENSE: "on", TERSETERM_PROBE: "on" });
    box.write("polls", 'touch gone; until read -t 0; do sleep 0.3; done; read line; echo "got $line"');
    kill();
    await exists("gone");
    assert.match(statusOf(await box.type("t1", "stop\r", patient)), /not typed: it has stopped reading/);
    assert.match(await box.type("t1", "stop\r", patient), /^got stop$/m);
  });

  test("is not typed after a person's hold either", async (t) => {
    const { box, kill, assertRefused } = await asking(t);
    const person = attach(box, ["t1"]);
    await person.sees(/\d>$/);
    kill();
    await person.sees(/^\$$/m);
    person.type("true");
    await person.sees(/true$/);
    const reply = box.type("t1", "touch RAN\r", patient);
    await untilCallArrives(box, "t1");
    person.type("\r");
    await assertRefused(reply);
  });
});

test("an end that follows the model's own C-c at once is no obstacle, though any other failure is", () => {
  const obstacleAfter = (text, endedAt) => {
    const reader = { positionIn: () => ({ state: "running", talksTo: 1 }), amend() {} };
    const shell = { commands: [{ serial: 1, text: "cat", status: 130, endedAt }] };
    const session = { typedBy: reader, terminal: { state: { shell, input: { at: 0, text } } } };
    return noteObstacle(session, { client: { reader }, forModel: true });
  };
  assert.equal(obstacleAfter("\x03", 10), undefined);
  assert.equal(obstacleAfter("\x03", 2000), '"cat" has ended');
  assert.equal(obstacleAfter("x", 10), '"cat" has ended');
});
