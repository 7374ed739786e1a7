// Finds the forms that tell of the same step as a commoner one, but with another outcome: `unreachable` for `ok`, 503 for 200.

import { addTo } from "../../protocol/objects.ts";
import type { Mined } from "./mine.ts";

interface Outcome<Form> {
  form: Form;
  template: string[];
  /** Nothing but times varies in it. */
  plain: boolean;
  lines: number;
}

/** With more lines than this in a second form, neither outcome is the usual one. */
const EXCEPTIONS = 20;
/** The commonest forms of a log's earlier windows are held against those of the next. */
const REMEMBERED = 32;

export class Outcomes<Form> {
  #earlier: Outcome<Form>[] = [];

  /** Takes the forms of the next window. Those that it returns differ from another in a single word. */
  others(forms: Map<Mined, Form>): Form[] {
    const now = [...forms].map(([{ template, places, members }, form]) => ({
      form,
      template,
      plain: places.length === 0,
      lines: members.length,
    }));
    const wordings = new Set(now.map(({ template }) => template.join("\n")));
    const all = [...this.#earlier.filter(({ template }) => !wordings.has(template.join("\n"))), ...now];
    this.#earlier = all.sort((a, b) => b.lines - a.lines).slice(0, REMEMBERED);

    const families = new Map<string, Outcome<Form>[]>();
    for (const outcome of all)
      outcome.template.forEach((word, n, template) => {
        // The first word as a rule names the step, unless it is a label: `changed: [web1]`.
        if (n > 0 || (word.endsWith(":") && outcome.plain)) addTo(families, template.with(n, " ").join("\n"), outcome);
      });
    return [...families.values()]
      .flatMap((family) => ((family[1]?.lines ?? 0) > EXCEPTIONS ? family : family.slice(1)))
      .map(({ form }) => form);
  }
}
