// Chooses, of a call's `answers`, the one for a question. In doubt it chooses none, and says why.

import { quote } from "../protocol/errors.ts";
import { literal, Pattern } from "../protocol/pattern.ts";
import { decodeEscapes } from "./escapes.ts";

export interface Asked {
  text: string;
  /** What was printed between the last input and the question. */
  lead: string;
  /** It is more than the last answer's echo: a new line, or several new rows. */
  movedOn: boolean;
  /** Echo is off. */
  hidden: boolean;
  /** It may be no question at all: a REPL's prompt, or words that only look like one. */
  unsure: boolean;
}

export type Choice = { data: string } | { doubt: string };

interface Answer {
  source: string;
  pattern: Pattern;
  data: string;
  /** It fits a question whatever the words are. */
  catchesAll: boolean;
}

/** Ends a dialogue that goes round in circles. */
const MOST_ANSWERS = 100;
const QUOTED_CHARS = 30;
const ANY_QUESTIONS = ["x: ", "x? ", "x [x]: ", "x (x) "];
/** `[y/N]` is copied from a prompt, and as a class of characters it would fit nearly any. */
const CHOICES = /(?<!\\)\[\w+([/,][\w?/]+)+\]/g;

export class Answers {
  readonly #all: Answer[];
  readonly #given: (Asked & { answer: Answer })[] = [];

  constructor(answers: Record<string, string>) {
    this.#all = Object.entries(answers).map(([source, data]) => {
      const pattern = new Pattern(source.replace(CHOICES, literal));
      const catchesAll = ANY_QUESTIONS.some((text) => pattern.test(text));
      return { source, pattern, data: decodeEscapes(data), catchesAll };
    });
  }

  get count(): number {
    return this.#given.length;
  }

  /** Whether `take` would have an answer or a doubt. */
  fits(asked: Asked): boolean {
    return this.#firstFor(asked) !== undefined;
  }

  /** The first answer whose pattern matches the question. Undefined if none does. */
  take(asked: Asked): Choice | undefined {
    const answer = this.#firstFor(asked);
    if (!answer) return undefined;
    const doubt = this.#doubtAbout(answer, asked);
    if (doubt) return { doubt };
    this.#given.push({ ...asked, answer });
    return { data: answer.data };
  }

  #firstFor(asked: Asked): Answer | undefined {
    const found = this.#all.find(({ pattern, catchesAll }) => !(asked.unsure && catchesAll) && matches(pattern, asked));
    return asked.movedOn || found !== this.#given.at(-1)?.answer ? found : undefined;
  }

  /** The answers with words of their own that have had no question yet. */
  #unusedAmong(answers: Answer[]): Answer[] {
    return answers.filter((answer) => !answer.catchesAll && !this.#given.some((each) => each.answer === answer));
  }

  #doubtAbout(answer: Answer, asked: Asked): string | undefined {
    const { text, lead, hidden } = asked;
    if (this.count >= MOST_ANSWERS) return "that is the limit";
    const uses = this.#given.filter((each) => each.answer === answer);
    const repeats = (each: Asked) =>
      // A second wrong password can lock an account.
      hidden
        ? each.text.replace(/\d+/g, "") === text.replace(/\d+/g, "")
        : each.text === text && each.lead === lead && (lead !== "" || each === this.#given.at(-1));
    if (uses.some(repeats)) return "it asks again";
    if (!hidden && answer.data.trim() && uses.some((each) => each.hidden)) return "the password would be shown";
    // `name` has had its question, and must not take that of `Database name` as well. One that fitted then too is a fallback.
    const isRival = ({ pattern, data }: Answer) =>
      data !== answer.data && matches(pattern, asked) && !uses.some((use) => matches(pattern, use));
    const rival = uses.length > 0 && this.#unusedAmong(this.#all).find(isRival);
    if (rival) return `${quote(answer.source, QUOTED_CHARS)} and ${quote(rival.source, QUOTED_CHARS)} both fit`;
    // A later pattern must not answer a question that was put on an earlier line.
    return this.onlyAbove(lead, this.#all.indexOf(answer));
  }

  /** Says which of the first `count` patterns matches `lead`. One that has had its answer is only summed up there. */
  onlyAbove(lead: string, count = this.#all.length): string | undefined {
    const meant = this.#unusedAmong(this.#all.slice(0, count)).find(({ pattern }) => pattern.test(lead));
    return meant && `${quote(meant.source, QUOTED_CHARS)} matches only above the prompt`;
  }
}

/** A match may begin in the lead, but must reach into the question. */
function matches(pattern: Pattern, { text, lead }: Asked): boolean {
  return pattern.test(text) || (lead !== "" && pattern.test(`${lead}\n${text}`) && !pattern.test(lead));
}
