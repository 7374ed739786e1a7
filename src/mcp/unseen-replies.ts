// The sessions about which the model has a reply still to come: of a parallel call, or of an earlier step of this one.
// What it types into such a session was written without knowing how that went.

import type { CallOptions } from "../engine/engine.ts";
import type { ToolCall } from "../protocol/lenient.ts";
import type { Result } from "../protocol/results.ts";

type Follows = CallOptions["follows"];
/** By the id that was given, if any. */
type Uses = Map<string | undefined, Follows>;

/** Makes one step, which `make` is told what it follows. */
export type Step = <T extends { result: Result }>(step: ToolCall, make: (follows: Follows) => Promise<T>) => Promise<T>;

export class UnseenReplies {
  readonly #calls = new Set<Uses>();

  /** Runs one call of the tool. */
  async during<T>(call: (step: Step) => Promise<T>): Promise<T> {
    const uses: Uses = new Map();
    this.#calls.add(uses);
    try {
      return await call((step, make) => this.#step(uses, step, make));
    } finally {
      this.#overtake(uses);
      this.#calls.delete(uses);
    }
  }

  /** An older call that still waits has nothing to tell of a session that this one's reply does not. */
  #overtake(uses: Uses): void {
    for (const older of this.#calls) {
      if (older === uses) return;
      for (const id of uses.keys()) if (older.get(id) === "read") older.delete(id);
    }
  }

  async #step<T extends { result: Result }>(
    uses: Uses,
    { request, awaits }: ToolCall,
    make: (follows: Follows) => Promise<T>,
  ) {
    const { action } = request;
    if (action === "start") {
      const made = await make(undefined);
      // With an `id`, the result is that of the session that was awaited.
      const id = made.result.kind === "session" ? made.result.session.id : undefined;
      if (id !== undefined && !uses.has(id)) uses.set(id, id === awaits ? "read" : "input");
      return made;
    }
    if (action !== "stdin" && action !== "stream" && action !== "stdout") return make(undefined);
    const earlier = [...this.#calls].map((each) => each.get(request.id));
    if (uses.get(request.id) !== "input") uses.set(request.id, action === "stdin" ? "input" : "read");
    const made = await make(earlier.includes("input") ? "input" : earlier.find(Boolean));
    // Later steps name the session that this one meant.
    if (request.id === undefined && made.result.kind === "session")
      uses.set(made.result.session.id, uses.get(undefined));
    return made;
  }
}
