// A caller's pattern, run under a time limit so that no regex can stall the other sessions.

import { createContext, Script } from "node:vm";
import { CallError, codeOf, quote } from "./errors.ts";
import { LIMITS } from "./limits.ts";

export interface Hit {
  /** Which of the texts matched, and where in it. */
  item: number;
  index: number;
}

let sandbox: { script: Script; context: { job?: () => unknown } } | undefined;

export class Pattern {
  readonly source: string;
  readonly #regex: RegExp;
  /** Plain text cannot backtrack, so it needs no watchdog. */
  readonly #harmless: boolean;

  /** A match cannot depend on how a line ends, so it is also a match in text that still has its CRs and trailing spaces. */
  readonly ignoresLineEnds: boolean;

  constructor(source: string) {
    this.source = source;
    const body = source.replace(/^\(\?i\)/, "");
    const flags = body === source ? "gm" : "gim";
    this.#harmless = !/[*+?{|\\]/.test(body);
    this.ignoresLineEnds = !/[$\x00-\x1f]|\[\^|\(\?[!<]|\\[^dwSb\W]/.test(body);
    try {
      // Only the `u` flag gives these escapes their meaning, but it rejects harmless ones such as `\-`.
      this.#regex = new RegExp(body, /\\[pPu]\{/.test(body) ? `${flags}u` : flags);
    } catch {
      this.#regex = new RegExp(literal(body), flags);
    }
  }

  test(text: string): boolean {
    return this.#limited(() => text.search(this.#regex) >= 0);
  }

  /** The first match in each text that has one. */
  firstIn(texts: string[]): Hit[] {
    return this.#limited(() => {
      const hits: Hit[] = [];
      texts.forEach((text, item) => {
        const index = text.search(this.#regex);
        if (index >= 0) hits.push({ item, index });
      });
      return hits;
    });
  }

  /** Every match in each text; an empty match counts once per text. */
  allIn(texts: string[]): Hit[] {
    return this.#limited(() =>
      texts.flatMap((text, item) =>
        [...text.matchAll(this.#regex)].filter((match, n) => match[0] || n === 0).map(({ index }) => ({ item, index })),
      ),
    );
  }

  #limited<T>(job: () => T): T {
    if (this.#harmless) return job();
    sandbox ??= { script: new Script("job()"), context: createContext({}) };
    sandbox.context.job = job;
    try {
      return sandbox.script.runInContext(sandbox.context, { timeout: LIMITS.patternMs });
    } catch (error) {
      if (codeOf(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      throw new CallError(`pattern ${quote(this.source)} ran over the limit of ${LIMITS.patternMs} ms; simplify it`);
    } finally {
      sandbox.context.job = undefined;
    }
  }
}

export function patternOf(source: string | undefined): Pattern | undefined {
  return source === undefined ? undefined : new Pattern(source);
}

/** The source of a regex that matches `text` itself. */
export function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
