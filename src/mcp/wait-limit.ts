// Keeps a call's wait within what its client allows, and tells the model when that, or a misread unit, ended the wait.

import { LIMITS } from "../protocol/limits.ts";
import type { Request } from "../protocol/requests.ts";
import { hasEnded, type Result } from "../protocol/results.ts";

/** A timer may fire a little before its time. */
const TIMER_SLACK_MS = 20;

export class WaitLimit {
  /** The request to send. */
  readonly request: Request;
  /** With no timeout given, how long it may go on while the program makes headway. Half is kept for the calls of `then`. */
  readonly overtimeSeconds: number | undefined;
  readonly #seconds: number;
  readonly #note: string | undefined;

  constructor(request: Request, longestSeconds: number, timeoutInMs: boolean) {
    const { timeout, until, action }: { timeout?: number; until?: string; action: string } = request;
    const waits = until !== undefined || action === "start" || action === "stdin";
    const asked = timeout ?? (waits ? LIMITS.defaultWaitSeconds : 0);
    const cut = asked > longestSeconds;
    this.#seconds = Math.min(asked, longestSeconds);
    const overtime = Math.min(LIMITS.overtimeSeconds, longestSeconds / 2);
    this.overtimeSeconds = timeout === undefined && waits && overtime > asked ? overtime : undefined;
    this.request = cut ? Object.assign({}, request, { timeout: longestSeconds }) : request;
    if (cut && timeout !== undefined) this.#note = `timeout cut to ${longestSeconds}s`;
    else if (timeoutInMs) this.#note = `timeout read as ${asked}s`;
  }

  /** For the status line, if the wait took all its time and what it waited for has not happened. */
  noteAfter(elapsedMs: number, result: Result): string | undefined {
    if (elapsedMs + TIMER_SLACK_MS < this.#seconds * 1000) return undefined;
    if (result.kind !== "session") return this.#note;
    const { session } = result;
    const reads = this.request.action === "stream" || this.request.action === "stdout";
    const atPrompt = session.state === "ready" && !session.noMatch && !reads;
    return atPrompt || session.state === "matched" || hasEnded(session) ? undefined : this.#note;
  }
}
