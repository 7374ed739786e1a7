// A job that was proved to wait is not looked at afresh until something has happened. Each of these must count.

import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bodyOf, connected } from "../support/sandbox.js";
import { eventually, needs } from "../support/system.js";

const WITH_PROBE = process.platform === "linux" ? needs("python3") : { skip: "only Linux has the probe" };
const patient = { timeout: 50 };

async function atPrompt(t) {
  const box = await connected(t, { TERSETERM_PROBE: "on" });
  await box.start("python3 -q", patient);
  const ask = async (line) => bodyOf(await box.type("t1", `${line}\r`, patient));
  await ask("import os, signal, time");
  return { ...box, ask, look: () => box.call({ action: "stream", id: "t1" }) };
}

test("a program that a signal sets to silent work is no longer ready", WITH_PROBE, async (t) => {
  const { ask, look, dir } = await atPrompt(t);
  await ask("_ = signal.signal(signal.SIGUSR1, lambda *_: (open('woke', 'w').close(), time.sleep(999)))");
  const pid = Number(await ask("os.getpid()"));
  assert.match(await look(), /^\[ready/);
  process.kill(pid, "SIGUSR1");
  await eventually("the handler runs", () => existsSync(join(dir, "woke")));
  assert.match(await look(), /^\[running/);
});

test("what another process writes to the terminal is read, though the job has not run", WITH_PROBE, async (t) => {
  const { ask, look } = await atPrompt(t);
  writeFileSync(await ask("print(os.ttyname(1))"), "\nfrom outside\n");
  assert.match(await look(), /^from outside$/m);
});
