// Several watchers in one terminal, each with a label before its lines. One's closing line says nothing of another's run.

import { isHint } from "./closing-line.ts";
import { logsRequest, namesAddress, saysWatching } from "./wording.ts";

/** `[api]`, `api:dev:`, `packages/api dev:` or `api |`, but no clock. */
const LABELLED = /^(?!\S*\d:\d\d)(\[[^\]]{1,40}\]|\S{1,80}(?: \S{1,40})??:|\S{1,60} +\|)(?: +(\S.*))?$/;
const MOST_WATCHERS = 50;
/** With more rows than this, a closing line may only have scrolled away. */
const CLEARED_ROWS = 16;

export class SharedTerminal {
  /** The labels that close their runs. */
  readonly #watchers = new Set<string>();

  /** `rows` were on the screen for a moment. */
  see(rows: string[]): void {
    for (const [label, isClosed] of endings(rows))
      if (isClosed && this.#watchers.size < MOST_WATCHERS) this.#watchers.add(label);
  }

  isOneInRun(rows: string[]): boolean {
    const all = this.#watchers.size > 0 ? [...endings(rows)] : [];
    return all.length > 1 && all.some(([label, isClosed]) => !isClosed && this.#watchers.has(label));
  }
}

/** For each label, whether it ends in a closing line, but for hints. On a screen that was cleared, one with no words does not. */
function endings(rows: string[]): Map<string, boolean> {
  const closed = new Map<string, boolean>();
  const servers = new Set<string>();
  for (const row of rows) {
    const [, label, text] = LABELLED.exec(row) ?? [];
    if (!label) continue;
    if (text && saysWatching(text)) closed.set(label, true);
    else if (text && (namesAddress(text) || logsRequest(text))) servers.add(label);
    else if (text ? !isHint(text) : !closed.has(label) && rows.length <= CLEARED_ROWS) closed.set(label, false);
  }
  // A server has a closing line only when it has crashed.
  for (const label of servers) closed.delete(label);
  return closed;
}
