// A session's events as lines of JSON, and their replay: the same terminal, the same state and the same rules, with no real time.

import { CallError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Size } from "../terminal/log/history.ts";
import { Output } from "../terminal/output.ts";
import type { EventOf, Ruling, SessionEvent } from "./events.ts";
import { WaitState } from "./state.ts";
import { verdictOf } from "./verdict.ts";

const FORMAT = 1;
/** A replay makes these again from the output, or has no use for them. */
const DERIVED = ["shown", "mark", "command", "typed"];

export interface TraceHeader extends Size {
  trace: typeof FORMAT;
  command: string;
  platform: string;
}

export interface Step {
  event: SessionEvent;
  /** As it is just before the event. */
  state: WaitState;
  /** For a sample: what the rules make of it now. The event has what they made of it then. */
  ruling?: Ruling;
}

/** Writes the header, and returns what writes each event. */
export function traceLines(header: Omit<TraceHeader, "trace">, write: (line: string) => void) {
  write(`${JSON.stringify({ trace: FORMAT, ...header })}\n`);
  return (event: SessionEvent): void => {
    if (!DERIVED.includes(event.type)) write(`${JSON.stringify(event)}\n`);
  };
}

export function readTrace(text: string): { header: TraceHeader; events: SessionEvent[] } {
  // A session that was cut off may have left half a line at the end.
  const lines = text.trimStart().split("\n");
  const [header, ...events] = lines.flatMap((line, n) => {
    try {
      return line.trim() ? [JSON.parse(line)] : [];
    } catch {
      if (n === lines.length - 1 || n === 0) return n === 0 ? [undefined] : [];
      throw new CallError(`line ${n + 1} of the trace is damaged`);
    }
  });
  if (header?.trace !== FORMAT)
    throw new CallError("this is no trace; TERSETERM_TRACE=FOLDER makes one of each session");
  return { header, events };
}

export function* replay({ header, events }: ReturnType<typeof readTrace>): Generator<Step> {
  let at = 0;
  const ignore = () => {};
  const mark = (seen: EventOf<"mark">["mark"]) => void state.apply({ type: "mark", mark: seen, at });
  const output = new Output(header, LIMITS.ringBytes, { answer: ignore, shown: ignore, flow: ignore, mark });
  const state = new WaitState(output, header.command);
  try {
    for (const event of events) {
      at = event.at;
      yield { event, state, ruling: event.type === "sample" ? verdictOf(state, event.sample, at) : undefined };
      state.apply(event);
      if (event.type === "output") output.draw(event.text);
      else if (event.type === "resize") output.resize(event);
    }
  } finally {
    output.dispose();
  }
}
