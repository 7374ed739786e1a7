import assert from "node:assert/strict";
import { test } from "node:test";
import { bodyOf, connected, run } from "../../support/sandbox.js";
import { needs } from "../../support/system.js";
import { LINUX } from "../processes.js";

test("a signed commit asks for its passphrase", { ...LINUX, ...needs("git", "gpg", "pinentry-curses") }, async (t) => {
  const box = await connected(t);
  const sh = (script) => run("sh", ["-ec", script], { cwd: box.dir, env: box.env });
  box.onEnd(() => sh("gpgconf --kill all"));
  const made = await sh(`mkdir -m 700 .gnupg
    printf 'pinentry-program %s\\ns2k-count 65536\\n' "$(command -v pinentry-curses)" > .gnupg/gpg-agent.conf
    gpg --batch --pinentry-mode loopback --passphrase sesame --quick-generate-key 'Test <test@example.com>' ed25519
    gpgconf --kill all; git init -q; git config user.name Test; git config user.email test@example.com`);
  assert.equal(made.code, 0, made.stderr);
  const args = ["git", "commit", "-S", "--allow-empty", "-m", "signed"];
  assert.match(await box.call({ action: "start", args, until: "Passphrase:", timeout: 50 }), /Passphrase:/);
  await box.type("t1", "sesame\r", { until: "never printed", timeout: 50 });
  assert.equal((await sh("git log --format=%G?")).stdout, "G\n");
});

test("a program gets the terminal's name, and variables that sh would drop", LINUX, async (t) => {
  const box = await connected(t, { GPG_TTY: "/dev/elsewhere" });
  assert.match(await box.start('test "$GPG_TTY" = "$(tty)"'), /exit 0/);
  const env = { "a.b": "1", "BASH_FUNC_f%%": "() { :; }", PS1: "$ ", IFS: ",", GPG_TTY: "chosen" };
  const reply = await box.call({ action: "start", args: ["printenv", ...Object.keys(env)], env });
  assert.equal(bodyOf(reply), "1\n() { :; }\n$\n,\nchosen");
});
