import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { ROOT, sandbox } from "../support/sandbox.js";

test("trace names the rule behind each verdict, and exits 1 where today's differs from the recorded one", async (t) => {
  const { cli, write } = sandbox(t);
  const text = gunzipSync(readFileSync(join(ROOT, "test/wait/traces/bash.blind.trace.gz"))).toString();
  const same = await cli(["trace", write("same.trace", text)]);
  assert.match(same.stdout, /^ +\d+\.\d{3} {2}typed ".*"\n(.*working: .*\n)* +\d+\.\d{3} {2}ready: marked prompt$/m);
  assert.match(same.stderr, /^\[\d+ samples, 0 differ\]\n$/);
  assert.equal(same.code, 0);

  const other = await cli(["trace", write("other.trace", text.replace('"verdict":"ready"', '"verdict":"quiet"'))]);
  assert.match(other.stdout, /ready: marked prompt, but recorded as quiet: marked prompt$/m);
  assert.equal(other.code, 1);

  assert.match((await cli(["trace", write("notes.txt", "hello\n")])).stderr, /^this is no trace;.*\n$/);
  assert.equal((await cli(["trace", "missing"])).stderr, 'cannot read "missing" (ENOENT)\n');
});
