// A model's line for a program that is ending, or has only just ended, and the shell that would run it.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { attach } from "../cli/person.js";
import { daemonPid } from "../daemon/support.js";
import { connected, PROBING, statusOf } from "../support/sandbox.js";
import { eventually, gate } from "../support/system.js";

const patient = { timeout: 50 };

/** A program at its prompt, in a shell whose own next prompt makes the file `back`. `after` follows it in the command. */
async function asking(t, after = "", setUp = "") {
  const box = await connected(t);
  await box.start("bash --norc", patient);
  await box.type("t1", "PS1='$(touch back)$ '\r", patient);
  const app = box.write("app", `${setUp}\nread -p "$$> "`);
  const [, pid] = /^(\d+)>$/m.exec(await box.type("t1", `rm back; bash ${app}${after}\r`, patient));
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

  test("waits while the kernel shows that nobody reads any more", async (t) => {
    const { box, kill, exists, assertRefused } = await asking(t, "; bash clean-up");
    box.write("clean-up", "echo $$ >pid; touch gone; exec sleep 99");
    kill();
    await exists("gone");
    const first = await box.type("t1", "touch RAN\r", { timeout: 0.2 });
    assert.equal(statusOf(first), PROBING ? "[running, 1 line still to type]" : "[running]");
    process.kill(Number(readFileSync(join(box.dir, "pid"), "utf8")));
    if (PROBING) await assertRefused(box.call({ action: "stream", id: "t1", ...patient }));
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
    const entries = async () => JSON.parse((await box.cli(["history", "t1", "--json"])).stdout);
    await eventually("the call", async () =>
      (await entries()).some(({ by, ms }) => by === "model" && ms === undefined),
    );
    person.type("\r");
    await assertRefused(reply);
  });

  test("is the shell's after the model's own C-c", async (t) => {
    const { box, exists } = await asking(t, "", `trap '${gate("go")}; exit 1' INT`);
    await box.press("t1", "C-c", { timeout: 0 });
    box.write("go", "");
    await exists("back");
    assert.match(await box.type("t1", "echo $((6*7))\r", patient), /^42$/m);
  });
});
