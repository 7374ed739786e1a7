// The prompts that a session has shown, and what a prompt that it has not shown yet looks like.

import type { TtyMode } from "../os/pty/tty-mode.ts";
import { literal } from "../protocol/pattern.ts";

export interface Prompt {
  /** How the terminal was set up at it. */
  mode?: TtyMode;
  /** Who was reading. */
  pid?: number;
}

/** Enough for a shell in a few folders and the programs started from it. */
const MOST_PROMPTS = 32;
const LONGEST_PROMPT = 300;

const PROMPT_END = /([$#%>:?\])=*❯›»➜λ→▶] ?|^\.\.\. |^\| |^\? .* )$/;
/** Progress that happens to end like a prompt: `42%`, `[3/10]`, `[#####  ]`. */
const PROGRESS = /\d ?% ?$|\[ *\d+ ?\/ ?\d+\] ?$|[#=*]{3,}[ >.-]*\]? ?$|(\.\.\.|…)\)? ?$/;
const SHELL_PROMPT = /^\S*[$#%] $|\S@\S.*[$#%] |^PS .*> /;
const SECRET = /(pass(word|phrase|code)|\bpin)\b[^:]*: ?$/i;

export function looksLikePrompt(text: string): boolean {
  const end = text.slice(-LONGEST_PROMPT);
  return end === "... " || (PROMPT_END.test(end) && !PROGRESS.test(end));
}

export function isShellPrompt(text: string): boolean {
  return text.length <= LONGEST_PROMPT && SHELL_PROMPT.test(text);
}

export function asksForSecret(text: string): boolean {
  return SECRET.test(text.slice(-LONGEST_PROMPT));
}

/** Programs pad and wrap what they echo, so text is compared without its spaces. */
export function squeeze(text: string): string {
  return text.replace(/\s+/g, "");
}

export class Prompts {
  readonly #known = new Map<string, Prompt & { start: RegExp }>();

  learn(text: string, prompt: Prompt = {}): void {
    const source = sourceOf(text);
    if (!source) return;
    const before = this.#known.get(source);
    this.#known.delete(source);
    this.#known.set(source, { start: new RegExp(`^${source}`), ...before, ...prompt });
    if (this.#known.size > MOST_PROMPTS) this.#known.delete(this.#known.keys().next().value ?? "");
  }

  find(text: string): Prompt | undefined {
    return this.#known.get(sourceOf(text));
  }

  /** The known prompts that `squeezed` starts with. */
  leadsOf(squeezed: string): string[] {
    return [...this.#known.values()].flatMap(({ start }) => start.exec(squeezed)?.[0] ?? []);
  }
}

/** Numbers stand for any number: `In [3]:` comes back as `In [4]:`. */
function sourceOf(text: string): string {
  if (text.length > LONGEST_PROMPT) return "";
  return literal(squeeze(text)).replace(/\d+/g, "\\d+");
}
