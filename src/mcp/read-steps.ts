// Reads a tool call with `then`: further calls, made in order. All are checked before the first is made.

import { parseKeys } from "../input/keys.ts";
import { CallError } from "../protocol/errors.ts";
import { type Fields, fromJson, isFields, readToolCall, type ToolCall, unwrap } from "../protocol/lenient.ts";
import { LIMITS } from "../protocol/limits.ts";

/** The call itself, and then each of its `then`. */
export function readSteps(input: unknown): [ToolCall, ...ToolCall[]] {
  const first = unwrap(input);
  const call = readToolCall(first);
  const later = stepsAfter(first);
  if (later.length > LIMITS.steps) throw new CallError(`then is over the limit of ${LIMITS.steps} calls`);
  return [call, ...later.map(readStep)];
}

/** A step may have a `then` of its own, and one that is only an action may be its name. */
function stepsAfter({ then }: Fields): Fields[] {
  if (then === undefined || then === null || then === "") return [];
  return [fromJson(then)].flat().flatMap((item) => {
    const given = fromJson(item);
    const step = typeof given === "string" && /^\w+$/.test(given) ? { action: given } : given;
    if (!isFields(step))
      throw new CallError('then must be a list of calls such as [{"data":"y\\r"},{"action":"stop"}]');
    return [step, ...stepsAfter(step)];
  });
}

function readStep(step: Fields, n: number): ToolCall {
  try {
    const action = step.action || impliedAction(step);
    // A name is an id. If it were ignored here, the step would go to the last session.
    const id = step.id || (action === "start" ? undefined : step.name);
    const call = readToolCall({ ...step, action, id });
    if ("keys" in call.request && call.request.keys) parseKeys(call.request.keys);
    return call;
  } catch (error) {
    throw error instanceof CallError ? new CallError(`call ${n + 1} of then: ${error.message}`) : error;
  }
}

function impliedAction({ command, data, keys, answers, until, timeout }: Fields): string | undefined {
  if (command) return "start";
  if (data || data === 0 || keys || answers) return "stdin";
  return until || timeout ? "stream" : undefined;
}
