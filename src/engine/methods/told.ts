// What each reader was shown of the last runs: in each live session, and of the last few commands that have ended.

import { NOTHING_TOLD, type Told } from "../../reply/digest/told.ts";
import type { Session } from "../../session/session.ts";

/** A project's tests, linter and build, twice over. */
const ENDED_COMMANDS = 8;
/** A failure with this much output is worth a hint on how to get less of it next time. */
const LONG_FAILURE_BYTES = 2000;

/** A sub-agent may share this reader, and has seen none of its replies. So a run follows another session's only under the same name. */
class Memory {
  readonly #live = new WeakMap<Session, Told>();
  /** By folder and command, the oldest first. */
  readonly #ended = new Map<string, { id: string; told: Told }>();
  #hinted = false;

  of(session: Session): Told {
    const last = this.#ended.get(keyOf(session));
    return this.#live.get(session) ?? (last?.id === session.id ? last.told : NOTHING_TOLD);
  }

  keep(session: Session, told: Told): void {
    if (session.ending?.state === "exit") {
      this.forget(session);
      this.#ended.set(keyOf(session), { id: session.id, told });
      for (const key of [...this.#ended.keys()].slice(0, -ENDED_COMMANDS)) this.#ended.delete(key);
    } else if (!session.ending) this.#live.set(session, told);
  }

  forget(session: Session): void {
    this.#live.delete(session);
    this.#ended.delete(keyOf(session));
  }

  /** Once, where a command has failed at length, and a session of another name has run it before. */
  hints(session: Session): string[] {
    const last = this.#ended.get(keyOf(session));
    const isLongFailure = session.ending?.exitCode && session.terminal.output.end >= LONG_FAILURE_BYTES;
    if (this.#hinted || !isLongFailure || !last || last.id === session.id) return [];
    this.#hinted = true;
    return ["reruns under one name show only changes"];
  }
}

const keyOf = ({ cwd, command }: Session) => `${cwd}\0${command}`;

const byReader = new WeakMap<object, Memory>();

export function memoryOf(reader: object): Memory {
  const memory = byReader.get(reader) ?? new Memory();
  byReader.set(reader, memory);
  return memory;
}
