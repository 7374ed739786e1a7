// Completion, by pressing Tab in real shells.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { shellWord } from "../../src/os/self.ts";
import { daemonPid } from "../daemon/support.js";
import { BUNDLE, sandbox } from "../support/sandbox.js";
import { needs } from "../support/system.js";
import { terminal } from "./person.js";

/** How each is started, and the line that docs/cli.md gives for it. */
const SHELLS = {
  bash: [["--norc"], 'eval "$(terseterm completion bash)"'],
  zsh: [["-f"], 'autoload -U compinit; compinit -u; eval "$(terseterm completion zsh)"'],
  fish: [["--no-config"], "terseterm completion fish | source; set fish_autosuggestion_enabled 0"],
};
const HOSTILE = "x $(touch pwned) `touch pwned`;'";
/** What is typed before Tab, and the arguments that the command must then get. */
const CASES = [
  ["term-s", "term-size"],
  ["stdout dev-s", "stdout|dev-server"],
  ["stream --since-l", "stream|--since-last"],
  ["wait --timeout 5 dev-", "wait|--timeout|5|dev-server"],
  ["search error dev", "search|error|dev-server"],
  ["attach -r web:a", "attach|-r|web:api"],
  ["stop x", `stop|${HOSTILE}`],
  ["help repl", "help|replies"],
  ["completion fi", "completion|fish"],
  ["start a cat some-f", "start|a|cat|some-file"],
];

for (const [shell, [args, setUp]] of Object.entries(SHELLS)) {
  test(`${shell} completes commands, options, topics, files and session names`, needs(shell), async (t) => {
    const box = sandbox(t);
    for (const name of ["dev-server", "web:api", HOSTILE]) await box.cli(["start", "--timeout", "0", name, "cat"]);
    box.write("some-file", "");
    // Completes for real, but only shows the arguments of the finished line.
    const real = [process.execPath, BUNDLE].map(shellWord).join(" ");
    const script = `#!/bin/sh\n[ "$1" = __complete ] || [ ! -e ready ] && exec ${real} "$@"\nIFS='|'; echo "ran<$*>"\n`;
    box.write("bin/terseterm", script, 0o755);
    const PATH = join(box.dir, "bin") + delimiter + box.env.PATH;
    const person = terminal(box, shell, args, { cols: 150, rows: 60, env: { PATH } });
    const atPromptAfter = (line) => person.sees((text) => text.split(`\n${line}\n`)[1]?.trim());
    await person.sees(/\S/);
    person.type(`${setUp}; touch ready; echo set up\r`);
    await atPromptAfter("set up");
    for (const [typed, expected] of CASES) {
      person.type(`terseterm ${typed}\t`);
      await person.sees(
        (text) =>
          text.includes("terseterm", text.lastIndexOf("\n")) &&
          text.slice(text.lastIndexOf("\n")).split(`terseterm ${typed}`)[1],
      );
      person.type("\r");
      await atPromptAfter(`ran<${expected}>`);
    }
    assert.ok(!existsSync(join(box.dir, "pwned")));
  });
}

test("completion starts no daemon, and the script is for $SHELL unless one is named", async (t) => {
  const box = sandbox(t);
  assert.deepEqual(await box.cli(["__complete", "attach", ""]), { stdout: "", stderr: "", code: 0 });
  assert.equal(await daemonPid(box), undefined);
  assert.match((await box.cli(["completion"], { env: { SHELL: "/bin/zsh" } })).stdout, /^#compdef terseterm\n/);
  assert.match((await box.cli(["completion", "tcsh"])).stderr, /bash, zsh, fish/);
});
