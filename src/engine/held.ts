// Lets a call's input wait for a person, and sees that afterwards it still goes where it was meant to.

import { isText, plainly, type Stroke } from "../input/strokes.ts";
import { cursorLine, HeldError } from "../session/hold.ts";
import { isSamePlace } from "../session/place.ts";
import type { Session } from "../session/session.ts";

/** C-e and C-u, which empty the line in line editors and in the kernel alike. */
const ERASE = "\x05\x15";
/** C-c, which alone takes back the lines of a command that were already entered. */
const CANCEL = "\x03";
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
  const { shell } = session.terminal.state;
  const { untold } = hold;
  const meant = untold ?? hold.place;
  const looking = monitor.peek().catch(() => undefined);
  const held = await hold.wait(deadline - events.now(), signal);
  if (held || (!untold && session.personInputs === personInputs)) return held;

  // What is meant for a shell waits for the person's command. A question that they have answered is gone for good.
  const limits = (most = Infinity) => ({ timeoutMs: Math.max(0, Math.min(most, deadline - events.now())), signal });
  if (meant.isShell)
    return (await monitor.until(() => shell.done || undefined, limits())) ? undefined : new HeldError();
  const wasHidden = (await looking)?.hiddenInput;
  const rests = (most?: number) => monitor.until(({ verdict }) => verdict !== "working" || undefined, limits(most));
  if (!(await rests(SETTLE_MS)) && !wasHidden && !isSamePlace(meant, hold.place)) await rests();
  return !wasHidden && isSamePlace(meant, hold.place) ? undefined : new HeldError();
}

/** Calls that come meanwhile wait too, or they would overtake the first. */
const erasing = new WeakMap<Session, Promise<unknown>>();

/** New text would run as one with a line that a person left unfinished. True if there was one. */
export async function eraseLeftLine(session: Session, [first]: Stroke[]): Promise<boolean> {
  const { terminal, monitor } = session;
  const isNew = first !== undefined && isText(plainly(first).charAt(0));
  const line = first !== undefined && session.hold.takeLeftLine();
  const command = isNew && session.hold.takeLeftCommand();
  const erases = command || (isNew && line);
  if (erases) {
    const { text } = cursorLine(terminal);
    const { shell } = terminal.state;
    const isGone = () => (command ? shell.prompt?.continues === false : cursorLine(terminal).text !== text);
    session.typist.typeRaw(command ? CANCEL : ERASE);
    const erased = monitor.until(() => isGone() || undefined, { timeoutMs: command ? SETTLE_MS : ERASE_MS });
    erasing.set(
      session,
      erased.catch(() => {}),
    );
  }
  await erasing.get(session);
  return erases;
}
