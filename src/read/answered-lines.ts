// Of several like statements that one call typed, such as five INSERTs, one may be answered otherwise. Its echo then says which.

import { PROGRAMS } from "../input/programs.ts";
import { addTo } from "../protocol/objects.ts";
import { linesOf } from "../protocol/runs.ts";
import type { Tail } from "../terminal/log/transcript.ts";
import type { WaitState } from "../wait/state.ts";
import { isContinuation, isShellPrompt } from "../wait/wording.ts";
import type { Echo } from "./echo.ts";

/** So many lines of a statement's echo are shown, and of its answer looked at. */
const MOST_LINES = { echo: 3, answer: 20 };
/** A longer echo would cost more than the doubt. */
const LONGEST_LINE = 300;
/** Among this many like statements, the answer that most have is as good as none. */
const FEWEST_OF_A_BATCH = 5;
/** More answers than this make a long batch. */
const MOST_NAMED = 8;
const QUOTED = /"[^"]*"|'[^']*'/g;
const WORD = /[\p{L}\d_./-]+/gu;
const VERB = /^\s*([\p{L}_.][\p{L}\d_.]*)(?:\(| [^=])/u;

interface Statement {
  text: string;
  /** The log lines of its echo. */
  lines: number[];
  answer: string;
}

/**
 * The lines among `hidden` that are such an echo, and those before each later answer that would otherwise pass for more
 * of the first. A shell's commands name what they complain of.
 */
export function answeredLines(state: WaitState, echo: Echo, hidden: Set<number>, tail: Tail): number[] {
  if (!echo.later?.length) return [];
  const all = statementsOf(state, [echo, ...echo.later], hidden, tail);
  const byForm = new Map<string, Statement[]>();
  for (const statement of all) addTo(byForm, formOf(statement.text), statement);
  const usualFor = new Map<Statement, Statement | undefined>();
  for (const like of byForm.values()) {
    const usual = withUsualAnswer(like);
    for (const statement of like) usualFor.set(statement, usual);
  }
  const isUsual = (each: Statement) => each.answer === usualFor.get(each)?.answer;
  const answered = all.filter(({ answer }) => answer);
  const first = answered.findIndex((each) => !isUsual(each) && mayBeOf(usualFor.get(each), each));
  const named = first < 0 ? [] : answered.slice(first);
  // In a long batch, the first of the usual answers in a row ends the odd one.
  const isSpared = (each: Statement, n: number) =>
    named.length > MOST_NAMED && isUsual(each) && each.answer === named[n - 1]?.answer;
  return named.flatMap((each, n) => (isSpared(each, n) ? [] : each.lines.slice(0, MOST_LINES.echo)));
}

function statementsOf({ output, shell }: WaitState, echoes: Echo[], hidden: Set<number>, tail: Tail): Statement[] {
  const all: Statement[] = [];
  let prompt = "";
  let inShell = shell.prompt !== undefined;
  for (const { line, before, typed, end = tail.cursor.line } of echoes) {
    inShell = isShellPrompt(before) || (inShell && PROGRAMS.shellContinues.prompt.test(before));
    if (inShell) continue;
    const sign = before.replace(/\d+/g, "");
    const goesOn = all.at(-1)?.answer === "" && sign !== prompt && isContinuation(before.trimStart());
    if (!goesOn) {
      all.push({ text: "", lines: [], answer: "" });
      prompt = sign;
    }
    const statement = all.at(-1) as Statement;
    statement.text += typed.join(" ");
    const last = Math.min(end - 1, line + typed.length + MOST_LINES.answer);
    for (const each of linesOf(output.transcript.runs(line, last, tail))) {
      if (!hidden.has(each.line)) statement.answer += each.text && `${each.text} `;
      else if (each.text.length <= LONGEST_LINE) statement.lines.push(each.line);
    }
  }
  return all.filter(({ text }) => text.trim());
}

/** The word that it begins with, or else its punctuation. */
function formOf(text: string): string {
  return VERB.exec(text)?.[1] ?? text.replace(QUOTED, "w").replace(WORD, "w");
}

/** One that has no answer, or else the one that most have. */
function withUsualAnswer(like: Statement[]): Statement | undefined {
  const silent = like.find(({ answer }) => !answer);
  if (silent || like.length < FEWEST_OF_A_BATCH) return silent;
  const middle = like.map(({ answer }) => answer).sort()[like.length >> 1];
  const same = like.filter(({ answer }) => answer === middle);
  return same.length > like.length / 2 ? same[0] : undefined;
}

/** The answer could as well be `other`'s: it repeats no word that only its own statement has. */
function mayBeOf(other: Statement | undefined, { text, answer }: Statement): boolean {
  const [own, shared] = [text, other?.text].map((each) => new Set(each?.match(WORD)));
  const isOwn = (word: string) => /\D/.test(word) && own?.has(word) && !shared?.has(word);
  return other !== undefined && !answer.match(WORD)?.some(isOwn);
}
