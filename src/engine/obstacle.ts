// Keeps a model's text from a program that it was not meant for: things have changed since the last reply that it saw.

import { CallError, quote } from "../protocol/errors.ts";
import type { ReadPosition } from "../read/position.ts";
import { asksAnother } from "../read/seen-question.ts";
import type { Session } from "../session/session.ts";
import type { Check } from "../session/typing-call.ts";
import type { ShellCommand } from "../wait/events.ts";
import { interrupts } from "../wait/last-input.ts";
import type { WaitState } from "../wait/state.ts";
import type { Context } from "./actions/context.ts";

/** A command that ends this soon after its input was told to, if it ends well or that input was an interrupt. */
const LEAVES_MS = 1000;

/** The shell command that a reader who is answered now believes to be reading. */
export function talksTo(
  { shell, input, output }: WaitState,
  before: ReadPosition,
  wantsInput: boolean,
): number | undefined {
  const { prompt, running, serial } = shell;
  const runs = prompt ? prompt.line <= input.line && prompt.line < output.transcript.tail().cursor.line : running;
  return runs && (wantsInput || before.talksTo === serial + 1) ? serial + 1 : undefined;
}

/** Why nothing is to be typed now. It is kept for the calls that follow this one unseen. */
export function noteObstacle(session: Session, { client: { reader }, forModel, follows }: Context): string | undefined {
  if (!forModel) return undefined;
  const position = reader.positionIn(session);
  const obstacle = (follows && position.obstacle) || findObstacle(session, position, session.typedBy === reader);
  if (obstacle !== position.obstacle) reader.amend(session, { obstacle });
  return obstacle;
}

export class ObstacleError extends CallError {}

/**
 * The same check, for just before the first key: a program's end, or its next question, may be in output that is only taken
 * in by then. Behind this client's own input, the typist knows who is to read the next line.
 */
export function lastCheck(session: Session, context: Context): Check {
  const { reader } = context.client;
  const { state } = session.terminal;
  const calledAfter = state.input.at;
  // The call may have its reply while its text waits, and the reader's position then moves on.
  const position = reader.positionIn(session);
  const hasTypedSince = (at: number) => state.input.at !== at && session.typedBy === reader;
  const belief = () => {
    if (!context.forModel || position.talksTo === undefined) return undefined;
    if (position.ready && !hasTypedSince(position.inputAt)) return "waits";
    return position.talksTo === state.shell.serial + 1 && session.typedBy === reader ? "busy" : undefined;
  };
  const run = () => {
    if (hasTypedSince(calledAfter)) return;
    const ended = belief() === "waits" ? endedReader(state, position) : undefined;
    const obstacle = noteObstacle(session, context) ?? (ended && hasEnded(ended));
    if (obstacle) throw new ObstacleError(obstacle);
    if (context.condense && !hasTypedSince(position.inputAt) && asksAnother(state, position.question))
      throw new ObstacleError("it asks something else now");
  };
  const refuseIfUnread = (why: string) => {
    if (position.offset < state.output.end) throw new ObstacleError(why);
  };
  const sawNoQuestion =
    (position.state === "running" || position.state === "matched") && !position.ready && position.ports.length === 0;
  return { belief, run, refuseIfUnread, sawNoQuestion };
}

function findObstacle(session: Session, position: ReadPosition, typedLast: boolean): string | undefined {
  const { input } = session.terminal.state;
  if (position.hiddenInput) {
    if (session.personInputs > position.personInputs) return "a person has answered the password prompt";
    if (!typedLast && input.at > position.inputAt) return "another client has answered the password prompt";
  }
  if (position.typing?.some(({ cutOff }) => cutOff)) return "the input before it stopped short";
  const command = endedReader(session.terminal.state, position);
  if (!command) return undefined;
  const wantedMore = (position.ready || position.state === "quiet") && position.inputAt === input.at;
  const asTold = (command.status === 0 || interrupts(input.text)) && command.endedAt - input.at < LEAVES_MS;
  return typedLast && !wantedMore && asTold ? undefined : hasEnded(command);
}

/** For a read, which may well have waited for that program's end, but not for its failure. */
export function failedReader(state: WaitState, position: ReadPosition): string | undefined {
  const command = endedReader(state, position);
  return command?.status ? hasEnded(command) : undefined;
}

function endedReader({ shell }: WaitState, { talksTo }: ReadPosition): ShellCommand | undefined {
  return shell.commands.findLast(({ serial }) => serial === talksTo);
}

const hasEnded = ({ text }: ShellCommand) => `${quote(text, 30)} has ended`;
