// Chooses, of a call's `answers`, the one for a question. In doubt it chooses none, and says why.

import { quote } from "../protocol/errors.ts";
import { Pattern } from "../protocol/pattern.ts";
import { decodeEscapes } from "./escapes.ts";

export interface Asked {
  text: string;
  /** What was printed between the last input and the question. */
  lead: string;
  /** It is more than the last answer's echo: a new line, or several new rows. */
  movedOn: boolean;
  /** Echo is off. A second wrong password can lock an account. */
  hidden: boolean;
}

export type Choice = { data: string } | { doubt: string };

interface Answer {
  source: string;
  pattern: Pattern;
  data: string;
}

/** Ends a dialogue that goes round in circles. */
const MOST_ANSWERS = 100;
const QUOTED_CHARS = 30;

export class Answers {
  readonly #all: Answer[];
  readonly #given: (Asked & { answer: Answer })[] = [];

  constructor(answers: Record<string, string>) {
    this.#all = Object.entries(answers).map(([source, data]) => ({
      source,
      pattern: new Pattern(source),
      data: decodeEscapes(data),
    }));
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

  /** A match may begin in the lead, but must reach into the question. */
  #firstFor({ text, lead, movedOn }: Asked): Answer | undefined {
    const found = this.#all.find(
      ({ pattern }) => pattern.test(text) || (lead !== "" && pattern.test(`${lead}\n${text}`) && !pattern.test(lead)),
    );
    return movedOn || found !== this.#given.at(-1)?.answer ? found : undefined;
  }

  #doubtAbout(answer: Answer, { text, lead, hidden }: Asked): string | undefined {
    if (this.count >= MOST_ANSWERS) return "that is the limit";
    const last = this.#given.at(-1);
    if (last?.answer === answer && last.text === text && (hidden || last.lead === lead)) return "it asks again";
    // A catch-all must not answer a question that was put on an earlier line. One that has had its answer is only summed up there.
    const meant = this.#all
      .slice(0, this.#all.indexOf(answer))
      .find((earlier) => !this.#given.some((each) => each.answer === earlier) && lead && earlier.pattern.test(lead));
    return meant && `${quote(meant.source, QUOTED_CHARS)} matches only above the prompt`;
  }
}
