// Finds the log lines that only repeat what was typed. When in doubt a line is output: showing an echo costs a few
// tokens, but hiding output is a fault.

import type { Kind } from "../input/programs.ts";
import type { Run } from "../protocol/results.ts";
import { type Line, linesOf } from "../protocol/runs.ts";
import type { Tail } from "../terminal/log/transcript.ts";
import type { Prompts } from "../wait/prompts.ts";
import type { WaitState } from "../wait/state.ts";
import { lettersOf, squeeze } from "../wait/wording.ts";

export interface Echo {
  /** The line that the cursor was on, and its text on either side of the cursor. */
  line: number;
  before: string;
  after: string;
  /** The lines that were typed; the last is what followed the last Enter. */
  typed: string[];
  /** They are echoed even where there is no prompt in front. */
  bare: boolean;
  /** Nobody was seen to read when it was typed, so the kernel may have echoed it among other output. */
  ahead?: boolean;
  /** The kind of program that it was typed to, if that is known. */
  to?: Kind;
  /** It answers a question that came in the middle of a call, and which the reader has therefore not seen. */
  asked?: boolean;
  /** Nothing ran before the next prompt, so all up to this line is echo, however an editor has garbled it. */
  through?: number;
  /** The line on which the same call's next input was typed at a prompt. */
  end?: number;
  /** Those of the same call's later input, as it is typed. */
  later?: Echo[];
}

export interface EchoLines {
  whole: Set<number>;
  /** Lines that may be echo: the start of one that is still coming, or one that has a question or output in front of it. */
  doubtful: number[];
}

/** How far after the input to look: a line typed ahead is echoed when its turn comes. */
const ECHO_REACH = 5000;
/** Shorter input may be part of any answer, so it must be several words, and end its line. */
const STRAY_CHARS = 16;
const PROMPT_LINES = 5;
const CONTINUATION = /^(\.{3}[>:]?|[\w-]*[-*('"]?>|\w+[-('"]#|\|)/;
const WRAP_PROMPT = /^\.{3}:?(?=.)/;

/** An echo that has an end is looked for once. */
const FOUND = new WeakMap<Echo, EchoLines>();

export function echoLines(state: WaitState, echo: Echo, tail: Tail): EchoLines {
  const found = [echo, ...(echo.later ?? [])].map((each) => FOUND.get(each) ?? lookFor(state, each, tail));
  return { whole: new Set(found.flatMap(({ whole }) => [...whole])), doubtful: found.flatMap((each) => each.doubtful) };
}

function lookFor(state: WaitState, echo: Echo, tail: Tail): EchoLines {
  const { line, through, end } = echo;
  const last = Math.min(through ?? Number.POSITIVE_INFINITY, tail.cursor.line);
  const found =
    through === undefined
      ? findEcho(echo, linesOf(placesOf(state, echo, tail)), state.prompts)
      : { whole: new Set(Array.from({ length: last - line + 1 }, (_, n) => line + n)), doubtful: [] };
  if (found.whole.size === 0) for (const each of afterShortPrompt(state, echo, tail)) found.whole.add(each);
  // The question stays beside its answer, but the answer is no output.
  if (echo.asked && found.whole.delete(line)) found.doubtful.push(line);
  if (end) FOUND.set(echo, found);
  return found;
}

/** At Enter, a theme may draw the command again behind a shorter prompt. The shell's mark says where that ends. */
function afterShortPrompt({ output: { transcript }, shell }: WaitState, { line, typed }: Echo, tail: Tail): number[] {
  const commands = [...shell.commands, shell.running];
  const last = (commands.find((each) => each?.typedOn === line)?.firstLine ?? 0) - 1;
  const [shown] = last > 0 && typed.length === 2 ? linesOf(transcript.runs(last, last, tail)) : [];
  const text = squeeze(typed[0] ?? "");
  return shown && text && squeeze(shown.text).endsWith(text) ? [last] : [];
}

/** The lines after the input; and those after a shell's next prompt, if its command has printed more than that meanwhile. */
function placesOf({ output: { transcript }, shell }: WaitState, { line, typed, end }: Echo, tail: Tail): Run[] {
  const last = end ? end - 1 : line + typed.length + ECHO_REACH;
  const far = end ? undefined : shell.commands.find(({ lastLine }) => lastLine >= line)?.lastLine;
  const after =
    far !== undefined && far + 1 >= last
      ? transcript.runs(Math.max(far, last + 1), far + typed.length + PROMPT_LINES, tail)
      : [];
  return [...transcript.runs(line, last, tail), ...after];
}

/** `lines` start at `echo.line`. */
export function findEcho(echo: Echo, lines: Iterable<Line>, prompts: Prompts): EchoLines {
  // A terminal in canonical mode shows the key that quotes a tab as `^`, and the tab does not rub that out.
  const quoted = echo.typed.some((line) => line.includes("\t"));
  const plain = (text: string) => squeeze(quoted ? text.replace(/\^+(?=\s|$)/g, "") : text);
  const typed = echo.typed.map(plain);
  if (typed.at(-1) === "") typed.pop();
  const [first = ""] = typed;
  const prefix = squeeze(echo.before);
  const whole = new Set<number>();
  const strays: number[] = [];
  /** The next typed line that the kernel or an editor would echo straight away, and that a prompt would. */
  let next = 0;
  let nextPrompted = 0;
  let unbroken = true;
  let open: { rest: string; lines: number[]; done(): void } | undefined;

  for (const { line, text } of lines) {
    if (nextPrompted >= typed.length && !open) break;
    let shown = plain(text);
    if (line === echo.line && echo.after && shown.endsWith(squeeze(echo.after))) {
      shown = shown.slice(0, shown.length - squeeze(echo.after).length);
    }
    // An editor that wraps a long line by itself may end each row with a backslash.
    const take = (body: string, rest: string) => [body, body.replace(/\\$/, "")].find((part) => rest.startsWith(part));
    // Or it begins each further row with a prompt, as IPython does.
    let part = open && shown ? (take(shown, open.rest) ?? take(shown.replace(WRAP_PROMPT, ""), open.rest)) : undefined;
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
      open = { rest, lines: [], done };
    };
    if (line === echo.line) {
      if (echo.bare || echo.before) attempt(prefix, 0, prompts.leadsOf(prefix).length > 0);
    } else {
      for (const lead of prompts.leadsOf(shown)) attempt(lead, nextPrompted, true);
      if (unbroken && echo.bare) attempt("", next, nextPrompted === next && next > 0);
      const lead = unbroken && next > 0 && nextPrompted === next ? CONTINUATION.exec(shown)?.[0] : undefined;
      if (lead) attempt(lead, next, true);
    }
    // An editor may draw a statement's prompts anew as it goes on: as spaces, or with another sign.
    const due = unbroken && prefix && nextPrompted === next ? typed[next] : undefined;
    const redrawn = due && shown.endsWith(due) ? shown.slice(0, -due.length) : undefined;
    const isRedrawn = redrawn ? /\p{L}/u.test(prefix) && lettersOf(redrawn) === lettersOf(prefix) : line === echo.line;
    if (redrawn !== undefined && isRedrawn) attempt(redrawn, next, true);
    if (!open) {
      // The kernel puts its echo wherever the output has got to.
      const holdsIt = () =>
        first.length >= STRAY_CHARS
          ? shown.includes(first)
          : /\S +\S/.test(echo.typed[0] ?? "") && shown.endsWith(first);
      const isStray = echo.bare && echo.ahead && next === 0 && holdsIt();
      if (isStray && line > echo.line) strays.push(line);
      if (isStray) next = 1;
      // Completion or a key may have changed the first line; those after it are still echoed as typed.
      if (line === echo.line && prompts.leadsOf(prefix).length > 0) next = nextPrompted = 1;
      else unbroken = false;
      continue;
    }
    open.lines.push(line);
    open.rest = open.rest.slice(part?.length);
    if (open.rest) continue;
    for (const number of open.lines) whole.add(number);
    open.done();
    open = undefined;
  }
  return { whole, doubtful: [...strays, ...(open?.lines ?? [])] };
}

/** The line on which the input was taken. For a shell that was at work, that is a later prompt's. */
export function takenAt({ shell }: WaitState, { line, typed }: Echo): number {
  const command = [...shell.commands, ...(shell.running ? [shell.running] : [])].find(
    ({ firstLine }) => firstLine > line,
  );
  return command && command.text === typed[0]?.trim() ? command.firstLine - 1 : line;
}
