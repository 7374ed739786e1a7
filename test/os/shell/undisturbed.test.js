// What a command means in a plain shell, it means beside our hooks; and they outlast what scripts commonly do.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { bodyOf, connected, run, statusOf } from "../../support/sandbox.js";
import { needs } from "../../support/system.js";
import { furnish, QUIET_PWSH } from "./users-files.js";

const FAIL = "sh -c 'exit 7'";
const FAILED = "[ready, status 7]";
const patient = { timeout: 50 };

async function open(t, shell, files = {}) {
  const box = furnish(await connected(t, QUIET_PWSH));
  for (const [name, text] of Object.entries(files)) box.write(name, text);
  await box.start(shell, patient);
  return { dir: box.dir, type: (line) => box.type("t1", `${line}\r`, patient) };
}

describe("the hooks", { concurrency: 2 }, () => {
  for (const [shell, activate] of Object.entries({
    fish: "source v/bin/activate.fish",
    pwsh: "./v/bin/Activate.ps1",
  })) {
    test(`${shell}: a venv's prompt may call the one before it`, needs(shell, "python3"), async (t) => {
      const { type, dir } = await open(t, shell);
      assert.equal((await run("python3", ["-m", "venv", "--without-pip", join(dir, "v")])).code, 0);
      await type(activate);
      assert.match(await type("echo hi"), /^hi\n(\(v\) [fp]>\n)?\[ready\]$/);
      assert.equal(await type(FAIL), FAILED);
      await type("deactivate");
      assert.equal(statusOf(await type(FAIL)), FAILED);
    });
  }

  test("pwsh: a cmdlet has no earlier program's status, and a script has its own", needs("pwsh"), async (t) => {
    const { type } = await open(t, "pwsh", { "a.ps1": "Write-Error failed; exit 7" });
    for (const line of [FAIL, "./a.ps1", "./a.ps1", `Get-Item /missing -EA SilentlyContinue; ${FAIL}`])
      assert.equal(statusOf(await type(line)), FAILED);
    assert.equal(statusOf(await type("Get-Item /missing")), "[ready, status 1]");
    assert.equal(bodyOf(await type("$LASTEXITCODE")), "7");
  });

  test("fish: Enter is taken back from a theme", needs("fish"), async (t) => {
    const { type } = await open(t, "fish");
    await type("bind \\r execute");
    assert.equal(statusOf(await type("echo )")), "[ready, status 2]");
  });

  test("zsh: they leave $_ and pipestatus alone", needs("zsh"), async (t) => {
    const { type } = await open(t, "zsh");
    assert.equal(bodyOf(await type("sh -c 'exit 7' | cat; echo $pipestatus")), "7 0");
    await type("false | true");
    assert.equal(bodyOf(await type("echo $pipestatus")), "1 0");
    await type("f() { :; }; f 'b c'");
    assert.equal(bodyOf(await type('echo "<$_>"')), "<b c>");
  });

  test(
    "zsh: a theme may have the line edited within its own widget, and then shorten the prompt",
    needs("zsh"),
    async (t) => {
      const theme = `edit() { zle .recursive-edit; PS1='T> '; zle .reset-prompt; zle .accept-line }
      zle -N zle-line-init edit; precmd() { PS1='long> ' }`;
      const { type } = await open(t, "zsh", { ".zshrc": theme });
      assert.equal(await type(FAIL), FAILED);
      assert.equal(await type("echo a"), "a\n[ready]");
    },
  );

  const HABITS = {
    bash: ["readonly last=3 a=1 b=2 c=3 n=4", "printf() { :; }"],
    zsh: ["print() { echo log; }", "precmd_functions=()", "emulate sh", "emulate ksh"],
    fish: ["function printf; end"],
  };
  for (const [shell, lines] of Object.entries(HABITS)) {
    test(`${shell}: they outlast common names and options`, needs(shell), async (t) => {
      const { type } = await open(t, shell);
      for (const line of lines) {
        assert.equal(bodyOf(await type(line)), "", line);
        assert.equal(await type(FAIL), FAILED, line);
      }
    });
  }

  for (const shell of ["bash", "zsh"]) {
    test(`${shell}: no mark goes into a file that takes the shell's output`, needs(shell), async (t) => {
      const { type, dir } = await open(t, shell);
      await type("set -C; exec >out");
      assert.equal(await type(`echo a; ${FAIL}`), FAILED);
      assert.doesNotMatch(readFileSync(join(dir, "out"), "utf8"), /133;/);
    });
  }

  test("bash: a typed glob option outlasts what may be a start-up file", async (t) => {
    const { type } = await open(t, "bash");
    await type("shopt -s nullglob; . /dev/null --profile dev");
    assert.equal(await type("echo a *.none"), "a\n[ready]");
  });
});
