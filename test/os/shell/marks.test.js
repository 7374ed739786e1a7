// Shell marks, with the shells' own defaults and with start-up files that work against them.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { bodyOf, connected, statusOf } from "../../support/sandbox.js";
import { needs } from "../../support/system.js";
import { QUIET_PWSH } from "./users-files.js";

const SHELLS = {
  bash: {
    fail: "(exit 7)",
    slow: "sleep 1; echo $((6*7))",
    rc: ".bashrc",
    hostile: `theme() { PS1="top $?\\nmine "; }; PROMPT_COMMAND=theme; alias greet='echo hello'; set -u`,
    changePrompt: "theme() { PS1='other '; }",
  },
  zsh: {
    fail: "(exit 7)",
    slow: "sleep 1; echo $((6*7))",
    rc: ".zshrc",
    hostile: `theme() { PS1=$'top %?\\nmine ' }; precmd_functions=(theme); preexec_functions=(); RPS1=right; alias greet='echo hello'`,
    changePrompt: "theme() { PS1='other ' }",
  },
  fish: {
    fail: "sh -c 'exit 7'",
    slow: "sleep 1; math '6*7'",
    rc: ".config/fish/config.fish",
    hostile: "function fish_prompt; echo top $status; echo 'mine '; end; function greet; echo hello; end",
    changePrompt: "function fish_prompt; echo 'other '; end",
  },
  pwsh: {
    fail: "sh -c 'exit 7'",
    slow: "Start-Sleep 1; 6*7",
    rc: ".config/powershell/Microsoft.PowerShell_profile.ps1",
    hostile: 'function prompt { "top $(if ($?) { 0 } else { $LASTEXITCODE })`nmine " }; function greet { "hello" }',
    changePrompt: "function prompt { 'other ' }",
  },
};
const patient = { timeout: 50 };

describe("shell marks", { concurrency: 2 }, () => {
  for (const [shell, { fail, slow, rc, hostile, changePrompt }] of Object.entries(SHELLS)) {
    /** fish would otherwise index the manual pages in the background. */
    const prepare = ({ write }) => write(".local/share/fish/generated_completions/none", "");

    test(`${shell}: one call a command, and the status of one that fails`, needs(shell), async (t) => {
      const box = await connected(t, { ...QUIET_PWSH, SHELL: shell });
      prepare(box);
      box.write(rc, "");
      assert.equal(statusOf(await box.call({ action: "start", ...patient })), "[t1 ready]");
      assert.equal(await box.type("t1", `${slow}\r`, patient), "42\n[ready]");
      assert.equal(statusOf(await box.type("t1", `${fail}\r`, patient)), "[ready, status 7]");
      assert.equal(statusOf(await box.type("t1", "\r", patient)), "[ready]");
      assert.match(
        await box.type("t1", `${slow}\n${slow}\n`, patient),
        /^42\n([\s\S]*\n)?42\n(.*\n)?\[ready\]$|\n42 \[x2\]\n|^42 \[x2\]\n/m,
      );
    });

    test(`${shell}: the user's own file and prompt still work, and so do the marks`, needs(shell), async (t) => {
      const box = await connected(t, QUIET_PWSH);
      prepare(box);
      box.write(rc, hostile);
      assert.match(await box.start(shell, patient), /top 0\nmine.*\n\[t1 ready\]$/);
      assert.equal(await box.type("t1", "greet\r", patient), "hello\n[ready]");
      assert.equal(await box.type("t1", "printf unfinished\r", patient), "unfinished\n[ready]");
      assert.match(await box.type("t1", `${fail}\r`, patient), /^top 7\nmine.*\n\[ready, status 7\]$/);
      assert.match(bodyOf(await box.type("t1", `${changePrompt}\r`, patient)), /^other/m);
      assert.equal(await box.type("t1", `${fail}\r`, patient), "[ready, status 7]");
    });
  }

  test("bash --norc and zsh -f get marks and read no file of the user's", needs("zsh"), async (t) => {
    const { write, start, type } = await connected(t);
    for (const name of [".bashrc", ".zshrc", ".zshenv"]) write(name, "echo was read");
    for (const [name, command] of [
      ["b", "bash --norc"],
      ["z", "zsh -f"],
    ]) {
      assert.doesNotMatch(await start(command, { name }), /was read/);
      assert.equal(await type(name, "false\r"), "[ready, status 1]");
      assert.equal(
        await type(name, "env | grep -E 'TERSETERM_(NO_)?RC|ZDOTDIR|PROMPT_COMMAND|133;'; true\r"),
        "[ready]",
      );
    }
  });

  test("a syntax error is a failed command, and C-c at the prompt is not", async (t) => {
    const { start, type, press } = await connected(t);
    await start("bash --norc");
    assert.match(await type("t1", "fi\r"), /syntax error.*\n\[ready, status 2\]$/);
    assert.equal(statusOf(await press("t1", "C-c")), "[ready]");
  });

  test("a typo that upsets bash's parser costs neither the shell nor the later statuses", async (t) => {
    const { start, type } = await connected(t);
    await start("bash");
    for (const typo of ["echo $(if)", 'echo "$(ls | )"', "diff <(ls |) x", "[[ $a == 1]] && echo x"]) {
      assert.match(await type("t1", `${typo}\r`), /^bash: [^\n]*\n\[ready, status \d\]$/);
      assert.equal(await type("t1", `: 'a  *'; sh -c 'echo "$0"; exit 3' "$_"\r`), "a  *\n[ready, status 3]");
    }
  });

  test("a theme that marks prompts too changes neither the status nor the count", async (t) => {
    const { write, call, type } = await connected(t);
    write(".bashrc", String.raw`PS1='\[\e]133;D;0\a\e]133;A\a\]$ \[\e]133;B\a\]'`);
    await call({ action: "start" });
    assert.equal(await type("t1", "true\nsleep 0.5; echo late; false\n"), "late\n[ready, status 1]");
  });
});
