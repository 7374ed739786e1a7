// Cancellations that come after their call was answered. The client has then dropped the reply, so it is taken back
// and the next call gets that output again. But some clients cancel every answered call, as a way of cleaning up.

/** A cancellation that comes within this long after its reply has crossed it on the way. */
const CROSSING_MS = 2000;
/** A client that does it this many turns in a row has the habit, and has had the replies. */
const HABIT_TURNS = 3;

interface AnsweredCall {
  controller: AbortController;
  /** Calls that are answered with no late cancellation between them are one turn: a person's Escape cancels them all. */
  turn: number;
}

export class LateCancels {
  readonly #answered = new Map<unknown, AnsweredCall>();
  #turn = 0;
  #turnsInARow = 0;

  /** Aborting `controller` takes the reply back. */
  answered(requestId: unknown, controller: AbortController): void {
    this.#answered.set(requestId, { controller, turn: this.#turn });
    setTimeout(() => {
      // It was never cancelled, so this client has no such habit.
      if (this.#answered.delete(requestId)) this.#turnsInARow = 0;
    }, CROSSING_MS).unref();
  }

  cancelled(requestId: unknown): void {
    const call = this.#answered.get(requestId);
    if (!call) return;
    this.#answered.delete(requestId);
    if (call.turn === this.#turn) {
      const passedOver = [...this.#answered.values()].some(({ turn }) => turn < call.turn);
      this.#turnsInARow = passedOver ? 1 : this.#turnsInARow + 1;
      this.#turn++;
    }
    if (this.#turnsInARow < HABIT_TURNS) call.controller.abort();
  }
}
