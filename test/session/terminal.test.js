// Catching up with a program's output.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { SYSTEM_CLOCK } from "../../src/os/clock.ts";
import { EventStream } from "../../src/session/event-stream.ts";
import { Terminal } from "../../src/session/terminal.ts";
import { sandbox } from "../support/sandbox.js";
import { logOf } from "../support/terminal-text.js";

test("catching up takes in what was written while slow drawing kept the pty from being read", async (t) => {
  const { dir, env, write } = sandbox(t);
  write("costly", "\x1b[2J\x1b[H\x1b[90L".repeat(280));
  execFileSync("mkfifo", ["go", "done"], { cwd: dir });
  const args = ["-c", "cat costly; cat go; echo the end; : >done; read n"];
  let onExit;
  const exited = new Promise((resolve) => (onExit = resolve));
  const launch = { file: "sh", args, cwd: dir, env, cols: 200, rows: 100 };
  const terminal = new Terminal({
    command: "sh",
    launch,
    ringBytes: 1 << 20,
    probe: false,
    events: new EventStream(SYSTEM_CLOCK),
    onExit,
  });
  t.after(() => terminal.pty.close());
  while (!terminal.output.behind) await nextTurn();
  // Nothing is read or drawn while this runs.
  execFileSync("sh", ["-c", ": >go; cat done"], { cwd: dir });
  do await terminal.catchUp();
  while (terminal.output.fed < terminal.output.end);
  const log = logOf(terminal.output);
  terminal.write("\r");
  await exited;
  assert.match(log, /the end/);
});
