// Input that has set nothing off does not look like a command that printed nothing.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connected } from "../support/sandbox.js";
import { gate } from "../support/system.js";

const patient = { timeout: 50 };

test("text that lacks its Enter is noted", async (t) => {
  const { start, type } = await connected(t, { TERSETERM_CONDENSE: "on" });
  await start("bash --norc", patient);
  assert.equal(await type("t1", "echo a\recho b", patient), "a\n[ready, no Enter yet]");
  assert.equal(await type("t1", "\r", patient), "b\n[ready]");
});

test("so is a line behind a command, where the kernel cannot be asked", async (t) => {
  const { start, type } = await connected(t, { TERSETERM_CONDENSE: "on", TERSETERM_PROBE: "off" });
  await start("bash --norc", patient);
  assert.equal(await type("t1", `echo up; ${gate("go")}\r`, { until: "^up", ...patient }), "up\n[matched]");
  assert.equal(await type("t1", "echo a\r", { timeout: 0.3 }), "[running, the command before has not ended]");
});
