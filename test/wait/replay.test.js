// The rules on recorded sessions, with no real time.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readTrace, replay } from "../../src/wait/trace.ts";
import { verdictOf } from "../../src/wait/verdict.ts";
import { connected } from "../support/sandbox.js";
import { eventually, needs } from "../support/system.js";
import { TRACES, traceOf } from "./fixtures.js";

/** Checks each sample against what was recorded, and returns the rules that ended waits. */
function replayed(trace) {
  const decided = [];
  for (const { event, ruling } of replay(trace)) {
    if (!ruling) continue;
    assert.deepEqual(ruling, { verdict: event.verdict, rule: event.rule }, `at ${event.at} ms`);
    if (ruling.verdict !== "working") decided.push(`${ruling.verdict}: ${ruling.rule}`);
  }
  return decided;
}

for (const name of TRACES) {
  test(`${name}: the same verdicts, by the same rules`, () => {
    assert.ok(replayed(traceOf(name)).length >= 4, "each step has ended");
  });
}

test("each kind of program is judged by the evidence that is meant for it", () => {
  const expected = {
    "bash.probe": "ready: marked prompt",
    "bash.blind": "ready: marked prompt",
    "gdb.probe": "ready: blocked on the terminal",
    "gdb.blind": "quiet: guess: known prompt",
    "vim.blind": "quiet: guess: screen",
    "ssh.probe": "ready: listens at a prompt",
    "sh-behind-ssh.probe": "quiet: listens: known prompt",
  };
  const last = Object.keys(expected).map((name) => [name, replayed(traceOf(name)).at(-1)]);
  assert.deepEqual(Object.fromEntries(last), expected);
});

test("looking, however often and late, changes no later verdict", () => {
  for (const name of TRACES) {
    for (const { event, state, ruling } of replay(traceOf(name))) {
      if (!ruling) continue;
      verdictOf(state, event.sample, event.at + 60_000);
      assert.deepEqual(verdictOf(state, event.sample, event.at), { verdict: event.verdict, rule: event.rule }, name);
    }
  }
});

test("the kernel's word that a job is at work outlasts any silence", () => {
  let silences = 0;
  for (const name of TRACES.filter((each) => each.endsWith(".probe"))) {
    for (const { event, state, ruling } of replay(traceOf(name))) {
      if (ruling?.rule !== "not reading" || state.output.emulator.modes.alternate) continue;
      silences++;
      assert.equal(verdictOf(state, event.sample, event.at + 3_600_000).verdict, "working", name);
    }
  }
  assert.ok(silences > 100);
});

test("a session is traced only on request, privately, and its trace replays", needs("python3", "vim"), async (t) => {
  const box = await connected(t);
  await box.start("true");
  const folder = join(box.dir, "traces");
  assert.ok(!existsSync(folder));
  const { start, type, call } = await box.mcp({ env: { TERSETERM_TRACE: "~/traces" } });
  await start("bash --norc", { name: "a/b", timeout: 50 });
  for (const data of ["python3 -q\r", "6*7\r", "exit(3)\r", "vim\r", "iword\x1b"])
    await type("a/b", data, { timeout: 50 });
  await call({ action: "resize", id: "a/b", cols: 50, rows: 10 });
  for (const data of [":q!\r", "exit\r"]) await type("a/b", data, { timeout: 50 });
  const path = join(folder, readdirSync(folder)[0]);
  assert.equal(statSync(path).mode & 0o777, 0o600);
  await eventually("the trace is whole", () => readFileSync(path, "utf8").includes('"type":"exit"'));
  const text = readFileSync(path, "utf8");
  const decided = replayed(readTrace(text));
  assert.ok(decided.length >= 6);

  const mailed = `\ufeff${text.replaceAll("\n", "\r\n")}{"type":"out`;
  assert.deepEqual(replayed(readTrace(mailed)), decided);
  assert.throws(() => readTrace("hello\n"), /this is no trace/);
  assert.throws(() => readTrace(text.replace('\n{"type"', "\n{")), /line 2 of the trace is damaged/);
  const closed = await box.mcp({ env: { TERSETERM_TRACE: path } });
  assert.match(await closed.refused({ action: "start" }), /^TERSETERM_TRACE is .* cannot be written/);
});
