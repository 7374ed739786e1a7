// The sessions that a call with `then` has been about so far, which are what a step with no `id` means.

import { requestsHost } from "../input/command-line.ts";
import type { ToolCall } from "../protocol/lenient.ts";
import { hasEnded, type Result } from "../protocol/results.ts";

export class StepSessions {
  /** Those that this call has started, and that have not been seen to end. */
  readonly #started = new Set<string>();
  /** The last that a step started or named. One that ends a wait on all of them is not that. */
  #last: string | undefined;
  /** It is a watcher, or was awaited as one. */
  #watches = false;
  #first: string | undefined;
  #shown: string | undefined;

  /** Gives the result's session where it could be taken for another: the reply before's, or for a `stop` the first call's. */
  note({ request, awaits }: ToolCall, result: Result): string | undefined {
    if (result.kind !== "session") return undefined;
    const { session } = result;
    const over = hasEnded(session) && !session.stillRunning;
    if (over) this.#started.delete(session.id);
    else if (request.action === "start" && awaits !== session.id) this.#started.add(session.id);
    if (request.action !== "stream" || request.id !== undefined) this.#last = session.id;
    this.#watches = session.id === this.#last && !over && (session.watching === true || awaits === session.id);
    this.#first ??= session.id;
    const others = [this.#shown ?? session.id, ...(request.action === "stop" ? [this.#first] : [])];
    this.#shown = session.id;
    return others.some((id) => id !== session.id) ? session.id : undefined;
  }

  /** The step with its `id`; for a `stop`, one for each session. */
  aim(step: ToolCall): ToolCall[] {
    const { request } = step;
    if (request.action === "list" || request.action === "kill-server" || request.action === "wait-any") return [step];
    if (request.action === "start") {
      const awaitsLast = this.#watches && request.command !== undefined && request.name === undefined;
      if (!awaitsLast || step.awaits !== undefined) return [step];
      return [{ ...step, awaits: this.#last, trimsCommand: requestsHost(request.command) && !request.until }];
    }
    if (request.id !== undefined) return [step];
    if (request.action === "stream" && this.#started.size > 1 && (request.timeout || request.until)) return [step];
    // After a reply about another session, either might be meant.
    if (request.action === "stdin" && this.#shown !== this.#last) return [step];
    const started = request.action === "stop" && request.signal === undefined ? this.#started : [];
    const ids = new Set([...started, ...(this.#last === undefined ? [] : [this.#last])]);
    const calls: ToolCall[] = [...ids].map((id) => ({ ...step, request: { ...request, id } }));
    const last = calls.pop();
    return last ? [...calls, { ...last, namesSpared: request.action === "stop" && !request.signal }] : [step];
  }
}
