// What becomes of the model's input and signals while a person on the page has taken over.

import assert from "node:assert/strict";
import { test } from "node:test";
import { statusOf } from "../support/sandbox.js";
import { needs } from "../support/system.js";
import { open, says, servedOnce, shows } from "./support.js";

const shared = servedOnce();

test("input that a person kept waiting goes only where it was meant to", needs("chromium"), async (t) => {
  const box = await shared(t);
  await box.start(undefined, { name: "a" });
  const page = await open(box, box.url);
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const keys = async (text) => {
    await page.locator("#terminal-stage").click();
    await page.keyboard.type(text);
  };
  const hold = async () => {
    await press("Hold");
    await says(page, "#held", "On hold");
  };
  /** Resolves once the page says that the call waits, with its reply to come. */
  const waiting = async (data, more) => {
    const reply = box.type("a", data, { timeout: 50, ...more });
    await says(page, "#held", "The model is waiting");
    return { reply };
  };
  await shows(page, /[$#]/);

  await t.test("an answer does not go to the next question", async () => {
    await box.type("a", "touch old keep; rm -i old keep; ls keep\r", { until: "old'\\?", timeout: 50 });
    await keys("y");
    await shows(page, /old'\? y$/m);
    const { reply } = await waiting("y\r");
    await keys("\n");
    assert.match(statusOf(await reply), /held by a person/);
    assert.match(await box.type("a", "n\r", { until: "^keep$", timeout: 50 }), /^keep$/m);
  });

  await t.test("a password does not go to the shell once a person has given theirs", async () => {
    await box.type("a", "read -rsp 'Secret password: '; echo; echo in$((6*7))\r", { timeout: 50 });
    await keys("theirs\n");
    await shows(page, /^in42$/m);
    assert.match(
      await box.type("a", "hunter2\r"),
      /^in42\n.*\n.*not typed: a person has answered the password prompt\]$/m,
    );
  });

  await t.test("a password does not go to a prompt that came before the call", async () => {
    const repl = `(read -rsp 'Password: '; echo; while read -rp 'db> ' line; do echo "got $line"; done)\r`;
    await box.type("a", repl, { until: "^Password:", timeout: 50 });
    await hold();
    await keys("theirs\n");
    await shows(page, /^db>$/m);
    const { reply } = await waiting("models-guess\r");
    await press("Release");
    assert.match(statusOf(await reply), /held by a person/);
    assert.doesNotMatch((await box.cli(["history", "a"])).stdout, /models-guess|theirs/);
  });

  await t.test("a line for a REPL goes to its next prompt", async () => {
    await keys("one");
    await shows(page, /^db> one$/m);
    const { reply } = await waiting("two\r", { until: "got two" });
    await keys("\n");
    assert.match(await reply, /^got one\n(.*\n)?got two$/m);
  });

  await t.test("a signal is not sent during a hold, and is sent after it", async () => {
    const signal = () => box.call({ action: "stop", id: "a", signal: "INT" });
    await hold();
    assert.match(statusOf(await signal()), /held by a person/);
    await keys("alive\n");
    await shows(page, /^got alive$/m);
    await press("Release");
    await page.locator("#held").waitFor({ state: "hidden" });
    assert.doesNotMatch(await signal(), /held by a person/);
    await shows(page, /^db>.*\n(.*\n)?.*[$#]$/m);
  });

  await t.test("a signal does not hit the command that they were typing", async () => {
    await keys("head -n1");
    await shows(page, /head -n1$/m);
    const reply = box.call({ action: "stop", id: "a", signal: "KILL" });
    await says(page, "#held", "The model is waiting");
    await keys("\n");
    assert.match(statusOf(await reply), /held by a person/);
    await keys("spared\n");
    await shows(page, /^spared\nspared\n.*[$#]$/m);
  });

  await t.test("a command of several lines is one line", async () => {
    await box.type("a", "clear\r", { timeout: 50 });
    await keys("echo one \\\n");
    await shows(page, /^>$/m);
    const { reply } = await waiting("echo b\r", { until: "^b$" });
    await keys("two\n");
    assert.match(await reply, /^one two\n(.*\n)?b$/m);
  });

  await t.test("and is taken back if they leave it unfinished", async () => {
    await keys("echo three \\\n");
    await shows(page, /three \\\n>$/m);
    const { reply } = await waiting("echo c\r", { until: "^c$" });
    await page.close();
    assert.match(await reply, /^c\n\[matched, .*erased a person's unfinished line\]$/m);
  });
});
