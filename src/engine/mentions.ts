// Notes about a client's other sessions: one has ended, failed or asks for a password, and no reply has said so.

import { hasEnded, type Result } from "../protocol/results.ts";
import type { ReadPosition } from "../read/position.ts";
import { isError } from "../reply/digest/classify.ts";
import { stateText } from "../reply/status.ts";
import type { Session } from "../session/session.ts";
import { statusAt } from "../session/status.ts";
import { CALM } from "../wait/timings.ts";
import { namesSecret } from "../wait/wording.ts";
import type { Context } from "./actions/context.ts";

type Mentioned = ReadPosition["mentioned"];

/** The rest come with the next reply. */
const MOST_MENTIONS = 4;

/** The sessions that this client has started, typed into or read. */
export function sessionsOf({ registry, client }: Pick<Context, "registry" | "client">): Session[] {
  const isOurs = (session: Session) =>
    session.owner === client || client.reader.positionIn(session).state !== undefined;
  return [...registry.ended, ...registry.live].filter(isOurs);
}

export function knowsEnd(position: ReadPosition, listCounts = true): boolean {
  const { ended, listed } = position.mentioned;
  return (ended === true && (listCounts || !listed)) || hasReadEnd(position);
}

/** A reply of its own has told it, and not only a note or a list. */
export const hasReadEnd = ({ state }: ReadPosition) => state !== undefined && hasEnded({ state });

export async function mentionsAfter(result: Result, context: Context): Promise<string[]> {
  const { reader } = context.client;
  const shown = result.kind === "session" ? [result.session] : result.kind === "list" ? result.sessions : [];
  const notes: string[] = [];
  for (const session of sessionsOf(context)) {
    // A call that is waiting on it will say it better.
    if (notes.length >= MOST_MENTIONS || reader.isReading(session)) continue;
    const listed = shown.find(({ id }) => id === session.id);
    if (!listed && !session.ending) await catchUpBriefly(session);
    const found = await untold(session, () => reader.positionIn(session));
    if (!found || (listed && !hasEnded(listed) && session.ending)) continue;
    const mentioned = { ...reader.positionIn(session).mentioned, ...found.mentioned };
    if (found.mentioned.ended && result.kind === "list" && listed) mentioned.listed = true;
    context.onUndelivered(reader.move(session, { mentioned }));
    const isInState = found.mentioned.ended || found.mentioned.offset !== undefined;
    // A list gives no command's status.
    const isInStatus = result.kind === "session" && found.note === `status ${listed?.commandStatus}`;
    const isShown = listed && (isInState || isInStatus);
    if (found.note && !isShown) notes.push(`${session.id}: ${found.note}`);
  }
  return notes;
}

/** The reply waits for an exit to be worked through, but for no other session's flood. */
async function catchUpBriefly({ terminal, monitor }: Session): Promise<void> {
  if (terminal.exited) await monitor.peek();
  else if (!terminal.output.behind) await terminal.catchUp(0);
}

/** The first of its shell's commands to have failed with no reply saying so. */
export function unmentionedFailure({ terminal }: Session, { command, mentioned }: ReadPosition) {
  const after = Math.max(command, mentioned.command ?? 0);
  return terminal.state.shell.commands.find(({ serial, status }) => serial > after && status !== 0);
}

async function untold(
  session: Session,
  position: () => ReadPosition,
): Promise<{ note?: string; mentioned: Mentioned } | undefined> {
  const { output, state } = session.terminal;
  if (session.ending)
    return knowsEnd(position()) ? undefined : { note: stateText(session.ending), mentioned: { ended: true } };
  const { waitedTo, ports, mentioned, state: told } = position();
  const failed = unmentionedFailure(session, position());
  if (failed) return { note: `status ${failed.status}`, mentioned: { command: failed.serial } };

  // Only a new prompt that is not the shell's is worth a look at the terminal's mode.
  const offset = output.fed;
  if (offset === mentioned.offset || (offset === waitedTo && told !== "running")) return undefined;
  const { cursor, texts } = output.transcript.tail();
  const run = state.runs.restarts.all.at(-1)?.at ?? 0;
  if (ports.length > 0 && run !== mentioned.crashedRun && (await hasCrashed(session)))
    return { note: `:${ports[0]} closed`, mentioned: { crashedRun: run, closed: { offset, waitedTo } } };
  const { closed } = mentioned;
  if (closed?.waitedTo === waitedTo && offset > closed.offset && (await session.ports()).includes(ports[0] ?? 0))
    return { note: `listening :${ports[0]}`, mentioned: { closed: undefined } };
  const mayAsk = cursor.before !== "" || namesSecret(texts.findLast(Boolean) ?? "");
  if (state.shell.prompt?.line === cursor.line || output.emulator.modes.alternate || !mayAsk) return undefined;
  const now = await session.monitor.peek();
  if (now.verdict === "working" || position().mentioned.offset === offset) return undefined;
  return { note: statusAt(session, now).hiddenInput ? "hidden input" : undefined, mentioned: { offset } };
}

/** A server under a watcher has died, and the session lives on. A restart closes the ports too, but reports no error. */
async function hasCrashed(session: Session): Promise<boolean> {
  const { state, output, calmMs } = session.terminal;
  if (calmMs < CALM.watcher || !(state.mayWatch || state.isAtClosingLine)) return false;
  const { first, texts } = output.transcript.tail();
  const { line = 0, seen = [] } = state.runs.restarts.all.at(-1)?.before ?? {};
  const ofLastRun = texts.filter((text, n) => first + n >= line && text !== seen[first + n - line]);
  return ofLastRun.some(isError) && (await session.ports()).length === 0;
}
