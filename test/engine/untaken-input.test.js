// Input that has set nothing off does not look like a command that printed nothing.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connected } from "../support/sandbox.js";
import { gate, needs } from "../support/system.js";

const patient = { timeout: 50 };

test("text that lacks its Enter is noted", async (t) => {
  const { start, type } = await connected(t, { TERSETERM_CONDENSE: "on" });
  await start("bash --norc", patient);
  assert.equal(await type("t1", "echo a\recho b", patient), "a\n[ready, no Enter yet]");
  assert.equal(await type("t1", "\r", patient), "b\n[ready]");
  await type("t1", "sleep 0.3\r", { timeout: 0 });
  assert.match(await type("t1", "echo c", patient), /\[ready, no Enter yet\]$/);
});

test("so is a line behind a command, where the kernel cannot be asked", async (t) => {
  const { start, type } = await connected(t, { TERSETERM_CONDENSE: "on", TERSETERM_PROBE: "off" });
  await start("bash --norc", patient);
  assert.equal(await type("t1", `echo up; ${gate("go")}\r`, { until: "^up", ...patient }), "up\n[matched]");
  assert.equal(await type("t1", "echo a\r", { timeout: 0.3 }), "[running, the command before has not ended]");
});

test("until is for the command that the call has typed, not for the one before", async (t) => {
  const { start, type } = await connected(t, { TERSETERM_CONDENSE: "on" });
  await start("bash --norc", patient);
  await type("t1", "sleep 0.5; echo PASS\r", { timeout: 0 });
  const reply = await type("t1", "sleep 0.5; echo FAIL\r", { until: "^(PASS|FAIL)", ...patient });
  assert.match(reply, /FAIL\n(.*\n)?\[matched\]$/);
});

test("dash has a status for a command that was typed ahead", needs("dash"), async (t) => {
  const { start, type, call, write } = await connected(t);
  await start("dash", patient);
  await type("t1", `echo up; ${gate("go")}\r`, { until: "^up", ...patient });
  await type("t1", "(exit 7)\r", { timeout: 0 });
  write("go", "");
  assert.match(await call({ action: "stream", id: "t1", until: "never", ...patient }), /status 7/);
});

test("an error above the last lines of a REPL is noted", needs("python3"), async (t) => {
  const { start, type } = await connected(t, { TERSETERM_CONDENSE: "on" });
  await start("python3 -q", patient);
  assert.match(
    await type("t1", "1/0\rprint(2)\r", { lines: 1, ...patient }),
    /\n2\n\[\w+, unread error at line \d+\]$/,
  );
});
