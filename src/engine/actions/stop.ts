// stop: ends one session's whole process tree, or all that this client started; or only sends a signal.
// kill-server: ends them all, and the engine too.

import { ProcessTree } from "../../os/process/process-tree.ts";
import { signalNamed } from "../../os/process/signals.ts";
import { CallError, quote } from "../../protocol/errors.ts";
import type { RequestOf } from "../../protocol/requests.ts";
import { type Leftovers, type Result, withNotes } from "../../protocol/results.ts";
import { NOTHING } from "../../session/given.ts";
import type { Session } from "../../session/session.ts";
import { untoldFailures } from "../../session/status.ts";
import { answerHeld, exchange } from "../exchange.ts";
import { unmentionedFailure } from "../mentions.ts";
import { readUnread } from "../reads.ts";
import type { Context } from "./context.ts";

/** How long a program gets to show what a signal did to it. Many do nothing visible, and would use up a full wait. */
const AFTER_SIGNAL_SECONDS = 1;
/** How long a signal waits for a person to finish. */
const HELD_MS = 3000;
/** Any other ends or suspends the job, and lines that wait for its end are dropped, as by C-c. */
const MESSAGES = ["SIGCONT", "SIGWINCH", "SIGUSR1", "SIGUSR2"];
/** Of the sessions that a `stop` with no id has ended or spared. */
const MOST_NAMED = 12;

export async function stop({ id, signal }: RequestOf<"stop">, context: Context): Promise<Result> {
  const { registry, client } = context;
  if (signal !== undefined) return sendSignal(registry.get(id), signalNamed(signal), context);
  if (id === undefined) return stopAll(context, (session) => client.operator || session.owner === client);
  const marker = registry.lost.get(id);
  if (marker !== undefined) {
    registry.lost.delete(id);
    const leftovers = await new ProcessTree(marker).end();
    return { kind: "stopped", stopped: 1, others: 0, leftovers, notes: ["lost when the daemon died"] };
  }
  const session = registry.get(id);
  const position = client.reader.positionIn(session);
  // Now, as a job that this ends fails too.
  const failures = context.forModel && position.state ? untoldFailures(session, position, NOTHING) : {};
  const [leftovers] = await Promise.all([stopFor(context, session), registry.endStrays((stray) => stray.id === id)]);
  const status = { ...(await session.endedStatus()), ...failures };
  const spared = context.namesSpared ? registry.live.filter((each) => each !== session && each.owner === client) : [];
  const result: Result = { kind: "session", session: session.info(status), parts: [], leftovers };
  return withNotes(result, spared.length > 0 ? [`not stopped: ${namesOf(spared)}`] : []);
}

function namesOf(sessions: Session[]): string {
  const ids = sessions.slice(0, MOST_NAMED).map(({ id }) => id);
  return [...ids, ...(sessions.length > ids.length ? [`+${sessions.length - ids.length}`] : [])].join(" ");
}

export async function killServer(_request: unknown, context: Context): Promise<Result> {
  const { registry, client } = context;
  const others = registry.live.filter(({ owner }) => !client.operator && owner !== client);
  if (others.length > 0) {
    throw new CallError(
      `other clients have live sessions (${others
        .slice(0, 8)
        .map(({ id }) => id)
        .join(" ")}); stop without id ends yours`,
    );
  }
  const result = await stopAll(context, () => true);
  context.shutDown();
  return result;
}

/** Its end is no news to the one who stops it, not even in the reply to a parallel call. */
function stopFor({ client }: Context, session: Session): Promise<Leftovers> {
  client.reader.move(session, { mentioned: { ended: true } });
  return session.stop();
}

async function stopAll(context: Context, chosen: (session: Pick<Session, "owner">) => boolean): Promise<Result> {
  const { registry } = context;
  const sessions = [...registry.live, ...registry.ended.filter(({ ending }) => ending?.stillRunning)].filter(chosen);
  // Now, as a job that this ends fails too.
  const failures = context.forModel ? sessions.flatMap((session) => failureNote(session, context)) : [];
  const [each] = await Promise.all([
    // This reply gives no session's status, so an end that came by itself is left to be mentioned.
    Promise.all(sessions.map((session) => (session.terminal.exited ? session.stop() : stopFor(context, session)))),
    registry.endStrays(chosen),
  ]);
  const leftovers = {
    survivors: each.flatMap(({ survivors }) => survivors),
    spared: each.flatMap(({ spared }) => spared),
  };
  // Sub-agents share their parent's connection, and so its sessions.
  const notes = context.forModel && sessions.length > 0 ? [namesOf(sessions), ...failures] : [];
  return { kind: "stopped", stopped: sessions.length, others: registry.live.length, leftovers, notes };
}

function failureNote(session: Session, { client }: Context): string[] {
  const failed = unmentionedFailure(session, client.reader.positionIn(session));
  return failed ? [`${session.id}: status ${failed.status}`] : [];
}

async function sendSignal(session: Session, signal: NodeJS.Signals, context: Context): Promise<Result> {
  const { terminal } = session;
  if (terminal.exited) throw new CallError(`session ${quote(session.id)} has ended; there is nothing to signal`);
  const held = await session.hold.pass(HELD_MS, context.signal);
  if (held) return answerHeld(session, held, readUnread({}), context);
  if (!MESSAGES.includes(signal)) {
    session.typist.abortCalls(new CallError(`${signal} came after it`));
    context.client.reader.amend(session, { talksTo: undefined });
  }
  await terminal.signal(signal);
  return exchange(session, { wait: { timeout: AFTER_SIGNAL_SECONDS }, read: readUnread({}) }, context);
}
