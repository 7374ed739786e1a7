// Keeps passwords out of the tree, also once the page shows them: its Show button changes the field's type, swaps the
// field for another, or prints the text.

import type { Frame } from "playwright-core";
import { type AriaNode, ariaNode, contentOf } from "./aria.ts";

const SELF = 'window[Symbol.for("terseterm.secrets")]';

/** Runs in every frame. It looks before the page's own handlers do, so it sees a field while that is still masked. */
export const SECRET_KEEPER = `(() => {
  if (${SELF}) return;
  const values = new Map(), names = new Set();
  const note = (field) => {
    const name = field.id || field.name;
    const secret = field.type === "password" || /-password\\b/.test(field.autocomplete) || values.has(field) || names.has(name);
    if (!secret) return;
    if (name) names.add(name);
    values.set(field, field.value);
    if (values.size > 100) values.delete(values.keys().next().value);
  };
  for (const type of ["input", "pointerdown", "keydown", "click"]) {
    addEventListener(type, (event) => event.composedPath()[0].getRootNode?.().querySelectorAll?.("input").forEach(note), true);
  }
  Object.defineProperty(window, Symbol.for("terseterm.secrets"), { value: (fields) => (fields.forEach(note), [...values.values()]) });
})()`;

/** What the frame's password fields hold, or last held. */
export function secretsIn(frame: Frame): Promise<string[]> {
  return frame.locator("input").evaluateAll((fields: HTMLInputElement[]): string[] => {
    const keeper = Reflect.get(window, Symbol.for("terseterm.secrets"));
    return keeper?.(fields) ?? fields.flatMap(({ type, value }) => (type === "password" ? value : []));
  });
}

const squeezed = (text: string) => text.replace(/[\s\u200b\u00ad]/g, "");
/** Masking a plain word or a short number wherever the page has it would garble the page, and so give it away. */
const isDistinctive = (secret: string) => secret.length >= 6 && !/^\p{L}\p{Ll}{0,11}$/u.test(secret);

export function maskSecrets(nodes: AriaNode[], secrets: string[]): void {
  const inFields = new Set(secrets.map(squeezed).filter(Boolean));
  const anywhere = secrets.filter(isDistinctive).sort((a, b) => b.length - a.length);
  for (const node of nodes) {
    if (node.role === "textbox" && inFields.has(squeezed(contentOf(node)))) node.children = [ariaNode("text", "***")];
  }
  for (const secret of anywhere) for (const node of nodes) node.name = node.name.replaceAll(secret, "***");
}
