// A person in `attach` and the model, at one session.

import assert from "node:assert/strict";
import { test } from "node:test";
import { attach } from "../cli/person.js";
import { historyOf, untilCallArrives } from "../support/history.js";
import { bodyOf, connected, statusOf } from "../support/sandbox.js";
import { eventually } from "../support/system.js";

test("the model's input never mixes with a person's", async (t) => {
  const box = await connected(t);
  await box.start(undefined, { name: "a" });
  const person = attach(box, ["a"]);
  await person.sees(/[$#]$/);
  const send = (input, timeout = 0) => box.call({ action: "stdin", id: "a", timeout, ...input });
  const entries = () => historyOf(box, "a");
  const waiting = async (input) => {
    const reply = send(input, 50);
    await untilCallArrives(box, "a");
    return { reply };
  };

  await t.test("it waits for their line, and for the program that the line starts", async () => {
    person.type("echo reading; head -n1 ");
    await person.sees(/head -n1$/);
    assert.match(statusOf(await send({ data: "echo lost\r" })), /held by a person/);
    assert.match(
      (await box.cli(["stdin", "--timeout", "0", "a", "echo lost"])).stderr,
      /held by a person; nothing was sent/,
    );
    const { reply } = await waiting({ data: "echo $((6*7))\r" });
    person.type("\r");
    await person.sees(/^reading$/m);
    person.type("theirs\r");
    assert.match(bodyOf(await reply), /^theirs \[x2\]\n(.*\n)?42$/m);
  });

  await t.test("neither C-c nor its own answer gets into, or behind, their password", async () => {
    await send({ data: `read -rsp 'Password: ' word; echo "length \${#word}"\r` }, 50);
    person.type("hun");
    await eventually("their keys", async () => (await entries()).at(-1).by === "person");
    assert.match(statusOf(await send({ keys: "C-c" })), /held by a person/);
    const { reply } = await waiting({ data: "models-guess\r" });
    person.type("ter2\r");
    assert.match(await reply, /length 7\n.*held by a person\]$/s);
    assert.doesNotMatch(JSON.stringify(await entries()) + person.received, /ter2|models-guess/);
  });

  await t.test("a key that a program took by itself holds it only for a moment", async () => {
    await send({ data: "read -rn1 -p 'Sure? '; echo\r" }, 50);
    person.type("y");
    await person.sees(/Sure\? y\n.*[$#]$/);
    // Until the model has read that, its input is an answer to the question.
    await box.call({ action: "stream", id: "a" });
    assert.match(await send({ data: "echo next\r" }, 50), /^next$/m);
  });

  await t.test("the hold ends when they leave, and their line is not run", async () => {
    person.type("echo a ");
    await person.sees(/echo a$/);
    const { reply } = await waiting({ data: "echo b\r" });
    person.type("\x02");
    assert.match(await reply, /^b\n\[ready, .*erased a person's unfinished line\]$/m);
  });
});
