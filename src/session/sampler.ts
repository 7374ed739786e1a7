// Takes one sample of a session, in the order that makes it safe, and has it judged.

import { hasDied } from "../os/process/procfs.ts";
import { RAW } from "../os/pty/tty-mode.ts";
import { extended } from "../protocol/objects.ts";
import type { Sample } from "../wait/events.ts";
import type { Observation } from "../wait/observation.ts";
import { circumstancesOf, guessNeedsMode, isProof, verdictOf } from "../wait/verdict.ts";
import type { EventStream } from "./event-stream.ts";
import { CATCH_UP_MS, type Terminal } from "./terminal.ts";

/** `line`: a command is half sent. `call`: more is to follow. `shell`: so it is, once a watcher has ended. */
export type Typing = "line" | "call" | "shell" | undefined;

export interface Subject {
  terminal: Terminal;
  events: EventStream;
  /** Set once the program has ended and all its output is in the log. */
  readonly ending: unknown;
  readonly typing: Typing;
}

export class Sampler {
  readonly #subject: Subject;
  /** The last recorded observation, if it proved that only input can wake the job. Most calls begin from one. */
  #proof: { observation: Observation; stamp: number } | undefined;

  constructor(subject: Subject) {
    this.#subject = subject;
  }

  /** `record`: the sample becomes an event, and what it shows is learned. Otherwise nothing changes. */
  async observe(record: boolean): Promise<Observation> {
    const same = this.#repeated();
    if (same) return same;
    const { touches } = this.#subject.terminal;
    const observation = await observeAfresh(this.#subject, record);
    const { verdict, sample, offset } = observation;
    // A mode that `stty` gave can change without a trace.
    const proves = verdict === "ready" && isProof(sample) && sample.mode === RAW;
    if (record) this.#proof = proves ? { observation, stamp: offset + touches } : undefined;
    return observation;
  }

  /** The proof again, if the job has not run since and no byte has passed. */
  #repeated(): Observation | undefined {
    const { terminal, events, typing } = this.#subject;
    const proof = this.#proof;
    if (proof?.stamp !== terminal.stamp || terminal.exited || typing === "line") return undefined;
    const { observation } = proof;
    const { job } = observation.sample;
    const at = events.now();
    if (!job || !terminal.probe?.isStill(job)) return undefined;
    terminal.pty.drain();
    if (proof.stamp !== terminal.stamp) return undefined;
    const sample = extended(observation.sample, { takenAt: at });
    return extended(observation, { at, sample, calmMs: terminal.calmMs, moreToType: typing !== undefined });
  }
}

async function observeAfresh(subject: Subject, record: boolean): Promise<Observation> {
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
    sample.mode = terminal.likelyMode(pid);
    if (!sample.mode) {
      sample.mode = await terminal.mode(pid);
      await terminal.catchUp();
      ruling = judge();
    } else if (!isProof(sample)) ruling = judge();
  }
  const { at, verdict, rule } = ruling;
  const circumstances = verdict === "working" ? {} : circumstancesOf(state, sample);
  const moreToType = subject.typing === "shell" ? verdict !== "watching" : subject.typing !== undefined;
  const facts = { sample, calmMs: terminal.calmMs, offset: output.fed, moreToType };
  if (record && !terminal.exited) events.emit({ type: "sample", sample, verdict, rule }, at);

  // The news of an exit comes from another thread, and a caller who knows of it already must not be told "running".
  if (!subject.ending && (terminal.exited || (verdict === "working" && hasDied(pty.pid))))
    await events.sleep(CATCH_UP_MS);
  return Object.assign(ruling, facts, circumstances);
}
