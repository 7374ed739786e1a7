// A daemon of release 0.1 stays for as long as it holds sessions, and drops what it does not know without a word.
// So a call that asks more of it is refused, or its reply says what was not done.

import type { ParamsOf } from "../../engine/engine.ts";
import { CallError } from "../../protocol/errors.ts";

type Call = ParamsOf<"call">;

const MOUSE_KEY = /(^|\s)(::)?((Right|Double)?Click:|Wheel(Up|Down))/i;

export class OlderDaemon {
  readonly #version: string;
  #toldOfReplies = false;

  static of(version: string): OlderDaemon | undefined {
    return /^0\.[01]\./.test(version) ? new OlderDaemon(version) : undefined;
  }

  private constructor(version: string) {
    this.#version = version;
  }

  /** Throws for a call that it would get wrong. */
  check(call: Call): Call {
    const lacking = lackingFor(call.request);
    if (lacking) throw new CallError(`daemon ${this.#version} is older, and stays while it has sessions: ${lacking}`);
    const ignored = this.#ignoredIn(call);
    if (ignored.length === 0) return call;
    return { ...call, notes: [...(call.notes ?? []), `older daemon ${this.#version}: ${ignored.join("; ")}`] };
  }

  #ignoredIn({ request, caller, condense, replyBytes, uncut }: Call): string[] {
    const starts = request.action === "start";
    const ofReplies =
      this.#toldOfReplies || uncut ? [] : [condense && "not condensed", replyBytes && "ignored TERSETERM_REPLY"];
    this.#toldOfReplies ||= !uncut;
    return [
      starts && (request.data || request.keys) && "not typed: use stdin",
      (starts || request.action === "stdin") && request.lines && "ignored lines",
      starts && caller.env.TERSETERM_TRACE && "no trace",
      ...ofReplies,
    ].filter((note) => typeof note === "string" && note !== "") as string[];
  }
}

function lackingFor(request: Call["request"]): string | undefined {
  if (request.action === "wait-any") return "it waits on one session at a time";
  if (request.action === "stream" && request.id === undefined && (request.timeout || request.until !== undefined))
    return "it waits on one session at a time; give an id";
  if ("answers" in request && request.answers) return "it takes no answers; type each with stdin";
  const keys =
    request.action === "type"
      ? request.parts.flatMap((part) => ("keys" in part ? part.keys : []))
      : [(request.action === "stdin" && request.keys) || []].flat();
  return keys.some((key) => MOUSE_KEY.test(key)) ? "it has no mouse keys" : undefined;
}
