// A library connection to an engine.

import { callAction, type Engine } from "../engine/engine.ts";
import { hasEnded } from "../protocol/results.ts";
import { homeOf } from "../protocol/settings.ts";
import { type Call, goalOf, LibrarySession, type SessionAnswer, sourceOf } from "./session.ts";
import type { ConnectOptions, Terminals } from "./types.ts";

export async function openTerminals({ daemon = false, env = process.env }: ConnectOptions): Promise<Terminals> {
  const open = async (): Promise<Engine> =>
    daemon
      ? (await import("../daemon/client/connect.ts")).connectToDaemon(env, false)
      : (await import("../engine/local.ts")).openLocal(homeOf(env));
  let engine = open();
  await engine;
  let closed = false;
  const call: Call = async (request) => {
    // If the daemon has died, the next one says which sessions were lost.
    if (!closed) engine = engine.then((last) => (last.closed ? open() : last), open);
    return callAction(await engine, request, { uncut: true, env });
  };
  return {
    async start(command, { until, ...options } = {}) {
      const program = Array.isArray(command) ? { args: command } : { command };
      const answer = (await call({ ...options, ...program, action: "start", until: sourceOf(until) })) as SessionAnswer;
      const session = new LibrarySession(call, answer);
      try {
        await session.check(answer, until);
      } catch (error) {
        // The caller never gets this session, so nobody else would stop it.
        if (!hasEnded(answer.result.session)) await session.stop();
        throw error;
      }
      return session;
    },
    async get(id) {
      return new LibrarySession(call, (await call({ action: "term-size", id })) as SessionAnswer);
    },
    async list() {
      const { result } = await call({ action: "list" });
      return result.kind === "list" ? result.sessions : [];
    },
    async waitAny(sessions, options = {}) {
      const ids = sessions.map(({ id }) => id);
      const answer = (await call({ action: "wait-any", ids, ...goalOf(options) })) as SessionAnswer;
      const first = new LibrarySession(call, answer);
      return { ...(await first.waited(answer, options)), session: sessions[ids.indexOf(first.id)] ?? first };
    },
    async close() {
      closed = true;
      await (await engine.catch(() => undefined))?.close();
    },
  };
}
