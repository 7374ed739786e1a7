// The error a wrong call gets, and how any error becomes one line.

/** A call that cannot be served. The message gives the cause and the next step, and nothing was changed. */
export class CallError extends Error {
  override name = "CallError";
}

const MESSAGE_CHARS = 500;
const QUOTED_CHARS = 60;

export function messageOf(error: unknown): string {
  const line = (error instanceof Error ? error.message : String(error)).replace(/\s*[\r\n]\s*/g, " ");
  return shorten(line, MESSAGE_CHARS);
}

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** A caller's text, made safe to stand inside a one-line message. */
export function quote(text: string, chars = QUOTED_CHARS): string {
  return JSON.stringify(shorten(text, chars));
}

export function shorten(text: string, chars: number): string {
  if (text.length <= chars) return text;
  return `${text.slice(0, chars).replace(/[\ud800-\udbff]$/, "")}…`;
}
