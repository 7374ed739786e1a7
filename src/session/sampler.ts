// Takes one sample of a session, in the order that makes it safe, and has it judged.

import { hasDied } from "../os/process/procfs.ts";
import type { Sample } from "../wait/events.ts";
import { knownMode, usualMode } from "../wait/known-mode.ts";
import type { Observation } from "../wait/observation.ts";
import { circumstancesOf, guessNeedsMode, isProof, verdictOf } from "../wait/verdict.ts";
import type { EventStream } from "./event-stream.ts";
import { CATCH_UP_MS, type Terminal } from "./terminal.ts";

export interface Subject {
  terminal: Terminal;
  events: EventStream;
  /** Set once the program has ended and all its output is in the log. */
  readonly ending: unknown;
  /** `line`: a command is half sent. `call`: more commands are to follow. */
  readonly typing: "line" | "call" | undefined;
}

/** `record`: the sample becomes an event, and what it shows is learned. Otherwise nothing changes. */
export async function observe(subject: Subject, record: boolean): Promise<Observation> {
  const { terminal, events } = subject;
  const { state, output, pty, touches } = terminal;
  const takenAt = events.now();
  // Output is read after the job is looked at: what the program wrote before it blocked is then sure to be in.
  const job = terminal.sampleJob();
  const sample: Sample = { takenAt, job, unsentBytes: pty.unsentBytes, overtaken: false };
  await terminal.catchUp();
  const { stamp } = terminal;
  const judge = () => {
    const moved = terminal.touches !== touches || terminal.stamp !== stamp || output.fed < output.end;
    sample.overtaken = moved || terminal.exited || subject.typing === "line";
    const at = events.now();
    const { verdict, rule } = verdictOf(state, sample, at);
    return { at, verdict, rule };
  };

  if (state.report) sample.foreground = pty.foregroundName();
  let ruling = judge();
  // The mode is part of a guess, and tells whether a program that waits would hide its input.
  if (ruling.verdict !== "working" || guessNeedsMode(state, sample, ruling.at)) {
    const pid = job?.listener?.pid;
    sample.foreground = pty.foregroundName();
    sample.mode = usualMode(state, pid) ?? (terminal.exited ? undefined : knownMode(state, pid));
    if (!sample.mode) {
      sample.mode = await terminal.mode(pid);
      await terminal.catchUp();
      ruling = judge();
    } else if (!isProof(sample)) ruling = judge();
  }
  const { at, verdict, rule } = ruling;
  const circumstances = verdict === "working" ? {} : circumstancesOf(state, sample);
  const facts = { sample, calmMs: terminal.calmMs, offset: output.fed, moreToType: subject.typing !== undefined };
  if (record && !terminal.exited) events.emit({ type: "sample", sample, verdict, rule }, at);

  // The news of an exit comes from another thread, and a caller who knows of it already must not be told "running".
  if (!subject.ending && (terminal.exited || (verdict === "working" && hasDied(pty.pid))))
    await events.sleep(CATCH_UP_MS);
  return Object.assign(ruling, facts, circumstances);
}
