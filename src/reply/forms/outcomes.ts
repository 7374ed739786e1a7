// Finds the forms that tell of the same step as a commoner one, but with another outcome: `unreachable` for `ok`, 503 for 200.

import { addTo } from "../../protocol/objects.ts";
import type { Mined } from "./mine.ts";

/** With more lines than this in a second form, neither outcome is the usual one. */
const EXCEPTIONS = 20;

/** They differ from that one in a single word. The first as a rule names the step, unless it is a label: `changed: [web1]`. */
export function otherOutcomes(forms: Mined[]): Set<Mined> {
  const families = new Map<string, Mined[]>();
  for (const form of forms.toSorted((a, b) => b.members.length - a.members.length)) {
    const { template, places } = form;
    template.forEach((word, n) => {
      if (n > 0 || (word.endsWith(":") && places.length === 0)) addTo(families, template.with(n, " ").join("\n"), form);
    });
  }
  const others = (family: Mined[]) => ((family[1]?.members.length ?? 0) > EXCEPTIONS ? family : family.slice(1));
  return new Set([...families.values()].flatMap(others));
}
