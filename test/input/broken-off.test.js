// The rest of a rejected block does not run line by line, and a debugger's lines do not reach the shell.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { connected } from "../support/sandbox.js";
import { needs } from "../support/system.js";

const BROKEN = /not typed: its block has broken off/;

async function inBash(t) {
  const { start, type, write, dir } = await connected(t, { TERSETERM_CONDENSE: "on" });
  write("kept", "whole");
  write("a.py", "x = 1\nbreakpoint()\nprint(x)\n");
  await start("bash --norc", { timeout: 50 });
  return {
    type: (data) => type("t1", data, { timeout: 50 }),
    assertKept: () => assert.equal(readFileSync(join(dir, "kept"), "utf8"), "whole"),
  };
}

describe("lines for what has ended early", { concurrency: 3 }, () => {
  test("a function's body stops at its syntax error, in a shell and in Node", async (t) => {
    const { type, assertKept } = await inBash(t);
    assert.match(await type("clean() {\r  if true; fi\r  rm kept\r}\r"), BROKEN);
    await type("if false; then\r");
    assert.match(await type("  echo (a)\r\r# gone\r  rm kept\rfi\r"), BROKEN);
    assert.match(await type("clean() {\r  if [[ -f ]]; then\r    rm kept\r  fi\r}\r"), BROKEN);
    assert.match(await type("node\rfunction clean() {\r  const n = ;\r  fs.unlinkSync('kept')\r}\r"), BROKEN);
    assert.match(await type("function two() {\r  const n = 2;\r  return n\r}\rtwo()\r"), /^2$/m);
    assertKept();
  });

  test("commands that are only indented go on after a failure", async (t) => {
    const { type } = await inBash(t);
    assert.match(await type("echo a\r  ls missing\r  echo on\r"), /^on$/m);
    assert.match(await type("echo a\r  for n in 1; do\r    echo $n\r  done\r  echo on\r"), /^on$/m);
    assert.match(await type("hello() { echo hi; }\rbash -c 'exit 3'\rhello >&2\r"), /^hi$/m);
  });

  test("pdb takes no block, and its lines stop where its program has ended", needs("python3"), async (t) => {
    const { type, assertKept } = await inBash(t);
    assert.match(await type("python3 a.py\rimport os\rif x ==:\r    os.remove('kept')\r"), BROKEN);
    assert.match(await type("c\r\rx>kept\r"), /not typed: its reader has ended/);
    assert.match(await type("python3 missing.py\rp x > kept\r"), /did not take it/);
    assert.match(await type("python3 a.py\rc\rexport A=on\rprintenv A\r"), /^on$/m);
    assertKept();
  });
});
