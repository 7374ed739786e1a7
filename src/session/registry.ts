// All the sessions of one engine: starting them, finding them by id, and reaping the idle and the ended.

import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import { resolve } from "node:path";
import { checkHeadroom } from "../os/process/headroom.ts";
import { endMarked } from "../os/process/strays.ts";
import { checkLaunch } from "../os/pty/spawn.ts";
import { sessionEnvironment } from "../os/shell/environment.ts";
import { nameOf, programFor } from "../os/shell/shell.ts";
import { CallError, quote } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { RequestOf } from "../protocol/requests.ts";
import { type Env, expandTilde, readSettings } from "../protocol/settings.ts";
import { stopWhenIdle } from "./idle.ts";
import { Ids } from "./ids.ts";
import { Session } from "./session.ts";

/** Where a call comes from. */
export interface Caller {
  env: Env;
  /** Empty if the caller's folder has been deleted. */
  cwd: string;
}

const NAMES_IN_ERROR = 8;
/** How many reaped sessions are remembered by id or marker, at some tens of bytes each. */
const REMEMBERED = 1000;

/** Emits `change` when a session starts or ends. */
export class Registry extends EventEmitter<{ change: [] }> {
  readonly home: string;
  /** The markers, by id, of sessions that an earlier daemon held when it died. */
  readonly lost = new Map<string, string>();
  /** Live sessions in the order they started, and ended ones in the order they ended. */
  readonly #sessions = new Map<string, Session>();
  readonly #ids: Ids;
  readonly #endedAt = new WeakMap<Session, number>();
  /** The ids of ended sessions that have had to make room. */
  readonly #reaped = new Set<string>();
  /** Sessions that are no longer listed, but had children running, by marker. */
  readonly #strays = new Map<string, { id: string; owner: object }>();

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

  /** A session has ended by itself, and nobody has read it since. */
  get hasUnreadEnd(): boolean {
    return this.ended.some((each) => each.ending?.state !== "stopped" && each.usedAt < (this.#endedAt.get(each) ?? 0));
  }

  /** Every process that this engine answers for carries one of these. */
  get markers(): string[] {
    return [...this.#withProcesses.map(({ marker }) => marker), ...this.#strays.keys()];
  }

  get #withProcesses(): Session[] {
    return [...this.#sessions.values()].filter(({ ending }) => !ending || ending.stillRunning);
  }

  find(id: string): Session | undefined {
    return this.#sessions.get(id);
  }

  get(id: string | undefined): Session {
    const session = id === undefined ? undefined : this.#sessions.get(id);
    if (session) return session;
    if (id !== undefined && this.lost.has(id)) {
      throw new CallError(`session ${quote(id)} was lost when the daemon died; start it again`);
    }
    if (id !== undefined && this.#reaped.has(id)) {
      const limit = `${LIMITS.endedSessions} ended sessions or ${LIMITS.endedBytes / 1024 / 1024} MiB`;
      throw new CallError(`session ${quote(id)} has ended and its log is gone (limit: ${limit}); start it again`);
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

  /** `keepsLog`: an ended session that had this name stays readable, under a new id. */
  start(request: RequestOf<"start">, caller: Caller, owner: object, keepsLog = false): Session {
    const { name, command, args, cols = LIMITS.cols.usual, rows = LIMITS.rows.usual } = request;
    const replaced = name === undefined ? undefined : this.#sessions.get(name);
    if (replaced && !replaced.ending)
      throw new CallError(`session ${quote(replaced.id)} is running; use it, stop it, or choose another name`);
    if (this.live.length >= LIMITS.liveSessions)
      throw new CallError(`at the limit of ${LIMITS.liveSessions} live sessions; stop some`);
    if ((args ?? []).reduce((sum, arg) => sum + Buffer.byteLength(arg), 0) > LIMITS.commandBytes) {
      throw new CallError("args is over the limit of 100 KiB; put it in a script");
    }
    checkHeadroom();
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
    if (replaced && keepsLog) this.#rename(replaced);
    else if (replaced) this.#drop(replaced);
    const lost = this.lost.get(session.id);
    if (lost) keepRecent(this.#strays.set(lost, { id: session.id, owner }));
    this.lost.delete(session.id);
    this.#sessions.set(session.id, session);
    if (settings.idleSeconds > 0) void stopWhenIdle(session, settings.idleSeconds * 1000);
    void session.ended.then(() => this.#retire(session));
    this.emit("change");
    return session;
  }

  /** Ends what was left by chosen sessions that have been reaped, or whose name has been used again. */
  async endStrays(chosen: (session: { id: string; owner: object }) => boolean): Promise<void> {
    const markers = [...this.#strays].filter(([, session]) => chosen(session)).map(([marker]) => marker);
    for (const marker of markers) this.#strays.delete(marker);
    await endMarked(markers);
  }

  /** Stops every session, and the children that ended or lost ones have left. */
  async close(): Promise<void> {
    const unlisted = endMarked([...this.#strays.keys(), ...this.lost.values()]);
    await Promise.all([unlisted, ...this.#withProcesses.map((session) => session.stop())]);
    for (const session of [...this.#sessions.values()]) this.#drop(session);
  }

  #rename(session: Session): void {
    this.#sessions.delete(session.id);
    if (session.ending?.stillRunning)
      keepRecent(this.#strays.set(session.marker, { id: session.id, owner: session.owner }));
    session.id = this.#ids.next();
    session.replaced = true;
    this.#sessions.set(session.id, session);
  }

  #retire(session: Session): void {
    this.#endedAt.set(session, session.events.now());
    if (this.#sessions.get(session.id) === session) {
      this.#sessions.delete(session.id);
      this.#sessions.set(session.id, session);
    }
    const { ended } = this;
    let bytes = ended.reduce((sum, each) => sum + each.allocatedBytes, 0);
    // The newest always stays, whatever its size: its end has not been read yet.
    for (const [n, oldest] of ended.slice(0, -1).entries()) {
      if (bytes <= LIMITS.endedBytes && ended.length - n <= LIMITS.endedSessions) break;
      bytes -= oldest.allocatedBytes;
      this.#drop(oldest);
      keepRecent(this.#reaped.add(oldest.id));
    }
    this.emit("change");
  }

  #drop(session: Session): void {
    this.#sessions.delete(session.id);
    if (session.ending?.stillRunning)
      keepRecent(this.#strays.set(session.marker, { id: session.id, owner: session.owner }));
    session.dispose();
  }
}

function keepRecent(recent: Set<string> | Map<string, unknown>): void {
  const [oldest = ""] = recent.keys();
  if (recent.size > REMEMBERED) recent.delete(oldest);
}
