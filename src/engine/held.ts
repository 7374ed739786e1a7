// Lets a call's input wait for a person, and sees that afterwards it still goes where it was meant to.

import { isText, plainly, type Stroke } from "../input/strokes.ts";
import { cursorLine, HeldError } from "../session/hold.ts";
import type { Session } from "../session/session.ts";

/** C-e and C-u, which empty the line in line editors and in the kernel alike. */
const ERASE = "\x05\x15";
/** A hidden line shows no sign of having been erased. */
const ERASE_MS = 300;
/** How long a program gets to act on the last key of a person, which may end it. */
const SETTLE_MS = 1000;

/** Resolves with nothing once the input may be typed. `deadline` is on the session's clock. */
export async function waitForPerson(
  session: Session,
  deadline: number,
  signal: AbortSignal,
): Promise<HeldError | undefined> {
  const { hold, events, monitor, personInputs } = session;
  const { shell, output } = session.terminal.state;
  const reader = () => `${shell.serial} ${shell.prompt !== undefined} ${output.emulator.modes.alternate}`;
  const meant = { reader: reader(), isShell: shell.prompt !== undefined };
  const looking = monitor.peek().catch(() => undefined);
  const held = await hold.pass(deadline - events.now(), signal);
  if (held || session.personInputs === personInputs) return held;

  // What is meant for a shell waits for the person's command. A question that they have answered is gone for good.
  const limits = { timeoutMs: Math.max(0, deadline - events.now()), signal };
  if (meant.isShell) return (await monitor.until(() => shell.done || undefined, limits)) ? undefined : new HeldError();
  const wasHidden = (await looking)?.hiddenInput;
  await monitor.until(({ verdict }) => verdict !== "working" || undefined, {
    ...limits,
    timeoutMs: Math.min(limits.timeoutMs, SETTLE_MS),
  });
  return wasHidden || reader() !== meant.reader ? new HeldError() : undefined;
}

/** Calls that come meanwhile wait too, or they would overtake the first. */
const erasing = new WeakMap<Session, Promise<unknown>>();

/** New text would run as one with a line that a person left unfinished. True if there was one. */
export async function eraseLeftLine(session: Session, [first]: Stroke[]): Promise<boolean> {
  const { terminal, monitor } = session;
  const erases = first !== undefined && session.hold.takeLeftLine() && isText(plainly(first).charAt(0));
  if (erases) {
    const { text } = cursorLine(terminal);
    session.typist.typeRaw(ERASE);
    const erased = monitor.until(() => cursorLine(terminal).text !== text || undefined, { timeoutMs: ERASE_MS });
    erasing.set(
      session,
      erased.catch(() => {}),
    );
  }
  await erasing.get(session);
  return erases;
}
