// Several watchers in one terminal, each with a label before its lines. One's closing line says nothing of another's run.

import { isHint } from "./closing-line.ts";
import { CALM } from "./timings.ts";
import { logsRequest, namesAddress, saysWatching, soundsUnfinished, withoutTimes } from "./wording.ts";

/** `[api]`, `api:dev:`, `packages/api dev:` or `api |`, but no clock. */
const LABELLED = /^(?!\S*\d:\d\d)(\[[^\]]{1,40}\]|\S{1,80}(?: \S{1,40})??:|\S{1,60} +\|)(?: +(\S.*))?$/;
const MOST_WATCHERS = 50;
/** With more rows than this, a closing line may only have scrolled away. */
const CLEARED_ROWS = 16;

/** Stands for a closing line among the last words of each label. */
const CLOSED = "\n";

export class SharedTerminal {
  /** The labels that close their runs, with their last words. */
  readonly #watchers = new Map<string, string>();
  /** The words at which one has stayed for long, as a server does, which has a closing line only when it has crashed. */
  readonly #rests = new Map<string, string>();
  /** Those that have said where they listen. Any other's requests are its tests'. */
  readonly #servers = new Set<string>();

  /** `rows` were on the screen for `ms`. */
  see(rows: string[], ms: number): void {
    for (const [label, words] of this.#endings(rows)) {
      if (this.#watchers.has(label) || (words === CLOSED && this.#watchers.size < MOST_WATCHERS))
        this.#watchers.set(label, words);
      if (this.#watchers.has(label) && namesAddress(words)) this.#servers.add(label);
      if (words === CLOSED) this.#rests.delete(label);
      else if (ms >= CALM.doubtfulWatcher && this.#watchers.has(label) && !soundsUnfinished(words))
        this.#rests.set(label, words);
    }
  }

  isOneInRun(rows: string[]): boolean {
    const all = this.#watchers.size > 0 ? [...this.#endings(rows)] : [];
    const isAtRest = (label: string, words: string) =>
      words === CLOSED ||
      words === this.#rests.get(label) ||
      namesAddress(words) ||
      (this.#servers.has(label) && logsRequest(words));
    return all.length > 1 && all.some(([label, words]) => this.#watchers.has(label) && !isAtRest(label, words));
  }

  /** The last words of each label, but for hints. On a screen that was cleared, a label alone begins a run. */
  #endings(rows: string[]): Map<string, string> {
    const isCleared = rows.length <= CLEARED_ROWS;
    const endings = new Map(isCleared ? [] : this.#watchers);
    for (const row of rows) {
      const [, label, text] = LABELLED.exec(row) ?? [];
      if (!label) continue;
      if (text && saysWatching(text)) endings.set(label, CLOSED);
      else if (text ? !isHint(text) : isCleared && !endings.has(label)) endings.set(label, withoutTimes(text ?? ""));
    }
    return endings;
  }
}
