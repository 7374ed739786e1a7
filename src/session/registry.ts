// All the sessions of one engine: starting them, finding them by id, and reaping the idle and the ended.

import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import { resolve } from "node:path";
import { CallError, quote } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { RequestOf } from "../protocol/requests.ts";
import { type Env, expandTilde, readSettings } from "../protocol/settings.ts";
import { sessionEnvironment } from "../pty/environment.ts";
import { nameOf, programFor } from "../pty/shell.ts";
import { checkLaunch } from "../pty/spawn.ts";
import { Ids } from "./ids.ts";
import { Session } from "./session.ts";

/** Where a call comes from. */
export interface Caller {
  env: Env;
  /** Empty if the caller's folder has been deleted. */
  cwd: string;
}

const NAMES_IN_ERROR = 8;

/** Emits `change` when a session starts or ends. */
export class Registry extends EventEmitter<{ change: [] }> {
  readonly home: string;
  /** The markers, by id, of sessions that an earlier daemon held when it died. */
  readonly lost = new Map<string, string>();
  /** Live sessions in the order they started, and ended ones in the order they ended. */
  readonly #sessions = new Map<string, Session>();
  readonly #ids: Ids;

  constructor(home: string) {
    super();
    this.setMaxListeners(0);
    this.home = home;
    this.#ids = new Ids(home);
  }

  get live(): Session[] {
    return [...this.#sessions.values()].filter((session) => !session.ending);
  }

  get ended(): Session[] {
    return [...this.#sessions.values()].filter((session) => session.ending);
  }

  get(id: string | undefined): Session {
    const session = id === undefined ? undefined : this.#sessions.get(id);
    if (session) return session;
    if (id !== undefined && this.lost.has(id)) {
      throw new CallError(`session ${quote(id)} was lost when the daemon died; start it again`);
    }
    const names = (sessions: Session[]) =>
      sessions
        .slice(-NAMES_IN_ERROR)
        .map((each) => each.id)
        .join(" ");
    const { live, ended } = this;
    const hint =
      live.length > 0
        ? `running: ${names(live)}`
        : ended.length > 0
          ? `ended: ${names(ended)}`
          : "none is running; start one";
    throw new CallError(`${id === undefined ? "id is missing" : `no session ${quote(id)}`}; ${hint}`);
  }

  start(request: RequestOf<"start">, caller: Caller, owner: object): Session {
    const { name, command, args, cols = LIMITS.cols.usual, rows = LIMITS.rows.usual } = request;
    const replaced = name === undefined ? undefined : this.#sessions.get(name);
    if (replaced && !replaced.ending)
      throw new CallError(`session ${quote(replaced.id)} is running; use it, stop it, or choose another name`);
    if (this.live.length >= LIMITS.liveSessions)
      throw new CallError(`at the limit of ${LIMITS.liveSessions} live sessions; stop some`);
    if ((args ?? []).reduce((sum, arg) => sum + Buffer.byteLength(arg), 0) > LIMITS.commandBytes) {
      throw new CallError("args is over the limit of 100 KiB; put it in a script");
    }
    const settings = readSettings(caller.env);
    const folder = expandTilde(request.cwd ?? ".", caller.env);
    if (!caller.cwd && resolve("/a", folder) !== resolve("/b", folder))
      throw new CallError("the caller's folder has been deleted; pass an absolute cwd");
    const cwd = resolve(caller.cwd || "/", folder);
    const marker = randomBytes(12).toString("hex");
    const base = sessionEnvironment({ caller: caller.env, overrides: request.env ?? {}, cwd, home: this.home, marker });
    const program = programFor(command?.trim() ? command : undefined, args, base, this.home);
    const launch = { file: program.file, args: program.args, cwd, env: { ...base, ...program.env }, cols, rows };
    checkLaunch(launch);

    const shown = [command, ...(args ?? [])].filter(Boolean).join(" ") || nameOf(program.file);
    const session = new Session({ id: name ?? this.#ids.next(), command: shown, launch, marker, owner, settings });
    if (replaced) this.#drop(replaced);
    this.lost.delete(session.id);
    this.#sessions.set(session.id, session);
    if (settings.idleSeconds > 0) void stopWhenIdle(session, settings.idleSeconds * 1000);
    void session.ended.then(() => this.#retire(session));
    this.emit("change");
    return session;
  }

  /** Stops every session, and the children that ended ones have left. */
  async close(): Promise<void> {
    const sessions = [...this.#sessions.values()];
    await Promise.all(sessions.filter(({ ending }) => !ending || ending.stillRunning).map((session) => session.stop()));
    for (const session of sessions) this.#drop(session);
  }

  #retire(session: Session): void {
    if (this.#sessions.get(session.id) === session) {
      this.#sessions.delete(session.id);
      this.#sessions.set(session.id, session);
    }
    const { ended } = this;
    let bytes = ended.reduce((sum, { terminal }) => sum + terminal.output.allocatedBytes, 0);
    // The newest always stays, whatever its size: its end has not been read yet.
    for (const [n, oldest] of ended.slice(0, -1).entries()) {
      if (bytes <= LIMITS.endedBytes && ended.length - n <= LIMITS.endedSessions) break;
      bytes -= oldest.terminal.output.allocatedBytes;
      this.#drop(oldest);
    }
    this.emit("change");
  }

  #drop(session: Session): void {
    this.#sessions.delete(session.id);
    session.dispose();
  }
}

async function stopWhenIdle(session: Session, idleMs: number): Promise<void> {
  while (!session.ending) {
    const idleFor = session.watched ? 0 : Math.min(performance.now() - session.usedAt, session.terminal.calmMs);
    if (idleFor < idleMs) await session.terminal.sleep(idleMs - idleFor, false);
    else if ((await session.assess()).verdict) await session.stop();
    // Silent work is not idleness, and the wait for input that may follow it starts afresh.
    else session.usedAt = performance.now();
  }
}
