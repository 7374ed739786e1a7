// Finds the log lines that only repeat what was typed. When in doubt a line is output: showing an echo costs a few
// tokens, but hiding output is a fault.

import { type Line, linesOf } from "../protocol/runs.ts";
import type { Tail } from "../terminal/log/transcript.ts";
import type { Prompts } from "../wait/prompts.ts";
import type { WaitState } from "../wait/state.ts";
import { squeeze } from "../wait/wording.ts";

export interface Echo {
  /** The line that the cursor was on, and its text on either side of the cursor. */
  line: number;
  before: string;
  after: string;
  /** The lines that were typed; the last is what followed the last Enter. */
  typed: string[];
  /** They are echoed even where there is no prompt in front. */
  bare: boolean;
  /** They were sent one by one, so the program may have printed between them. */
  paced: boolean;
}

export interface EchoLines {
  whole: Set<number>;
  /** Lines that may be echo: the start of one that is still coming, or one that could as well be output. */
  doubtful: number[];
}

/** How far after the input to look: a line typed ahead is echoed when its turn comes. */
const ECHO_REACH = 5000;
const CONTINUATION = /^(\.{3}[>:]?|[\w-]*[-*('"]?>|\w+[-('"]#|\|)/;

export function echoLines({ output, prompts }: WaitState, echo: Echo, tail: Tail): EchoLines {
  const runs = output.transcript.runs(echo.line, echo.line + echo.typed.length + ECHO_REACH, tail);
  return findEcho(echo, linesOf(runs), prompts);
}

/** `lines` start at `echo.line`. */
export function findEcho(echo: Echo, lines: Iterable<Line>, prompts: Prompts): EchoLines {
  const typed = echo.typed.map(squeeze);
  if (typed.at(-1) === "") typed.pop();
  const prefix = squeeze(echo.before);
  const whole = new Set<number>();
  const doubtful: number[] = [];
  /** The next typed line that the kernel or an editor would echo straight away, and that a prompt would. */
  let next = 0;
  let nextPrompted = 0;
  let unbroken = true;
  let open: { rest: string; lines: number[]; sure: boolean; done(): void } | undefined;

  for (const { line, text } of lines) {
    if (nextPrompted >= typed.length && !open) break;
    let shown = squeeze(text);
    if (line === echo.line && echo.after && shown.endsWith(squeeze(echo.after))) {
      shown = shown.slice(0, shown.length - squeeze(echo.after).length);
    }
    // An editor that wraps a long line by itself may end each row with a backslash.
    const take = (body: string, rest: string) => [body, body.replace(/\\$/, "")].find((part) => rest.startsWith(part));
    let part = open && shown ? take(shown, open.rest) : undefined;
    if (open && part === undefined) {
      open = undefined;
      unbroken = false;
    }
    const attempt = (lead: string, index: number, prompted: boolean) => {
      const rest = typed[index];
      if (open || rest === undefined || !shown.startsWith(lead)) return;
      const body = take(shown.slice(lead.length), rest);
      if (body === undefined || (body === "" && rest !== "")) return;
      part = body;
      const done = () => {
        next = Math.max(next, index + 1);
        if (prompted) nextPrompted = index + 1;
      };
      open = { rest, lines: [], sure: lead !== "" || index === 0 || !echo.paced, done };
    };
    if (line === echo.line) {
      if (echo.bare || prefix) attempt(prefix, 0, prompts.leadsOf(prefix).length > 0);
    } else {
      for (const lead of prompts.leadsOf(shown)) attempt(lead, nextPrompted, true);
      if (unbroken && echo.bare) attempt("", next, nextPrompted === next && next > 0 && !echo.paced);
      const lead = unbroken && next > 0 && nextPrompted === next ? CONTINUATION.exec(shown)?.[0] : undefined;
      if (lead) attempt(lead, next, true);
    }
    if (!open) {
      // Completion or a key may have changed the first line; those after it are still echoed as typed.
      if (line === echo.line && prompts.leadsOf(prefix).length > 0) next = nextPrompted = 1;
      else unbroken = false;
      continue;
    }
    open.lines.push(line);
    open.rest = open.rest.slice(part?.length);
    if (open.rest) continue;
    if (open.sure) for (const number of open.lines) whole.add(number);
    else doubtful.push(...open.lines);
    open.done();
    open = undefined;
  }
  return { whole, doubtful: [...doubtful, ...(open?.lines ?? [])] };
}
