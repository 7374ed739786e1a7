// The shells that we start, in a home whose start-up files work against us.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { connected, statusOf } from "../../support/sandbox.js";
import { needs } from "../../support/system.js";
import { assertHistoriesUntouched, furnish, QUIET_PWSH, START_UP } from "./users-files.js";

const FAIL = "sh -c 'exit 7'\r";
const FAILED = "[ready, status 7]";
const patient = { timeout: 50 };

/** `start` names each session anew, and returns a way to type lines to it. */
async function open(t) {
  const box = furnish(await connected(t, QUIET_PWSH));
  let count = 0;
  const start = async (more) => {
    const name = `s${++count}`;
    assert.equal(statusOf(await box.call({ action: "start", name, ...more, ...patient })), `[${name} ready]`);
    return (line) => box.type(name, line.endsWith("\r") ? line : `${line}\r`, patient);
  };
  return { box, start };
}

describe("a shell that we start", { ...needs("zsh", "fish", "dash"), concurrency: 2 }, () => {
  test("leaves history alone and has a status, however it is asked for", needs("pwsh"), async (t) => {
    const { box, start } = await open(t);
    const ways = [
      ["history", {}],
      ...["bash --norc", "bash -l", "cd . && X=1 exec bash"].map((command) => ["history", { command }]),
      ["history", { args: ["/bin/bash", "-il"] }],
      ...[{ command: "zsh" }, { command: "zsh -l" }, { args: ["zsh"] }].map((way) => ["fc -l 1", way]),
      ["history", { command: "fish" }],
      ["[Microsoft.PowerShell.PSConsoleReadLine]::GetHistoryItems().CommandLine", { command: "pwsh" }],
    ];
    for (const [n, [list, way]] of ways.entries()) {
      const type = await start(way);
      assert.equal(statusOf(await type(FAIL)), FAILED, JSON.stringify(way));
      const listed = await type(list);
      assert.match(listed, /exit 7/);
      assert.doesNotMatch(listed, /old/);
      if (n % 2 === 0) await type("exit");
    }
    await box.call({ action: "stop" });
    assertHistoriesUntouched(box);
  });

  test("reads text as a script would", async (t) => {
    const { box, start } = await open(t);
    for (const name of ["work/old", "work/build/a", "work/.hidden", "work/sub/b"]) box.write(name, "");
    for (const command of ["bash", "zsh"]) {
      const type = await start({ command, cwd: "work" });
      const words = `"if (!!ok) jk" --include=*.md === G ^x a[ "$TMOUT" biuld`;
      assert.equal(await type(`echo ${words} # comment`), "if (!!ok) jk --include=*.md === G ^x a[  biuld\n[ready]");
      assert.equal(await type("rm -rf old # keep build"), "[ready]");
      assert.equal(await type("echo *"), "build sub\n[ready]");
      assert.equal(statusOf(await type("build")), "[ready, status 127]");
      assert.equal(await type("rm -f sub/*"), "[ready]");
      await type("shopt -s nullglob 2>/dev/null || setopt null_glob");
      assert.equal(await type("echo typed options stay *.none"), "typed options stay\n[ready]");
    }
    assert.ok(existsSync(join(box.dir, "work/build/a")));
    const fish = await start({ command: "fish" });
    assert.equal(await fish("echo hi $PAT"), "hi\n[ready]", "the suggested $PATH is not shown as typed");
    assert.equal(await fish("echo '(a' G b G"), "(a G b G\n[ready]");
    assert.equal(statusOf(await fish("echo )")), "[ready, status 2]");
    assert.equal(await fish("set name value"), "[ready]");
    assert.equal(await fish("echo a \\\r  b \\\r  false"), "a b false\n[ready]");
    assert.match(statusOf(await fish("echo a \\")), /unfinished command/);
    assert.equal(await fish("b"), "a b\n[ready]");
    for (const _ of [1, 2]) assert.equal(statusOf(await fish("ls *.none")), "[ready, status 124]");
    assert.equal(await fish("for n in 1 2; set name $n; end"), "[ready]");
    const inZsh = { env: { SHELL: "zsh" }, ...patient };
    assert.match(await box.start("echo --include=*.md === a[", inZsh), /^--include=\*\.md === a\[\n\[\w+ exit 0\]$/);
  });

  test("keeps its marks through its start-up file and set -x, and shows no trace of ours", async (t) => {
    const { box, start } = await open(t);
    for (const command of ["bash", "zsh"]) {
      const type = await start({ command });
      assert.equal(statusOf(await type(`source ~/.${command}rc; (exit 4)`)), "[ready, status 4]");
      assert.equal(await type('echo "a!!" *.none; echo $_'), "a!! *.none\n*.none\n[ready]");
      await type("unset PROMPT_COMMAND; PS1='new> '");
      assert.equal(await type("set -eux"), "[ready]");
      assert.match(await type("false && true"), /^\+\S* false\n\[ready, status 1\]$/);
      assert.match(await type("bash --norc"), /^\+\S* bash --norc\nbash-\S+\n\[ready\]$/);
    }
    await box.call({ action: "stop" });
    assertHistoriesUntouched(box);
  });

  test("passes all this on to the shells that are typed in it, and to nothing else", async (t) => {
    const { box, start } = await open(t);
    // bash's trap rests during a long loop.
    const afterLoop = await start({ command: "bash" });
    assert.equal(
      await afterLoop("for n in {1..300}; do : $n; [ $_ = $n ] || echo lost; done; trap -p DEBUG"),
      "[ready]",
    );
    await afterLoop("zsh");
    assert.equal(await afterLoop(FAIL), FAILED);
    const ours = "env | grep -cE '^(TERSETERM_(RC|READ)|ZDOTDIR|ENV|PROMPT_COMMAND)='; sh -c 'command -v zsh'";
    for (const command of ["bash", "zsh", "fish"]) {
      const type = await start({ command });
      for (const nested of ["bash", "bash -l", "zsh", "fish", "sh"]) {
        await type(nested);
        assert.equal(await type(FAIL), FAILED, `${nested} in ${command}`);
        assert.match(await type(ours), /^0\n(\/usr)?\/bin\/zsh\n\[ready\]$/);
        assert.equal(statusOf(await type("exit 3")), "[ready, status 3]");
      }
      assert.doesNotMatch(await type("echo 'echo $-' | bash"), /i/);
      assert.match(await type("type bash"), /^bash is \S*\/bash\n/);
      await type("exec $SHELL -l");
      assert.equal(await type("shopt -q login_shell && (exit 7)"), FAILED);
    }
    await box.call({ action: "stop" });
    assertHistoriesUntouched(box);
  });

  test("and to one that a start-up file execs", async (t) => {
    const { box } = await open(t);
    const fish = '[ -x "$(command -v fish)" ] && SHELL=$(command -v fish) exec fish $NO_FLAGS';
    for (const [shell, line, prompt] of [
      ["bash", "exec zsh", "z>"],
      ["bash", fish, "f>"],
      ["zsh", fish, "f>"],
    ]) {
      box.write(`.${shell}rc`, START_UP[`.${shell}rc`] + line);
      assert.equal(await box.start(shell, { name: "s", ...patient }), `${prompt}\n[s ready]`);
      assert.equal(await box.type("s", FAIL, patient), FAILED);
      await box.call({ action: "stop" });
    }
    assertHistoriesUntouched(box);
  });

  test("marks a prompt that wants the rest of a command", needs("pwsh"), async (t) => {
    const { start } = await open(t);
    for (const command of ["bash", "zsh", "fish", "dash", "pwsh"]) {
      const type = await start({ command });
      assert.equal(statusOf(await type("sh -c 'exit 7 #(")), "[ready, unfinished command]", command);
      assert.equal(statusOf(await type("more\nand more")), "[ready, unfinished command]", command);
      assert.equal(statusOf(await type("'")), FAILED, command);
    }
  });

  test("finds the user's own ZDOTDIR, and never zsh's wizard for a new user", async (t) => {
    const box = await connected(t);
    assert.match(await box.start("zsh", patient), /^\S+\n\[t1 ready\]$/);
    box.write(".zshenv", "ZDOTDIR=~/conf");
    for (const name of ["zprofile", "zshrc", "zlogin"]) box.write(`conf/.${name}`, `typeset read="$read ${name}"`);
    await box.start("zsh -l", patient);
    const reply = await box.type("t2", "echo $ZDOTDIR $read; printenv ZDOTDIR; true\r");
    assert.equal(reply, `${box.dir}/conf  zprofile zshrc zlogin\n[ready]`);
  });
});
