// Finds the forms that tell of the same step as a commoner one, but with another outcome: `unreachable` for `ok`, 503 for 200.

import { addTo, type Mined } from "./mine.ts";

/** They differ from that one in a single word. It is not the first, which as a rule names the step. */
export function otherOutcomes(forms: Mined[]): Set<Mined> {
  const families = new Map<string, Mined[]>();
  for (const form of forms.toSorted((a, b) => b.members.length - a.members.length)) {
    const { template } = form;
    template.forEach((word, n) => {
      if (word && n > 0) addTo(families, template.with(n, " ").join("\n"), form);
    });
  }
  return new Set([...families.values()].flatMap((family) => family.slice(1)));
}
