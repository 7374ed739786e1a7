// Several watchers in one terminal, each with a label before its lines. One's closing line says nothing of another's run.

import { isHint } from "./closing-line.ts";
import { logsRequest, namesAddress, saysWatching } from "./wording.ts";

/** `[api]`, `api:dev:`, `packages/api dev:` or `api |`, but no clock. */
const LABELLED = /^(?!\S*\d:\d\d)(\[[^\]]{1,40}\]|\S{1,80}(?: \S{1,40})??:|\S{1,60} +\|)(?: +(\S.*))?$/;
const MOST_WATCHERS = 50;
/** With more rows than this, a closing line may only have scrolled away. */
const CLEARED_ROWS = 16;

export class SharedTerminal {
  /** The labels that close their runs. A server does so only when it has crashed. */
  readonly #watchers = new Set<string>();

  /** `rows` were on the screen for a moment. */
  see(rows: string[]): void {
    const lastLines = new Map<string, string>();
    for (const [, label = "", text = ""] of labelled(rows)) {
      if (this.#watchers.size < MOST_WATCHERS && saysWatching(text)) this.#watchers.add(label);
      if (text) lastLines.set(label, text);
    }
    for (const [label, text] of lastLines) if (isServers(text)) this.#watchers.delete(label);
  }

  /** One of them has said more than hints since its closing line, or has cleared that away. */
  isOneInRun(rows: string[]): boolean {
    if (this.#watchers.size === 0) return false;
    const inRun = new Map<string, boolean>();
    for (const [, label = "", text = ""] of labelled(rows)) {
      if (!this.#watchers.has(label)) continue;
      if (saysWatching(text) || isServers(text)) inRun.set(label, false);
      else if (text ? !isHint(text) : !inRun.has(label) && rows.length <= CLEARED_ROWS) inRun.set(label, true);
    }
    return [...inRun.values()].includes(true);
  }
}

const labelled = (rows: string[]) => rows.map((row) => LABELLED.exec(row)).filter((match) => match !== null);
const isServers = (text: string) => namesAddress(text) || logsRequest(text);
