// Tries waiting and typing on this machine, in the user's shell and in a small program, and keeps traces of both.

import { createHash } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { openTerminals } from "../library/terminals.ts";
import type { Session, Step } from "../library/types.ts";
import { helperFile } from "../os/home.ts";
import { PROMPT_DRAWN } from "../os/shell/scripts/script.ts";
import { CallError, messageOf, quote } from "../protocol/errors.ts";
import { type Env, readSettings } from "../protocol/settings.ts";

/** It needs only Node, so it is the same on every system. With `slow` it is a command; otherwise it reads lines. */
const PROGRAM = String.raw`
const later = (then) => setTimeout(then, 600);
if (process.argv[2] === "slow") later(() => { console.log("got " + 6 * 7); process.exitCode = 7; });
else {
  const say = (text) => process.stdout.write(text + "\n> ");
  let lines = [];
  process.on("SIGINT", () => process.exit(6));
  require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
    if (line === "slow") later(() => say("got " + 6 * 7));
    else if (line !== ".") lines.push(line) && process.stdout.write("> ");
    else say("got " + require("crypto").createHash("sha256").update(lines.splice(0).join("\n")).digest("hex"));
  });
  say("started");
}`;
const AWKWARD_TEXT = "a\tb\n  if (!!ok) # $HOME 'é€'";
/** Longer than any system's terminal takes in one line. */
const LONG_LINE = "0123456789".repeat(500);

/** Resolves with a summary. Rejects with the steps that failed. */
export async function selfTest(given: Env = process.env): Promise<string> {
  const { home, traceFolder } = readSettings(given);
  const traces = traceFolder ?? join(home, "doctor");
  if (!traceFolder) rmSync(traces, { recursive: true, force: true });
  const program = helperFile(home, "self-test.cjs", PROGRAM);
  if (!program) throw new CallError(`cannot write in ${home}`);
  const env = { ...given, TERSETERM_TRACE: traces, TERSETERM_VISIBLE: "", TERSETERM_WEB: "" };
  const terminals = await openTerminals({ env });
  const trial = new Trial();
  try {
    const variables = { SELF_TEST_NODE: process.execPath, SELF_TEST: program };
    await tryShell(trial, await terminals.start(undefined, { name: "shell", env: variables }), given);
    await tryProgram(trial, await terminals.start([process.execPath, program], { name: "program" }));
  } finally {
    await terminals.close();
  }
  const rest = [...trial.notes, `traces, with your prompt in them, are in ${traces}`].join("; ");
  if (trial.faults.length > 0) throw new Error(`${trial.faults.join("; ")}; ${rest}`);
  return `${trial.steps} steps of waiting and typing, each in one call; ${rest}`;
}

async function tryShell(trial: Trial, shell: Session, { SHELL = "" }: Env): Promise<void> {
  // Anything else may be at the keyboard, such as an editor in a tmux session that a start-up file has attached to.
  if (!(await shell.log({ ansi: true })).output.includes(PROMPT_DRAWN)) {
    trial.notes.push("your shell has no marks, so it gives no status and was not typed to");
    return;
  }
  const powerShell = process.platform === "win32" || SHELL.endsWith("pwsh");
  const command = powerShell ? "& $env:SELF_TEST_NODE $env:SELF_TEST slow" : '"$SELF_TEST_NODE" "$SELF_TEST" slow';
  const step = shell.type(`${command}\r`);
  await trial.expect("a slow command", step, answers("got 42"));
  await trial.expect("its status", step, ({ commandStatus }) => commandStatus === 7);
}

async function tryProgram(trial: Trial, program: Session): Promise<void> {
  const whole = (text: string) => answers(`got ${createHash("sha256").update(text).digest("hex")}`);
  await trial.expect("a program's prompt", program.started, answers("started"));
  await trial.expect("a slow answer", program.type("slow\r"), answers("got 42"));
  await trial.expect("lines with a tab", program.type(`${AWKWARD_TEXT}\n.\n`), whole(AWKWARD_TEXT));
  // To refuse it is right too. To cut it is not.
  const long = await program.type(`${LONG_LINE}\n.\n`).catch(() => undefined);
  if (long) await trial.expect("a long line", long, whole(LONG_LINE));
  await trial.expect("C-c", program.keys("C-c"), ({ exitCode }) => exitCode === 6);
}

function answers(text: string): (step: Step) => boolean {
  return ({ state, output }) => (state === "ready" || state === "quiet") && output.includes(text);
}

class Trial {
  steps = 0;
  readonly faults: string[] = [];
  readonly notes: string[] = [];

  async expect(name: string, pending: Step | Promise<Step>, holds: (step: Step) => boolean): Promise<void> {
    this.steps++;
    try {
      const step = await pending;
      if (!holds(step)) this.faults.push(`${name} gave ${step.state} and ${quote(step.output)}`);
    } catch (error) {
      this.faults.push(`${name}: ${messageOf(error)}`);
    }
  }
}
