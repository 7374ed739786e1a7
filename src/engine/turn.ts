// Enters one call in the timeline of the session that it is about: when it begins, and again with its reply.

import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../protocol/errors.ts";
import type { Request } from "../protocol/requests.ts";
import type { Part, Result, Run } from "../protocol/results.ts";
import { linesOf } from "../protocol/runs.ts";
import type { CallEntry, LineRange } from "../protocol/timeline.ts";
import { NOT_SHOWN, type Printed, wordCall } from "../session/echoed.ts";
import type { Session } from "../session/session.ts";
import type { Tail } from "../terminal/log/transcript.ts";
import { textOf } from "./engine.ts";
import type { MethodContext } from "./method.ts";

interface Reply {
  body: string;
  status: string;
  shown?: LineRange[];
}

/** A model's longest page, as a rule. The CLI's output can be megabytes. */
const REPLY_CHARS = { model: 128 * 1024, script: 8000 };
/** An echo is looked for in this much output, and once more after this time, for a call that is still waiting or did not wait. */
const ECHO = { lines: 2000, bytes: 32 * 1024, ms: 300 };

const NOTHING: Printed = { lines: [], hidden: false };

export class Turn {
  readonly #request: Request;
  readonly #context: MethodContext<never>;
  readonly #by: CallEntry["by"];
  readonly #at = Date.now();
  #entry: { session: Session; n: number; printed(): Printed } | undefined;
  #shown: LineRange[] = [];
  #undelivered = false;
  #later: NodeJS.Timeout | undefined;
  /** The sessions that a `stop` may end. */
  readonly #live: Session[];

  constructor(request: Request, context: MethodContext<never>, uncut: boolean) {
    this.#request = request;
    this.#context = context;
    this.#by = uncut || context.client.operator ? "script" : "model";
    this.#live = request.action === "stop" ? context.host.registry.live : [];
    const session = this.#find("id" in request ? request.id : undefined);
    if (session) this.begin(session);
    context.onUndelivered(() => {
      this.#undelivered = true;
      this.#entry?.session.timeline.change(this.#entry.n, { undelivered: true }, []);
    });
  }

  begin(session: Session): void {
    const { action } = this.#request;
    const types = ["data", "keys", "parts"].some((name) => Reflect.get(this.#request, name) !== undefined);
    const printed = types ? printedFromNow(session) : () => NOTHING;
    const text = types ? "" : wordCall(this.#request, printed()).text;
    const n = session.timeline.add({ by: this.#by, action: action === "type" ? "stdin" : action, text }, this.#at);
    this.#entry = { session, n, printed };
    // The typing need not wait for this.
    if (types) setImmediate(() => this.#wordLater());
  }

  answered(result: Result, { body, status, shown = [] }: Reply): void {
    const whole = textOf({ body, status });
    const cutChars = Math.max(0, whole.length - REPLY_CHARS[this.#by]) || undefined;
    // A slice would keep the whole string alive.
    const reply = cutChars ? Buffer.from(whole.slice(cutChars)).toString() : whole;
    if (result.kind !== "session") {
      const call = { by: this.#by, action: this.#request.action, text: wordCall(this.#request, NOTHING).text };
      for (const { timeline } of this.#touchedBy(result))
        timeline.add({ ...call, reply, cutChars, ms: Date.now() - this.#at }, this.#at);
      return;
    }
    const about = this.#entry ? undefined : this.#find(result.session.id);
    if (about) this.begin(about);
    if (!this.#entry) return;
    const { session, n } = this.#entry;
    if (this.#by === session.timeline.reader) session.hold.untold = undefined;
    const output = outputOf(result.parts, shown);
    session.timeline.change(n, { reply, cutChars, output, ms: Date.now() - this.#at });
    const tail = session.terminal.output.transcript.tail();
    const { cols } = session.terminal.size;
    // The reply need not wait for this.
    setImmediate(() => {
      this.#shown = [...shown, ...toldBefore(body), ...onScreen(tail, cols, result.parts, body)];
      if (this.#word().length === 0) clearTimeout(this.#later);
    });
  }

  failed(error: unknown): void {
    if (!this.#entry) return;
    const { session, n } = this.#entry;
    const cancelled = this.#context.signal.aborted;
    // A refusal may quote what was to be typed.
    const reply = this.#word().reduce(
      (text, piece) => text.replaceAll(JSON.stringify(piece), NOT_SHOWN),
      messageOf(error),
    );
    const outcome = cancelled ? { undelivered: true } : { reply, refused: true, undelivered: false };
    // After `onUndelivered`, which a refusal sets off too.
    setImmediate(() => session.timeline.change(n, { ...outcome, ms: Date.now() - this.#at }));
  }

  #wordLater(): void {
    this.#later = setTimeout(() => this.#word(), ECHO.ms).unref();
  }

  /** Returns what it had to leave out. */
  #word(): string[] {
    if (!this.#entry) return [];
    const { session, n, printed } = this.#entry;
    const { text, echoLines, unechoed } = wordCall(this.#request, printed());
    const echo = echoLines.map((line): LineRange => [line, line]);
    session.timeline.change(n, { text }, this.#undelivered ? [] : [...this.#shown, ...echo]);
    return unechoed;
  }

  /** Of a call about several sessions: those that it stopped, or found something in. */
  #touchedBy(result: Result): Session[] {
    if (result.kind !== "search") return this.#live.filter(({ ending }) => ending?.state === "stopped");
    const ids = result.parts.flatMap((part) => (part.kind === "matches" ? part.matches.map(({ id }) => id) : []));
    return [...new Set(ids)].flatMap((id) => this.#find(id) ?? []);
  }

  #find(id: string | undefined): Session | undefined {
    try {
      return id === undefined ? undefined : this.#context.host.registry.get(id);
    } catch {
      return undefined;
    }
  }
}

function printedFromNow(session: Session): () => Printed {
  const { output } = session.terminal;
  const { line, before } = output.transcript.tail().cursor;
  const { end } = output;
  const wasFullScreen = output.transcript.writer.alternate;
  return () => {
    const { ring } = output.history;
    const drew = (wasFullScreen || output.transcript.writer.alternate) && end >= ring.start;
    const drawn = drew ? stripVTControlCharacters(ring.slice(end, end + ECHO.bytes).toString()) : undefined;
    const lines = [...linesOf(output.transcript.runs(line, line + ECHO.lines))];
    return { lines, drawn, hidden: !drew && before !== "" && lines[0]?.text === before.trimEnd() };
  };
}

/** Lines that the reader has had the same of. */
function toldBefore(body: string): LineRange[] {
  return [...body.matchAll(/^\[lines (\d+)-(\d+) as before\]$/gm)].map(([, first, last]) => [
    Number(first),
    Number(last),
  ]);
}

function outputOf(parts: Part[], shown: LineRange[]): CallEntry["output"] {
  const runs: Run[] = parts.flatMap((part) => (part.kind === "log" || part.kind === "page" ? part.runs : []));
  const first = runs[0]?.first;
  if (first === undefined) return undefined;
  const sum = (amounts: number[]) => amounts.reduce((a, b) => a + b, 0);
  const lines = sum(runs.map(({ count }) => count));
  return { first, lines, shown: Math.min(lines, sum(shown.map(([from, to]) => to - from + 1))) };
}

/** The log's last lines, where the reply gave them as a screen; and the prompt, which a reply leaves out once it is known. */
function onScreen({ first, texts, cursor }: Tail, cols: number, parts: Part[], body: string): LineRange[] {
  const asScreen = parts.some(({ kind }) => kind === "screen" || kind === "repaint");
  const given = (text: string, n: number) =>
    asScreen
      ? body.includes(text.slice(0, cols))
      : first + n === cursor.line && parts.some(({ kind }) => kind === "log");
  return texts.flatMap((text, n): LineRange[] => (given(text, n) ? [[first + n, first + n]] : []));
}
