// Several answers in one call reach one question each, whatever draws the questions.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { bodyOf, connected } from "../support/sandbox.js";
import { needs } from "../support/system.js";
import { takeFile } from "./support.js";

const patient = { timeout: 50 };
const OPTIONS = Array.from({ length: 60 }, (_, n) => `option_${n} = on\n`).join("");

describe("answers in one call", { concurrency: 2 }, () => {
  test("questions whose line editor takes pastes", async (t) => {
    const { start, write } = await connected(t);
    const script = write(
      "ask",
      'read -ep "Name: " a; read -ep "Port [80] " -i 8 b; read -ep "? City > " c; echo "$a/$b/$c"',
    );
    assert.match(await start(`bash ${script}`, { data: "a\r1\rc\r", ...patient }), /^a\/81\/c\n\[t1 exit 0\]$/m);
  });

  test("one full-screen dialog after another", needs("whiptail", "dialog"), async (t) => {
    const box = await connected(t);
    box.write(
      "ask",
      "whiptail --inputbox A 8 40 2>got; whiptail --inputbox B 8 40 2>>got; dialog --inputbox C 8 40 2>>got",
    );
    assert.match(await box.start("sh ask", { data: "a\rb\rc\r", ...patient }), /\[t1 exit 0\]$/);
    assert.equal(takeFile(box, "got"), "abc");
  });

  test("a finder picks what was typed, and the next line is for the next reader", needs("fzf"), async (t) => {
    const { start, type } = await connected(t);
    await start("bash --norc", patient);
    await type("t1", 'a=$(fzf <<<"$(seq 20)"); read -p Next: b; echo "got $a $b"\r', { until: "20/20", ...patient });
    assert.match(await type("t1", "17\rx\r", { until: "got", ...patient }), /^got 17 x$/m);
  });

  test(
    "nano's questions take a line each, and the rows that it showed do not pass for the file",
    needs("nano"),
    async (t) => {
      const box = await connected(t);
      box.write("conf", `${OPTIONS}port = 80\n`);
      await box.start("nano conf", { keys: "C-\\", ...patient });
      const reply = await box.type("t1", "port = 80\rport = 8080\r", { keys: "y C-s C-x", ...patient });
      assert.equal(takeFile(box, "conf"), `${OPTIONS}port = 8080\n`);
      assert.equal(bodyOf(reply), "");
    },
  );

  test("nano's text is still pasted where it reads like a question", needs("nano"), async (t) => {
    const box = await connected(t);
    box.write("conf", "  key: \n");
    await box.start("nano --autoindent conf", { keys: "End", ...patient });
    await box.type("t1", "a\r  b: c", { keys: "C-s C-x", ...patient });
    assert.equal(takeFile(box, "conf"), "  key: a\n  b: c\n");
  });

  test("a quotation in vim is no chat's prompt", needs("vim"), async (t) => {
    const box = await connected(t);
    box.write("mail", "> quote a\n");
    await box.start("vim -u NONE -N mail; true", { keys: "l l", ...patient });
    await box.type("t1", ":s/a/z/\r:wq\r", patient);
    assert.equal(takeFile(box, "mail"), "> quote z\n");
  });

  test("a REPL that takes pastes gives the value of each line", needs("deno"), async (t) => {
    const { start } = await connected(t, { DENO_NO_UPDATE_CHECK: "1" });
    assert.match(await start("deno repl -q", { data: "20+1\r20+2\r", ...patient }), /^21\n22\n>/m);
  });
});
