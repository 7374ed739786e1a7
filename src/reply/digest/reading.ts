// Everything that is found out about a log before any of it is chosen.

import type { LogFacts, Run } from "../../protocol/results.ts";
import { suggestsData } from "../forms/data.ts";
import { isPaced } from "../forms/progress.ts";
import { type Entry, survey } from "../forms/survey.ts";
import type { Steps } from "../steps.ts";
import { type Kinds, kindsOf } from "./kinds.ts";
import { LineIndex } from "./line-index.ts";
import { type Findings, findTrouble } from "./trouble.ts";

export interface Reading extends Kinds, Findings {
  index: LineIndex;
  /** It came bit by bit, as work was done. */
  paced: boolean;
}

/** `failed`: the program or the shell's command ended badly, so something went wrong whatever the words say. */
export function* readLog(runs: Run[], facts: LogFacts, failed: boolean): Steps<Reading> {
  const index = new LineIndex(yield* survey(runs, facts));
  yield;
  const kinds = kindsOf(index);
  yield;
  // A failure's report quotes much source. But `diff` fails when it has something to show.
  const document = kinds.document && (!failed || index.entries[0]?.inDiff === true);
  const quoted = ({ text, wording }: Entry) =>
    wording !== "sure" ||
    (!text.startsWith('{"') &&
      (/^\s/.test(text) || (suggestsData(text) && !/^\w+\W/.test(text)) || /[;{,]$/.test(text)));
  const findings = yield* findTrouble(index, (entry) => !document || !(entry.inDiff || quoted(entry)));
  return { ...kinds, ...findings, index, document, paced: isPaced(index.entries, facts) };
}

/** The numbers of the lines that report an error, for a person to jump to. */
export function* errorLines(runs: Run[]): Steps<number[]> {
  const { errors } = yield* readLog(runs, {}, true);
  return errors.map(({ line }) => line);
}
