// Renders lines as a condensed reply, without a terminal.

import { runOf } from "../../src/protocol/runs.ts";
import { NOTHING_TOLD } from "../../src/reply/digest/told.ts";
import { render } from "../../src/reply/render.ts";

export const times = (count, lineOf) => Array.from({ length: count }, (_, n) => lineOf(n + 1));

/** `ms`: the lines came evenly over this time. `told`: from an earlier reply. */
export function condensed(texts, { exitCode = 0, ms, told = NOTHING_TOLD, facts, size = 500, ...form } = {}) {
  const runs = [];
  for (let at = 0; at < texts.length; at += size) runs.push(runOf(at + 1, texts.slice(at, at + size)));
  const arrivals = ms && texts.map((_, n) => ({ line: n + 1, at: (n * ms) / texts.length }));
  const parts = [{ kind: "log", runs, arrivals, ...facts }];
  const session = { id: "t1", state: "exit", exitCode };
  return render({ kind: "session", session, parts }, { uncut: false, notes: [], condense: true, told, ...form });
}

export const bodyFor = (...given) => condensed(...given).body;
