// Turns failures, Playwright's long call logs above all, into one line that names the cause.

import { stripVTControlCharacters } from "node:util";
import { shorten } from "./text.ts";

/** A failure whose message is already the line to print. */
export class BrowseError extends Error {}

export class NotResponding extends BrowseError {
  constructor() {
    super('the page is not responding; try "wait", or "tabs close"');
  }
}

/** The steps of a call log that say why an action could not be done. */
const OBSTACLE =
  /element is (?:not \w+|outside of the viewport)|<.*> .*intercepts pointer events|element was detached/g;

export function explain(error: unknown): string {
  if (error instanceof BrowseError) return error.message;
  const message = stripVTControlCharacters(error instanceof Error ? error.message : String(error));
  const obstacle = message.match(OBSTACLE)?.at(-1);
  if (obstacle?.startsWith("<")) return `covered by ${shorten(obstacle.replace(/ (from <.*)?intercepts.*/, ""), 160)}`;
  const [first = ""] = message.split("\n");
  return obstacle ?? shorten(first.replace(/^\w+\.\w+: (Error: )?/, ""), 300);
}

/** The promise's value, or undefined if it takes longer than `ms`. Calls into a busy page have no timeout of their own. */
export async function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), ms);
  });
  try {
    return await Promise.race([promise, late]);
  } finally {
    clearTimeout(timer);
  }
}
