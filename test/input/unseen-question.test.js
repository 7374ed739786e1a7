// A model's next command does not answer a question that it has not seen, and an editor's keys do not reach the shell.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { LINUX } from "../daemon/support.js";
import { connected, PROBING } from "../support/sandbox.js";
import { eventually, gate, needs } from "../support/system.js";

const ASKS_LATER = "echo up; cat gate >/dev/null; rm -i kept\r";
const QUESTION = /^rm: remove .*kept.*\?\n\[ready/m;

async function inBash(t, env) {
  const box = await connected(t, { TERSETERM_CONDENSE: "on", ...env });
  const type = async (data, more) => {
    const call = { action: "stdin", id: "t1", data, timeout: 50, ...more };
    return (await box.client.callTool({ name: "terminal", arguments: call })).content[0].text;
  };
  await box.start("bash --norc", { timeout: 50 });
  await type("mkfifo gate; touch kept\r");
  return { ...box, type, letGo: () => box.start("echo >gate"), exists: (name) => existsSync(join(box.dir, name)) };
}

describe("unseen questions", { concurrency: 3 }, () => {
  test("a command that is sent during another waits, and is no yes to that one's question", LINUX, async (t) => {
    const { type, call, letGo, exists } = await inBash(t, { TERSETERM_PROBE: "on" });
    await type(ASKS_LATER, { until: "^up" });
    assert.match(await type("yarn test\r", { timeout: 0.2 }), /1 line still to type\]$/);
    await letGo();
    const reply = await call({ action: "stream", id: "t1", timeout: 50 });
    assert.match(reply, QUESTION);
    assert.match(reply, /the rest was not typed: it asks for yes or no/);
    assert.ok(exists("kept"));
  });

  for (const line of ["date +%s", "uname", "./run", "CI=1 uname"])
    test(`so is ${line}, which only names a program, and is no name either`, LINUX, async (t) => {
      const { type, call, letGo, write, exists } = await inBash(t, { TERSETERM_PROBE: "on" });
      write("ask", "echo up; cat gate >/dev/null; read -p 'Name: ' a; touch answered");
      await type("bash ask\r", { until: "^up" });
      assert.match(await type(`${line}\r`, { timeout: 0.2 }), /1 line still to type\]$/);
      await letGo();
      const reply = await call({ action: "stream", id: "t1", timeout: 50 });
      assert.match(reply, /^Name:\n\[ready.*a question would take it as its answer/);
      assert.ok(!exists("answered"));
      await type(`${line}\r`);
      assert.ok(exists("answered"));
    });

  test("it waits behind short sleeps too, but goes to a console that polls between them", LINUX, async (t) => {
    const { type, call, write } = await inBash(t, { TERSETERM_PROBE: "on" });
    write("ask", `printf 'up: '; ${gate("go")}; echo; read -p 'Name: ' a`);
    await type("bash ask\r", { until: "^up" });
    assert.match(await type("ls kept\r", { timeout: 0.2 }), /1 line still to type\]$/);
    write("go", "");
    assert.match(await call({ action: "stream", id: "t1", timeout: 50 }), /a question would take it/);
    write("console", 'printf "db> "; until read -t 0; do sleep 0.1; done; read a; echo "got $a"');
    await type("\rbash console\r", { until: "db>" });
    assert.match(await type("ls kept\r", { until: "got" }), /got ls kept/);
    write("console", 'echo on; until read -t 0; do sleep 0.1; done; read a; echo "got $a"');
    await type("bash console\r", { until: "^on" });
    assert.match(await type("sync\r", { until: "got" }), /got sync/);
  });

  test("a question that ends its line is one too, but not in a file's text", async (t) => {
    const { type, write } = await inBash(t);
    write("ask", 'echo "$1"; read a; echo "got $a."');
    assert.match(await type("bash ask 'Sure? [y/N]'\ryarn test\r"), /it asks for yes or no/);
    assert.match(await type("y\r", { until: "got" }), /got y\./);
    assert.match(await type("cat >note\rSure? [y/N]\rls -l\r\x04wc -l note\r"), /^2 note$/m);
    assert.match(await type("sed -u s/a/A/\rSteps:\rls -l\rSure? [y/N]\rlast\r\x04"), /^lAst$/m);
    if (!PROBING) return;
    assert.match(await type("bash ask $'Sure? [y/N]\\n(no undo)'\ryarn test\r"), /it asks for yes or no/);
    await type("n\r");
    assert.match(await type("bash ask 'Enter a name'\rls kept\r"), /a question would take it/);
    assert.match(await type("Ada\rbash ask 'Enter a command'\rls kept\r"), /got Ada\..*got ls kept\./s);
  });

  test("other text is typed ahead, for the question that is to come", LINUX, async (t) => {
    const { type, call, letGo, write } = await inBash(t, { TERSETERM_PROBE: "on" });
    write("ask", "echo up; cat gate >/dev/null; read -p 'Name: ' a; read -p 'Sure? ' b; echo got $a $b");
    await type("bash ask\r", { until: "^up" });
    for (const data of ["Ada\r", "yes\r"]) await type(data, { timeout: 0.2 });
    await letGo();
    assert.match(await call({ action: "stream", id: "t1", until: "got", timeout: 50 }), /got Ada yes/);
  });

  test("it is typed when that one has failed, though it had an answer", LINUX, async (t) => {
    const { type, call, letGo, write } = await inBash(t, { TERSETERM_PROBE: "on" });
    write("ask", "read -p 'Go? ' a; echo up; cat gate >/dev/null; exit 1");
    await type("bash ask\ry\r", { until: "^up" });
    assert.match(await type("echo next\r", { timeout: 0.2 }), /1 line still to type\]$/);
    await letGo();
    assert.match(await call({ action: "stream", id: "t1", until: "^next", timeout: 50 }), /^next$/m);
  });

  test("it is no yes either if the question came before the call; and once that is seen, it takes sending it again", async (t) => {
    const { type, mcp, letGo, exists } = await inBash(t);
    await type(ASKS_LATER, { until: "^up" });
    await letGo();
    const onlooker = await mcp();
    await eventually("it asks", async () => /remove/.test(await onlooker.call({ action: "stdout", id: "t1" })));
    assert.match(await type("yarn test\r"), /^rm: remove .*\n\[.*not typed: it asks for yes or no\]$/);
    assert.equal(await type("yarn test\r"), "not typed: it asks for yes or no; send it again if that is meant");
    assert.ok(exists("kept"));
    await type("yarn test\r");
    assert.ok(!exists("kept"));
  });

  test("a later command's question is shown, though the last reply had the same", async (t) => {
    const { type } = await inBash(t);
    for (const data of ["rm -i kept\r", "n\rrm -i kept\r"]) assert.match(await type(data), /^rm: remove .*kept.*\?$/m);
  });

  test("so is a pause that comes back after a debugger's prompt", needs("gdb"), async (t) => {
    const { type } = await inBash(t);
    for (const data of ["gdb -q -nx\rhelp all\r", "q\rhelp all\r"])
      assert.match(await type(data), /--Type <RET> for more.*\n[^\n]*$/);
  });

  test(
    "an editor that has not closed gets no command, and a shell no keys for one that has not opened",
    needs("vim", "git"),
    async (t) => {
      const { type, exists } = await inBash(t);
      const then = [{ data: "imessage >RAN", keys: "Escape" }, { data: ":wq\r" }];
      assert.match(await type("git commit\r", { then }), /not typed: "git commit" opened no editor/);
      assert.match(await type("git rebase -i HEAD~2\rjdd >RAN\r:wq\r"), /opened no editor \(2 lines\)\]$/);
      then.unshift({ data: "isubject >RAN\r\rbody" });
      assert.match(await type("git commit\r", { then }), /opened no editor/);
      assert.match(await type("git commit\rsubject >RAN\x0f\r\x18"), /opened no editor/);
      assert.ok(!exists("RAN"));
      const unwritable = await type("vim -n -u NONE missing/file\rihello\x1b:wq\rcat missing/file\r");
      assert.match(unwritable, /E212.*the editor has not closed \(1 line\)\]$/s);
    },
  );
});
