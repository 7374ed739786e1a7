// A library session: each method is one action, and its answer as facts.

import type { Answer } from "../engine/methods/call.ts";
import { keyList } from "../input/keys.ts";
import { CallError } from "../protocol/errors.ts";
import { literal } from "../protocol/pattern.ts";
import type { InputPart, Request } from "../protocol/requests.ts";
import { hasEnded, type Result } from "../protocol/results.ts";
import { stateText } from "../reply/status.ts";
import type * as api from "./types.ts";
import { WaitError } from "./wait-error.ts";

export type SessionAnswer = Answer & { result: Extract<Result, { kind: "session" }> };
export type Call = (request: Request) => Promise<Answer>;

export class LibrarySession implements api.Session {
  readonly id: string;
  readonly pid: number;
  readonly started: api.Step;
  readonly #call: (request: Request) => Promise<SessionAnswer>;

  constructor(call: Call, first: SessionAnswer) {
    this.#call = call as (request: Request) => Promise<SessionAnswer>;
    this.id = first.result.session.id;
    this.pid = first.result.session.pid;
    this.started = stepOf(first);
  }

  type(text: string, options?: api.WaitOptions): Promise<api.Step> {
    return this.#input({ text }, options);
  }

  keys(keys: string | string[], options?: api.WaitOptions): Promise<api.Step> {
    return this.#input({ keys: keyList(keys) }, options);
  }

  async wait(options: api.WaitForOptions = {}): Promise<api.Status> {
    return this.waited(await this.#call({ action: "wait", id: this.id, ...goalOf(options) }), options);
  }

  /** Throws unless what was waited for came. */
  async waited(answer: SessionAnswer, { until, still, exit }: api.WaitForOptions): Promise<api.Status> {
    await this.check(answer, until);
    if (!answer.result.timedOut) return statusOf(answer);
    const wanted = exit ? "the exit" : still === undefined ? "the program to want input" : "a still screen";
    throw new WaitError(`Timed out waiting for ${wanted}`, await this.screen(), this);
  }

  async screen(): Promise<api.Screen> {
    const answer = await this.#call({ action: "stdout", id: this.id });
    const part = answer.result.parts.find((each) => each.kind === "screen");
    if (!part) throw new Error("the engine gave no screen");
    const { cols, cursor, rows } = part.screen;
    const texts = rows.map(({ text }) => text.trimEnd());
    const highlights = rows.flatMap((row, y) =>
      row.highlights.map(({ start, end }) => ({ row: y + 1, text: row.text.slice(start, end) })),
    );
    return { ...statusOf(answer), text: texts.join("\n").trimEnd(), rows: texts, cols, cursor, highlights };
  }

  async log({ sinceLast = false, from, lines, grep, ansi }: api.LogOptions = {}): Promise<api.Log> {
    const answer = await this.#call({
      action: "stream",
      id: this.id,
      since_last: sinceLast,
      from,
      lines,
      grep: sourceOf(grep),
      strip_ansi: !ansi,
    });
    const { parts } = answer.result;
    const matches = parts
      .flatMap((part) => (part.kind === "matches" ? part.matches : []))
      .map(({ line, text }) => ({ line, text }));
    const gone = parts.find((part) => part.kind === "gone");
    const output = grep === undefined ? answer.body : matches.map(({ text }) => text).join("\n");
    return { ...statusOf(answer), output, matches, goneLines: gone ? gone.last - gone.first + 1 : 0 };
  }

  async resize(cols: number, rows: number): Promise<api.Status> {
    return statusOf(await this.#call({ action: "resize", id: this.id, cols, rows }));
  }

  async signal(name: string): Promise<api.Step> {
    return stepOf(await this.#call({ action: "stop", id: this.id, signal: name }));
  }

  async stop(): Promise<api.Stopped> {
    const answer = await this.#call({ action: "stop", id: this.id });
    return { ...statusOf(answer), survivors: [], spared: [], ...answer.result.leftovers };
  }

  /** Throws if `until` was asked for and did not match. */
  async check({ result: { session } }: SessionAnswer, until: string | RegExp | undefined): Promise<void> {
    if (!session.noMatch) return;
    const failed = session.commandStatus
      ? `The command failed with status ${session.commandStatus} while`
      : "Timed out";
    const how = hasEnded(session) ? `The program ended (${stateText(session)}) while` : failed;
    throw new WaitError(
      `${how} waiting for ${typeof until === "string" ? JSON.stringify(until) : until}`,
      await this.screen(),
      this,
    );
  }

  async #input(part: InputPart, { until, timeout }: api.WaitOptions = {}): Promise<api.Step> {
    const answer = await this.#call({ action: "type", id: this.id, parts: [part], until: sourceOf(until), timeout });
    await this.check(answer, until);
    return stepOf(answer);
  }
}

export function goalOf({ until, timeout, still, exit }: api.WaitForOptions) {
  const asked = [until !== undefined, still !== undefined, exit === true].filter(Boolean);
  if (asked.length > 1) throw new CallError("give one of until, still and exit");
  return { until: sourceOf(until), timeout, still, exit };
}

export function sourceOf(pattern: string | RegExp | undefined): string | undefined {
  if (!(pattern instanceof RegExp)) return pattern === undefined ? undefined : literal(pattern);
  // The engine's patterns have no `s` flag, so each dot that is not escaped or in a class is spelt out.
  const source = pattern.dotAll
    ? pattern.source.replace(/\\.|\[(?:\\.|[^\]])*\]|\./g, (piece) => (piece === "." ? "[^]" : piece))
    : pattern.source;
  return (pattern.ignoreCase ? "(?i)" : "") + source;
}

const STATUS_FACTS = [
  "exitCode",
  "signal",
  "commandStatus",
  "earlierFailures",
  "noStatus",
  "unfinishedCommand",
  "inProgram",
  "watching",
  "ports",
  "hiddenInput",
  "stillRunning",
  "personTyped",
] as const satisfies (keyof api.Status)[];

function statusOf({ result: { session } }: SessionAnswer): api.Status {
  const facts = STATUS_FACTS.filter((name) => session[name] !== undefined).map((name) => [name, session[name]]);
  return { state: session.state, ...Object.fromEntries(facts) };
}

function stepOf(answer: SessionAnswer): api.Step {
  return { ...statusOf(answer), output: answer.body };
}
