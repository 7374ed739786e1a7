// Corrects Playwright's tree where it shows too much (passwords) or is silent about something that a person sees.

import type { Frame, Locator, Page } from "playwright-core";
import { within } from "../errors.ts";
import { count, shorten } from "../text.ts";
import { type AriaNode, ariaNode, descendants, textOf } from "./aria.ts";
import { isControl } from "./label.ts";
import { maskSecrets, secretsIn } from "./secrets.ts";

/** Each hint is a call into the page, and a long list of identical icons needs few. */
const HINTS = 30;
/** A frame that is still loading answers nothing. */
const ASK_MS = 1000;

/** Rich-text editors that don't declare a role, and so look like plain text in the tree. */
const EDITORS = "[contenteditable]:not([contenteditable=false],[role])";

/** What is used here of the several kinds of DOM element. */
interface Element {
  id: string;
  localName: string;
  value?: string | number;
  max?: number;
  textContent: string;
  checkVisibility(): boolean;
  getAttribute(name: string): string | null;
}

/** Runs in the page: a gauge's value, or whatever tells one nameless control from another. */
function hintFor(element: Element): string {
  const now = element.getAttribute("aria-valuenow") ?? (element.getAttribute("value") && element.value);
  const max = element.getAttribute("aria-valuemax") ?? element.max ?? 100;
  if (now && /^(progress|meter)/.test(element.getAttribute("role") ?? element.localName)) return `${now}/${max}`;
  if (/^(date|time|month|week|color)/.test(element.getAttribute("type") ?? ""))
    return `${element.getAttribute("type")}`;
  if (element.id) return `#${element.id}`;
  const name = element.getAttribute("name");
  if (name) return `name=${name}`;
  const classes = element.getAttribute("class")?.trim();
  const text = element.localName === "textarea" ? "" : element.textContent.trim();
  return text || (classes ? `.${classes.split(/\s+/).join(".")}` : "");
}

function unreadable(frame: Frame) {
  return frame
    .locator(`canvas, video, ${EDITORS}`)
    .evaluateAll((elements: Element[]) =>
      elements.map((element) => ({ tag: element.localName, id: element.id, visible: element.checkVisibility() })),
    );
}

async function inFrames<T>(page: Page, find: (frame: Frame) => Promise<T[]>): Promise<T[]> {
  const frames = page
    .frames()
    .filter((frame) => frame.url())
    .map((frame) => (frame.parentFrame() ? within(ASK_MS, find(frame)).catch(() => undefined) : find(frame)));
  return (await Promise.all(frames)).flatMap((found) => found ?? []);
}

export async function supplement(page: Page, root: AriaNode, locate: (node: AriaNode) => Locator, whole: boolean) {
  const nodes = descendants(root);
  // A `<summary>` has no role, and is the named first child of its `<details>`.
  for (const {
    role,
    children: [first],
  } of nodes) {
    if (role === "group" && first?.role === "generic" && first.name) first.role = "summary";
  }
  const mute = (node: AriaNode) =>
    /^(progressbar|meter)$/.test(node.role) ||
    (isControl(node) && !node.name && node.properties.size === 0 && (node.role === "textbox" || !textOf(node)));
  const hinted = nodes.filter((node) => node.attributes.has("ref") && mute(node)).slice(0, HINTS);
  const hints = hinted.map(async (node) => {
    const hint = await locate(node)
      .evaluate(hintFor, undefined, { timeout: ASK_MS })
      .catch(() => "");
    node.properties.set("hint", shorten(hint, 60));
  });
  const [elements, secrets] = await Promise.all([inFrames(page, unreadable), inFrames(page, secretsIn), ...hints]);
  maskSecrets(nodes, secrets);
  if (!whole) return;

  const visible = elements.filter((element) => element.visible);
  const add = (role: string, hint: string) =>
    root.children.push({ ...ariaNode(role), properties: new Map([["hint", hint]]) });
  for (const tag of ["canvas", "video"]) {
    const amount = visible.filter((element) => element.tag === tag).length;
    if (amount > 0) add(tag, `(${count(amount, "picture")}, only in a screenshot)`);
  }
  for (const { tag, id } of visible) {
    if (tag !== "canvas" && tag !== "video") add("editor", id ? `#${id}` : `${tag}[contenteditable]`);
  }
}
