// What a call with `answers` types after its own input, within its own time: the answers, and then the lines that a question had stopped.

import { type Stroke, strokesOf } from "../input/strokes.ts";
import { CallError } from "../protocol/errors.ts";
import { HeldError } from "../session/hold.ts";
import type { Session } from "../session/session.ts";
import type { Typed } from "../session/typing-call.ts";
import { anyOf, type Goal, stateOf } from "../wait/goals.ts";
import { isWaiting } from "../wait/observation.ts";
import type { Context } from "./actions/context.ts";
import { typeWhenFree } from "./typing.ts";
import { type Waited, type Waiting, waitAsAsked } from "./waits.ts";

export class FurtherInput {
  /** How the latest wait ended. */
  waited: Waited;
  readonly #session: Session;
  readonly #first: Waiting;
  readonly #context: Context;
  readonly #secondsLeft: () => number;
  /** Lines of the call that stopped at a question. They have their turn again if the answers lead back to the call's prompt. */
  #behind: Typed | undefined;
  /** Typing has stopped short for any other reason. */
  #stopped: boolean;

  /** `waited`: how the wait for `first` ended. */
  constructor(session: Session, first: Waiting, waited: Waited, secondsLeft: () => number, context: Context) {
    this.waited = waited;
    this.#session = session;
    this.#first = first;
    this.#context = context;
    this.#secondsLeft = secondsLeft;
    this.#behind = first.typed?.misdirected && first.typed;
    this.#stopped = !this.#behind && Boolean(first.typed?.stopped);
  }

  /** The program wants input, and all before has been typed. */
  get isWanted(): boolean {
    return ["ready", "quiet"].includes(this.waited.outcome.state) && !this.#stopped;
  }

  /** Types an answer, and waits as the call does, or for `orElse`. */
  answer(text: string, orElse: Goal): Promise<void> {
    // What `until` waits for may be what the stopped lines are to print.
    const isBack: Goal = (now) =>
      this.#behind && isWaiting(now) && this.#isBackAtPrompt() ? { state: stateOf(now) } : undefined;
    return this.#send(strokesOf([{ text }]), anyOf(orElse, isBack));
  }

  /** Returns whether the stopped lines have begun. If not, their call still says why it stopped. */
  async resume(orElse: Goal): Promise<boolean> {
    const behind = this.#behind;
    if (!behind?.misdirected || !this.isWanted || this.#secondsLeft() === 0 || !this.#isBackAtPrompt()) return false;
    try {
      await this.#send(behind.misdirected, orElse, behind);
      return true;
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      behind.restate(error.message.replace(/^not typed: /, ""));
      return false;
    }
  }

  /** `resumed`: the input that `strokes` are the rest of. */
  async #send(strokes: Stroke[], orElse: Goal, resumed?: Typed): Promise<void> {
    const session = this.#session;
    // A person who has taken over answers for themselves, so there is no waiting for them.
    if (session.hold.held) throw new HeldError();
    const left = { until: this.#first.until, timeout: this.#secondsLeft() };
    // An answer was chosen for its question, and is no mere next line.
    const context: Context = { ...this.#context, follows: resumed && "input" };
    const input = await typeWhenFree(session, strokes, left, context, { showsEcho: !resumed });
    if (input instanceof Error) throw input;
    const { typed, wait } = input;
    if (resumed) resumed.handOver();
    else this.#behind?.restate("its prompt has not come back");
    const next = await waitAsAsked(session, { ...wait, orElse }, this.#context).finally(() => typed.release());
    this.waited = { ...next, given: this.waited.given };
    if (resumed) this.#behind = typed.misdirected && typed;
    this.#stopped = typed !== this.#behind && Boolean(typed.stopped);
  }

  /** A shell's own prompt is back, or the one at which the call began. */
  #isBackAtPrompt(): boolean {
    const { output, state } = this.#session.terminal;
    const { line, before } = output.transcript.tail().cursor;
    return state.shell.prompt?.line === line || (before !== "" && before === this.#first.typed?.echo.before);
  }
}
