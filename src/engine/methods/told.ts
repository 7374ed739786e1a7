// What each reader was shown of the last runs: in each live session, and of the last few that have exited.

import { textsOf } from "../../protocol/runs.ts";
import type { LineRange } from "../../protocol/timeline.ts";
import { LATER_LINES, withoutContradicted } from "../../reply/digest/contradicted.ts";
import { NOTHING_TOLD, type Told } from "../../reply/digest/told.ts";
import type { Session } from "../../session/session.ts";

/** A project's tests, linter and build, and the commands between two runs of them. */
const ENDED_SESSIONS = 16;
/** A failure with this much output is worth a hint on how to get less of it next time. */
const LONG_FAILURE_BYTES = 2000;

/** A sub-agent may share this reader, and has seen none of its replies. So a run follows another session's only under the same name. */
class Memory {
  readonly #live = new WeakMap<Session, Told>();
  /** By id, the oldest first. */
  readonly #ended = new Map<string, { work: string; marker: string; told: Told }>();
  /** The last line of the last reply that was compared. A look back at it, or further, shows no later run. */
  readonly #comparedTo = new WeakMap<Session, number>();
  #hinted = false;

  /** A new session under a name takes its memory over, so that none outlasts a run whose replies were only searches. */
  recall(session: Session): Told {
    const last = this.#ended.get(session.id);
    if (last?.marker === session.marker) return last.told;
    this.#ended.delete(session.id);
    if (last?.work === workOf(session)) this.#live.set(session, last.told);
    return this.#live.get(session) ?? NOTHING_TOLD;
  }

  /** After a reply that showed these lines. `told`: what it made of the memory, if it compared them with that. */
  update(session: Session, told: Told | undefined, shown: LineRange[], searched: boolean): void {
    const before = this.recall(session);
    const next = told ?? before;
    if (!told && before.replies.length === 0) return;
    const later = before.replies.length > 0 ? linesAfter(this.#comparedTo.get(session) ?? 0, shown, session) : [];
    const isOld = (reply: string) => before.replies.includes(reply);
    const old = withoutContradicted(next.replies.filter(isOld), later, searched);
    const replies = [...next.replies.filter((reply) => !isOld(reply)), ...old];
    if (told) this.#comparedTo.set(session, shown.at(-1)?.[1] ?? 0);
    this.#keep(session, { ...next, replies });
  }

  #keep(session: Session, told: Told): void {
    if (session.ending?.state === "exit") {
      this.forget(session);
      this.#ended.set(session.id, { work: workOf(session), marker: session.marker, told });
      for (const id of [...this.#ended.keys()].slice(0, -ENDED_SESSIONS)) this.#ended.delete(id);
    } else if (!session.ending) this.#live.set(session, told);
  }

  forget(session: Session): void {
    this.#live.delete(session);
    this.#ended.delete(session.id);
  }

  /** Once, where a command has failed at length, and only sessions of other names have run it before. */
  hints(session: Session): string[] {
    const isLongFailure = session.ending?.exitCode && session.terminal.output.end >= LONG_FAILURE_BYTES;
    if (this.#hinted || !isLongFailure || this.#live.has(session)) return [];
    this.#hinted = [...this.#ended.values()].some(({ work }) => work === workOf(session));
    return this.#hinted ? ["reruns under one name show only changes"] : [];
  }
}

function linesAfter(line: number, shown: LineRange[], { terminal }: Session): string[] {
  return shown.flatMap(([first, last]) =>
    last > line
      ? terminal.output.transcript.runs(Math.max(first, line + 1, last - LATER_LINES), last).flatMap(textsOf)
      : [],
  );
}

const workOf = ({ cwd, command }: Session) => `${cwd}\0${command}`;

const byReader = new WeakMap<object, Memory>();

export function memoryOf(reader: object): Memory {
  const memory = byReader.get(reader) ?? new Memory();
  byReader.set(reader, memory);
  return memory;
}
