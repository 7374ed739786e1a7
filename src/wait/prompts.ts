// The prompts that a session has shown, and how sure each of them is.

import { LONGEST_PROMPT } from "../input/programs.ts";
import type { TtyMode } from "../os/pty/tty-mode.ts";
import { literal } from "../protocol/pattern.ts";
import { squeeze } from "./wording.ts";

export interface Prompt {
  /** How the terminal was set up at it. */
  mode?: TtyMode;
  /** Who was reading. */
  pid?: number;
  /** A mark or the kernel showed that input was wanted there. Otherwise it was guessed, and supports only guesses. */
  proved?: boolean;
  /** How many lines have been entered at it. */
  entries?: number;
}

/** Enough for a shell in a few folders and the programs started from it. */
const MOST_PROMPTS = 32;

export class Prompts {
  readonly #known = new Map<string, Prompt & { start: RegExp }>();
  readonly #false = new Set<string>();

  learn(text: string, prompt: Prompt): void {
    const source = sourceOf(text);
    if (!source) return;
    const before = this.#known.get(source);
    const proved = prompt.proved || (before?.proved && (prompt.pid ?? before.pid) === before.pid);
    this.#known.delete(source);
    this.#false.delete(source);
    this.#known.set(
      source,
      Object.assign({ start: before?.start ?? new RegExp(`^${source}`) }, before, prompt, { proved }),
    );
    dropOldest(this.#known);
  }

  /** The program went on by itself after `text`. Unless it has been proved or answered, that was no prompt. */
  doubt(text: string): void {
    const source = sourceOf(text);
    const prompt = this.#known.get(source);
    if (!source || prompt?.proved || prompt?.entries) return;
    this.#known.delete(source);
    dropOldest(this.#false.add(source));
  }

  find(text: string): Prompt | undefined {
    return this.#known.get(sourceOf(text));
  }

  wasFalse(text: string): boolean {
    return this.#false.has(sourceOf(text));
  }

  /** The known prompts that `squeezed` starts with. */
  leadsOf(squeezed: string): string[] {
    return [...this.#known.values()].flatMap(({ start }) => start.exec(squeezed)?.[0] ?? []);
  }
}

/** A call asks about the same text many times over. */
let last = { text: "", source: "" };

/** Numbers stand for any number: `In [3]:` comes back as `In [4]:`. */
function sourceOf(text: string): string {
  if (text.length > LONGEST_PROMPT) return "";
  if (text !== last.text) last = { text, source: literal(squeeze(text)).replace(/\d+/g, "\\d+") };
  return last.source;
}

function dropOldest(recent: Set<string> | Map<string, unknown>): void {
  const [oldest = ""] = recent.keys();
  if (recent.size > MOST_PROMPTS) recent.delete(oldest);
}
