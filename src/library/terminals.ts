// A library connection to an engine.

import { callAction } from "../daemon/engine.ts";
import { hasEnded } from "../protocol/results.ts";
import { homeOf } from "../protocol/settings.ts";
import { type Call, LibrarySession, type SessionAnswer, sourceOf } from "./session.ts";
import type { ConnectOptions, Terminals } from "./types.ts";

export async function openTerminals({ daemon = false, env = process.env }: ConnectOptions): Promise<Terminals> {
  const engine = daemon
    ? await (await import("../daemon/connect.ts")).connectToDaemon(env, false)
    : (await import("../daemon/local.ts")).openLocal(homeOf(env));
  const call: Call = (request) => callAction(engine, request, { uncut: true, env });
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
    close: () => engine.close(),
  };
}
