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

  test("a gauge between two dialogs is work", needs("dialog"), async (t) => {
    const { start, write } = await connected(t);
    write(
      "ask",
      "dialog --yesno Go 7 50; for n in 0 50; do echo $n; sleep .4; done | dialog --gauge Copy 6 50; dialog --msgbox Copied 6 50",
    );
    assert.match(await start("bash ask", { data: "y", ...patient }), /Copied/);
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
      // Without the probe, a slow disk makes a saving editor look quiet.
      const toTheEnd = { until: "^never$", ...patient };
      const reply = await box.type("t1", "port = 80\rport = 8080\r", { keys: "y C-s C-x", ...toTheEnd });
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

  test("prompts of any shape take a line each, and a question that comes again is shown again", async (t) => {
    const { start, write } = await connected(t);
    write(
      "ask",
      'read -ep "name> " a; read -ep "Your city " b; for n in 1 2; do read -p "Erase? " c; done; echo "$a/$b/$c"',
    );
    const reply = await start("bash ask", { data: "al\rRome\ry\rn\r", ...patient });
    assert.equal(bodyOf(reply), "name> al\nYour city Rome\nErase? y\nErase? n\nal/Rome/n");
    write("again", 'for n in 1 2; do read -p "Erase? " c; done');
    assert.equal(bodyOf(await start("bash again", { data: "y\rn\r", ...patient })), "Erase? y\nErase? n");
  });

  test("what follows the keys that close an editor is for the shell", needs("vim", "nano"), async (t) => {
    const { start, type } = await connected(t);
    await start("bash --norc", patient);
    const VIM = "vim -u NONE -N f\r";
    for (const edit of [
      `${VIM}:quit\r`,
      `${VIM}ia\x1b:w|q\r`,
      `${VIM}ia\x1bZZ`,
      `${VIM}i${OPTIONS}${OPTIONS}\x1b:w|q\r`,
      "nano f\ra\x13\x18",
    ])
      assert.match(
        await type("t1", `${edit}echo $((6*7))\r`, { until: "^42$", ...patient }),
        /^42$/m,
        JSON.stringify(edit),
      );
  });

  test("a REPL that takes pastes gives the value of each statement", needs("deno"), async (t) => {
    const { start } = await connected(t, { DENO_NO_UPDATE_CHECK: "1" });
    assert.match(
      await start("deno repl -q", { data: "20+1\rfunction f() {\r  return 22\r}\rf()\r20+3\r", ...patient }),
      /^21\nundefined\n22\n23\n>/m,
    );
  });
});
