// The last step of an exchange: reads, and moves the reader's position in the same turn.

import { extended } from "../protocol/objects.ts";
import { type Part, type Result, type Status, withNotes } from "../protocol/results.ts";
import { dependsOnMode, type TakesKeys } from "../read/painted.ts";
import type { ReadPosition, WaitUnderWay } from "../read/position.ts";
import { questionAfter, questionAt } from "../read/seen-question.ts";
import { noMatchText } from "../reply/status.ts";
import type { Session } from "../session/session.ts";
import { statusAt, untoldFailures } from "../session/status.ts";
import type { Outcome } from "../session/wait.ts";
import { isWaiting } from "../wait/observation.ts";
import type { Context } from "./actions/context.ts";
import { hiddenLogNotes } from "./hidden-logs.ts";
import { failedReader, talksTo } from "./obstacle.ts";
import { olderOutputNotes } from "./older-output.ts";
import type { Read } from "./reads.ts";
import { roleOf } from "./roles.ts";
import { typingNotes } from "./typing.ts";
import type { Waited } from "./waits.ts";

export type SessionResult = Extract<Result, { kind: "session" }>;

/** Longer than the pauses of a program that is getting on. */
const NOTED_SILENCE_MS = 3000;

/** Reads what a wait has brought, and notes in the reader's position what it has now been told. */
export async function answer(
  session: Session,
  { outcome, missed, awaited, given, ports, ending, notes: ofWait = [] }: Waited,
  read: Read,
  context: Context,
  { underWay, causedFrom }: { underWay?: WaitUnderWay; causedFrom?: number } = {},
): Promise<SessionResult> {
  const { reader } = context.client;
  const { output, state } = session.terminal;
  const waiting = !ending && isWaiting(outcome.now);
  const raw = await takesKeys(session, reader.positionIn(session), waiting);

  // From here to the move nothing may wait, or a parallel call would be given the same lines.
  context.signal.throwIfAborted();
  const present = reader.positionIn(session);
  // A search hides what it passes over, so it neither takes lines from a parallel call nor loses its own to one.
  const began = underWay?.began ?? present;
  const position = read.searches && began.offset < present.offset ? began : present;
  const moves = !underWay?.end() || !read.searches;
  const matched = outcome.state === "matched";
  const reading = read({ session, position, waiting, raw, matched, given, causedFrom }, context);
  const noStatus = waiting && outcome.now.noStatus;
  const status: Status = extended(ending ?? statusAt(session, outcome.now), untoldFailures(session, position, given));
  if (!ending) status.state = outcome.state;
  if (ports) status.ports = ports;
  if (noStatus && !position.noStatus) status.noStatus = noStatus;
  if (session.personInputs > position.personInputs) status.personTyped = true;
  const ready = waiting && outcome.now.verdict === "ready";
  const question = waiting && context.condense ? questionAt(state, ready) : undefined;
  const told: Partial<ReadPosition> = {
    state: status.state,
    waitedTo: output.fed,
    command: state.shell.serial,
    personInputs: session.personInputs,
    inputAt: state.input.at,
    ports: ports ?? (status.state === "ready" ? [] : position.ports),
    noStatus: noStatus || (position.noStatus && !state.shell.prompt),
    ready,
    question: questionAfter(position.question, question, position.inputAt !== state.input.at),
    hiddenInput: status.hiddenInput,
    talksTo: talksTo(state, position, waiting && outcome.now.verdict !== "watching"),
    obstacle: present.obstacle ?? (causedFrom === undefined ? failedReader(state, present) : undefined),
    typing: present.typing?.filter(({ done }) => !done),
    ...reading.change,
  };
  const untyped = typingNotes(session, present);
  if (moves) {
    context.onUndelivered(reader.move(session, told));
    const role = roleOf(session, context.client);
    if (role === "driver" || (role === "successor" && context.forModel))
      context.onUndelivered(session.given.add({ line: lastLineOf(told), command: state.shell.serial }));
  }

  const parts: Part[] = await reading.parts;
  const foundNothing = !missed && reading.foundNothing?.(parts);
  const unsearched = foundNothing && parts.some(({ kind }) => kind === "gone");
  if (missed) Object.assign(status, missed);
  else if (foundNothing && !unsearched) status.noMatch = true;
  const undrawn =
    ending && output.fed < output.end ? [`${output.end - output.fed} bytes still to draw: read again`] : [];
  const silent = context.condense && status.state === "running" && !ports ? silenceNotes(parts, outcome) : [];
  const notes = [
    ...ofWait,
    ...undrawn,
    ...silent,
    ...(context.condense && causedFrom !== undefined ? olderOutputNotes(parts, causedFrom, status) : []),
    ...(unsearched ? [noMatchText(true)] : []),
    ...(foundNothing && read.grep ? hiddenLogNotes(session, read.grep, context) : []),
    ...(reading.notes ?? []),
    ...(reading.notesOn?.(parts).filter((note) => !ofWait.includes(note)) ?? []),
  ];
  const isOfLog = !read.searches && parts.every(({ kind }) => kind === "log" || kind === "page" || kind === "gone");
  const result: SessionResult = { kind: "session", session: session.info(status), parts, notes };
  if (context.condense && isOfLog) result.awaited = awaited?.();
  return untyped.length > 0 ? withNotes({ ...result, untyped: true }, untyped) : result;
}

/** New lines and `running` look like progress, also where the last of them came long ago. And an endless loop looks like a wait. */
function silenceNotes(parts: Part[], { now: { calmMs }, computes }: Outcome): string[] {
  if (calmMs < NOTED_SILENCE_MS) return [];
  const hasLines = parts.some((part) => (part.kind === "log" || part.kind === "page") && part.runs.length > 0);
  return [...(hasLines ? [`silent ${Math.floor(calmMs / 1000)}s`] : []), ...(computes ? ["using CPU"] : [])];
}

/** Whether the terminal may be in raw mode. It is asked only where the reply depends on it. */
async function takesKeys({ terminal }: Session, position: ReadPosition, waiting: boolean): Promise<TakesKeys> {
  if (!dependsOnMode(terminal.state, position, waiting)) return false;
  const mode = await terminal.mode();
  return mode ? !mode.canonical : waiting && !terminal.exited && "perhaps";
}

function lastLineOf({ unfinished = 0 }: Partial<ReadPosition>): number {
  return unfinished - 1;
}
