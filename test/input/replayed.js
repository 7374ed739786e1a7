// The input of a recorded session, as the plan and the echo meet it.

import { planStep } from "../../src/input/input-plan.ts";
import { byLine } from "../../src/input/strokes.ts";
import { NO_PAST, pastAfter } from "../../src/input/target.ts";
import { targetOf } from "../../src/session/target.ts";
import { replay } from "../../src/wait/trace.ts";

/** As `replay`, with the `target` and the planned `step` of each input. */
export function* replayTyping(trace) {
  let past = NO_PAST;
  let seen = {};
  for (const { event, state, ruling } of replay(trace)) {
    if (event.type === "sample" && event.sample.mode) seen = event.sample;
    if (event.type !== "input") {
      yield { event, state, ruling };
      continue;
    }
    // A person's keys come with no facts of their own.
    const facts = event.reader ?? { mode: seen.mode, argv: [seen.foreground ?? ""], readline: false };
    const target = targetOf(state, facts, event.job, past, trace.header.platform);
    past = pastAfter(past, event.text, target);
    yield { event, state, target, step: planStep(byLine([event.text]), 0, target) };
  }
}
