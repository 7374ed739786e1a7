// One call of the tool: from a model's arguments to the text of the reply.

import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { type CallOptions, callAction, type Engine, presentFolder, withNote } from "../engine/engine.ts";
import type { AgentCaller } from "../os/shell/agent-caller.ts";
import { CallError, messageOf } from "../protocol/errors.ts";
import type { ToolCall } from "../protocol/lenient.ts";
import { LIMITS } from "../protocol/limits.ts";
import { type Env, readSettings, type Settings } from "../protocol/settings.ts";
import { type ClientTraits, longestWaitSeconds } from "./clients.ts";
import { type Made, makeSteps } from "./make-steps.ts";
import { readSteps } from "./read-steps.ts";
import { type Awaiting, type Call, isLive, startAndAwait, whyNotAwaited } from "./start-and-await.ts";
import { UnseenReplies } from "./unseen-replies.ts";
import { WaitLimit } from "./wait-limit.ts";

interface CallContext {
  signal: AbortSignal;
  client: ClientTraits;
  /** The client is being told of this call's progress. */
  withProgress: boolean;
}

export class Tool {
  readonly #env: Env;
  readonly #unseen = new UnseenReplies();
  #settings: Settings | undefined;
  #engine: Promise<Engine> | undefined;
  #caller: Promise<AgentCaller> | undefined;
  /** To be said once, in the next reply. */
  #news: string[] = [];

  constructor(env: Env) {
    this.#env = env;
  }

  /** Rejects with one line for a wrong call. */
  async call(input: unknown, { signal, client, withProgress }: CallContext): Promise<string> {
    const steps = readSteps(input);
    this.#settings ??= readSettings(this.#env);
    const { maxWaitSeconds, replyBytes, condense = client.agent } = this.#settings;
    const cameAt = performance.now();
    this.#caller ??= import("../os/shell/agent-caller.ts").then(({ agentCaller }) => agentCaller(this.#env));
    // Every call waits for both, so that calls keep their order.
    const [engine, caller] = await Promise.all([this.#open(), this.#caller]);
    const since = maxWaitSeconds === undefined ? cameAt : performance.now();
    const secondsLeft = () =>
      (maxWaitSeconds ?? longestWaitSeconds(client, withProgress)) - Math.floor((performance.now() - since) / 1000);
    const options = { signal, env: caller.env, cwd: sessionFolder(), condense };
    return this.#unseen.during((inTurn) =>
      makeSteps(steps, {
        make: (step, bytes = replyBytes) => {
          if (step.request.action === "start") this.#news.push(...caller.notes.splice(0));
          const seconds = Math.max(1, secondsLeft());
          return inTurn(step, (follows) =>
            this.#make(engine, step, seconds, { ...options, replyBytes: bytes, follows }),
          );
        },
        pageBytes: replyBytes ?? (condense ? LIMITS.pageBytes.condensed : LIMITS.replyBytes),
        hasTime: () => secondsLeft() > 0,
      }),
    );
  }

  async #make(engine: Engine, step: ToolCall, longestSeconds: number, options: CallOptions): Promise<Made> {
    const { request, notes, timeoutInMs, awaits, trimsCommand, namesSpared } = step;
    const limit = new WaitLimit(request, longestSeconds, timeoutInMs);
    const news = this.#news.splice(0);
    try {
      const startedAt = performance.now();
      const said = [...notes, ...news];
      const overtime = options.condense ? limit.overtimeSeconds : undefined;
      const call: Call = (each, form) =>
        callAction(engine, each, {
          notes: form.uncut ? [] : said.splice(0),
          longestSeconds: overtime,
          ...options,
          ...form,
        });
      const asked = limit.request;
      const awaited = asked.action === "start" && awaits && options.condense && (await isLive(call, awaits));
      if (asked.action === "start" && awaits && !awaited && !asked.name)
        said.unshift(await whyNotAwaited(call, awaits));
      const { body, status, result, ofCommand, isGlance }: Awaiting = await (awaited
        ? startAndAwait(call, asked, { id: awaits, trimsCommand }, overtime, options.replyBytes)
        : call(asked, { namesSpared }));
      if (news.length > 0) options.signal?.addEventListener("abort", () => this.#news.push(...news));
      if (request.action === "kill-server") await this.close();
      const note = limit.noteAfter(performance.now() - startedAt, result);
      const line = withNote(status, note);
      // For the timeline, which has the reply as the model got it. An older daemon has none.
      if (line !== status && result.kind === "session")
        engine.request("amendReply", { id: result.session.id, status, given: line }).catch(() => {});
      return {
        body,
        status: line,
        result,
        ofCommand,
        isGlance,
        cutShort: note !== undefined && limit.request !== request,
      };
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

/** A client that was opened from a dock or a menu starts its servers in the root or System32, where nobody means to work. */
function sessionFolder(): string {
  const folder = presentFolder();
  const system32 = process.env.SystemRoot && join(process.env.SystemRoot, "System32").toLowerCase();
  return folder && (dirname(folder) === folder || folder.toLowerCase() === system32) ? homedir() : folder;
}
