// Remembers the page as it was last printed, and prints the current tab against that: whole, or what changed.

import { descendants } from "./page/aria.ts";
import { diff } from "./page/diff.ts";
import { controlLine, isControl } from "./page/label.ts";
import { outline } from "./page/outline.ts";
import type { Reading } from "./page/reader.ts";
import type { Tab, Tabs } from "./tabs.ts";
import { byteSize, count, cut, fits, relativeUrl, shorten } from "./text.ts";

/** A message that came and went is a line or two; more than that was a passing screen. */
const FLEETING_SHOWN = 3;

const PLACEHOLDER = /^\s*(status: )?loading[.…]*$/i;

export interface Sight extends Reading {
  tab: Tab;
  lines: string[];
}

/** Cuts an outline, from line `from` on, with a note that says how to get the rest. */
export function excerpt(lines: string[], from = 1, command = "snapshot"): string[] {
  const rest = lines.slice(from - 1);
  return cut(
    rest,
    (kept) => `${count(rest.length - kept, "more line")}: ${command} from ${from + kept}, or full, or depth N`,
  );
}

export class View {
  private readonly shown = new WeakMap<Tab, Sight>();
  private last?: Sight;
  private glimpsed = new Set<string>();

  constructor(private readonly tabs: Tabs) {}

  async look(): Promise<Sight> {
    const tab = this.tabs.current;
    const reading = await tab.reader.read();
    return { ...reading, tab, lines: outline(reading.root, tab.reader) };
  }

  /** Looks at a page that is about to change again, so that what it shows only for a moment is not missed. */
  async glimpse(): Promise<void> {
    const before = new Set(this.shown.get(this.tabs.current)?.lines);
    for (const line of (await this.look()).lines)
      if (!before.has(line) && !PLACEHOLDER.test(line)) this.glimpsed.add(line.trim());
  }

  /** Takes the sight as printed, and returns its title line. */
  accept(sight: Sight, base = ""): string {
    this.shown.set(sight.tab, sight);
    this.last = sight;
    this.glimpsed = new Set();
    return this.titleOf(sight, base);
  }

  titleOf(sight: Sight, base = ""): string {
    const tab = this.tabs.all.length > 1 && `tab ${sight.tab.number}:`;
    const title = sight.title && JSON.stringify(shorten(sight.title, 120));
    return [tab, title, relativeUrl(sight.url, base)].filter(Boolean).join(" ");
  }

  /** Empty if nothing changed. `focus` also reports where the focus went. */
  changes(now: Sight, { focus, entered }: { focus?: boolean; entered?: string }): string[] {
    const before = this.shown.get(now.tab);
    const switched = this.last?.tab !== now.tab;
    const notes = [...this.fleeting(now), ...(focus ? focusMove(before, now) : [])];
    const title = this.accept(now, this.last?.url);
    const whole = [title, ...(now.lines.length > 0 ? excerpt(now.lines) : ["[empty page]"]), ...notes];
    if (before?.document !== now.document) return whole;

    const changed = diff(entered ? withEntry(before.lines, now.lines, entered) : before.lines, now.lines);
    if (changed.length > 4 && fits(now.lines) && byteSize(whole) < byteSize(changed)) return whole;
    if (switched && changed.length === 0) changed.push("[as last shown]");
    const moved = switched || before.url !== now.url || before.title !== now.title;
    const shown = cut(changed, (kept) => `${count(changed.length - kept, "more changed line")}: snapshot`);
    return [...(moved ? [title] : []), ...shown, ...notes];
  }

  /** Lines that differ from a present one only in their digits are a clock or a counter. */
  private fleeting(now: Sight): string[] {
    const shape = (line: string) => line.trim().replace(/\d+/g, "0");
    const present = new Set(this.glimpsed.size > 0 ? now.lines.map(shape) : []);
    const gone = [...new Map([...this.glimpsed].map((line) => [shape(line), line]))] //
      .flatMap(([form, line]) => (present.has(form) ? [] : shorten(line, 160)));
    const more = gone.length > FLEETING_SHOWN ? ` | ${gone.length - FLEETING_SHOWN} more` : "";
    return gone.length > 0 ? [`[shown briefly: ${gone.slice(0, FLEETING_SHOWN).join(" | ")}${more}]`] : [];
  }
}

/** The earlier lines with the text in its field, if just one field took it and changed in no other way. */
function withEntry(before: string[], after: string[], text: string): string[] {
  const unchanged = new Set(before);
  const filled = after.flatMap((line) => {
    const value = [`: ${text}`, ": ***"].find((end) => line.endsWith(end));
    return value && !unchanged.has(line) ? { line, field: line.slice(0, -value.length) } : [];
  });
  const [only] = filled;
  if (!only || filled.length > 1 || !/^ *e\d+ /.test(only.field)) return before;
  // What followed was the old value, or the placeholder.
  const isField = (line: string) => line.startsWith(only.field) && /^($|: | \()/.test(line.slice(only.field.length));
  return before.map((line) => (isField(line) ? only.line : line));
}

function focusMove(before: Sight | undefined, now: Sight): string[] {
  const focused = (sight?: Sight) => sight && descendants(sight.root).findLast((node) => node.attributes.has("active"));
  const node = focused(now);
  if (!node || !isControl(node) || node.attributes.get("ref") === focused(before)?.attributes.get("ref")) return [];
  return [`[focus: ${shorten(controlLine(node, now.tab.reader), 80)}]`];
}
