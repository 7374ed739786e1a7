// One call of the tool: from a model's arguments to the text of the reply.

import { callAction, type Engine } from "../engine/engine.ts";
import { CallError, messageOf } from "../protocol/errors.ts";
import { readToolCall } from "../protocol/lenient.ts";
import { LIMITS } from "../protocol/limits.ts";
import { type Env, readSettings } from "../protocol/settings.ts";

export class Tool {
  readonly #env: Env;
  #engine: Promise<Engine> | undefined;
  /** To be said once, in the next reply. */
  #news: string[] = [];

  constructor(env: Env) {
    this.#env = env;
  }

  /** Rejects with one line for a wrong call. */
  async call(input: unknown, signal: AbortSignal): Promise<string> {
    const { request, notes } = readToolCall(input);
    const { maxWaitSeconds = LIMITS.mcpWaitSeconds, condense, replyBytes } = readSettings(this.#env);
    const asked: { timeout?: number; until?: string; action: string } = request;
    const waits = asked.until !== undefined || asked.action === "start" || asked.action === "stdin";
    const seconds = asked.timeout ?? (waits ? LIMITS.defaultWaitSeconds : 0);
    if (seconds > maxWaitSeconds) asked.timeout = maxWaitSeconds;
    const engine = await this.#open();
    const news = this.#news.splice(0);
    try {
      const { body, status } = await callAction(engine, request, {
        signal,
        notes: [...notes, ...news],
        env: this.#env,
        condense,
        replyBytes,
      });
      if (request.action === "kill-server") await this.close();
      return body ? `${body}\n${status}` : status;
    } catch (error) {
      // Without the daemon, "no session" has a cause that the caller needs.
      if (error instanceof CallError && news.length > 0) throw new CallError(`${error.message} (${news.join("; ")})`);
      this.#news.push(...news);
      throw error;
    }
  }

  async close(): Promise<void> {
    const engine = this.#engine;
    this.#engine = undefined;
    await engine?.then((open) => open.close());
  }

  /** Calls pass through here in the order they came, which is the order they type in. */
  #open(): Promise<Engine> {
    const previous = this.#engine;
    this.#engine = previous ? previous.then((engine) => (engine.closed ? this.#connect() : engine)) : this.#connect();
    return this.#engine;
  }

  /** The emulator and the pty are loaded only where sessions live. */
  async #connect(): Promise<Engine> {
    const { daemon, home } = readSettings(this.#env);
    let why = "";
    try {
      if (daemon) return await (await import("../daemon/client/connect.ts")).connectToDaemon(this.#env, false);
    } catch (error) {
      why = ` (${messageOf(error)})`;
    }
    this.#news = [`no daemon: sessions end with this server${why}`];
    return (await import("../engine/local.ts")).openLocal(home);
  }
}
