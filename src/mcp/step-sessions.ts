// The sessions that a call with `then` has been about so far, which are what a step with no `id` means.

import type { ToolCall } from "../protocol/lenient.ts";
import { hasEnded, type Result } from "../protocol/results.ts";

export class StepSessions {
  readonly #live = new Set<string>();
  #last: string | undefined;
  /** The last one is a watcher, or was awaited as one. */
  #watches = false;

  /** Gives the result's session, if the step before was about another. */
  note({ awaits }: ToolCall, result: Result): string | undefined {
    if (result.kind !== "session") return undefined;
    const { session } = result;
    const before = this.#last ?? session.id;
    this.#last = session.id;
    this.#watches = !hasEnded(session) && (session.watching === true || awaits === session.id);
    if (hasEnded(session) && !session.stillRunning) this.#live.delete(session.id);
    else this.#live.add(session.id);
    return before === session.id ? undefined : session.id;
  }

  /** The step with its `id`; for a `stop`, one for each session. */
  aim(step: ToolCall): ToolCall[] {
    const { request } = step;
    if (request.action === "list" || request.action === "kill-server" || request.action === "wait-any") return [step];
    if (request.action === "start") {
      const isEdit = this.#watches && request.command !== undefined && request.name === undefined;
      return [isEdit ? { ...step, awaits: step.awaits ?? this.#last } : step];
    }
    if (request.id !== undefined || this.#last === undefined) return [step];
    if (request.action === "stream" && this.#live.size > 1 && (request.timeout || request.until)) return [step];
    const all = request.action === "stop" && request.signal === undefined && this.#live.size > 0;
    return (all ? [...this.#live] : [this.#last]).map((id) => ({ ...step, request: { ...request, id } }));
  }
}
