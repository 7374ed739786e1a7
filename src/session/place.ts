// Where input would go: who reads it, and at which prompt. Input that waited for a person must find the place it was for.

import { asksForSecret, isQuestion, isRequest } from "../wait/wording.ts";
import type { Terminal } from "./terminal.ts";
import type { CursorLine } from "./typed-line.ts";

export interface Place {
  isShell: boolean;
  /** Changes when a shell's command starts or ends, and when a program takes the whole screen or gives it back. */
  reader: string;
  /** The cursor's line before anything was typed on it. */
  prompt: CursorLine;
}

export function placeOf({ state: { shell } }: Terminal, prompt: CursorLine): Place {
  const isShell = shell.prompt !== undefined;
  return { isShell, reader: `${shell.serial} ${isShell} ${prompt.fullScreen}`, prompt };
}

/** A REPL's next prompt is as good as its last. The next question is another one, even in the same words. */
export function isSamePlace(meant: Place, now: Place): boolean {
  if (meant.reader !== now.reader) return false;
  if (now.prompt.fullScreen) return true;
  const words = meant.prompt.before.trimEnd();
  if (meant.prompt.line === now.prompt.line) return now.prompt.before.startsWith(words);
  const asks = isQuestion(words) || isRequest(words) || asksForSecret(words) || words.endsWith(":");
  return !asks && now.prompt.before.trimEnd() === words;
}
