// Runs an action for a command, and prints its answer: output on stdout, the status line on stderr.

import { connectToDaemon } from "../daemon/client/connect.ts";
import { callAction, type Engine } from "../engine/engine.ts";
import type { Answer } from "../engine/methods/call.ts";
import { parse, Request } from "../protocol/requests.ts";
import type { JsonOption } from "./options.ts";

export async function withDaemon<T>(use: (engine: Engine) => Promise<T>): Promise<T> {
  const engine = await connectToDaemon(process.env, true);
  try {
    return await use(engine);
  } finally {
    await engine.close();
  }
}

export function ask(request: Request, uncut = false): Promise<Answer> {
  // Checked here too, so that a wrong command line starts no daemon.
  const valid = parse(Request, request);
  return withDaemon((engine) => callAction(engine, valid, { uncut }));
}

export async function run(request: Request, options: JsonOption, uncut = false): Promise<Answer> {
  const answer = await ask(request, uncut || options.json === true);
  print(answer, options, "strip_ansi" in request && request.strip_ansi === false);
  return answer;
}

/** `exact`: the body is the program's own bytes, and gets no newline added. */
export function print({ body, status, result }: Answer, { json }: JsonOption, exact = false): void {
  if (json) console.log(JSON.stringify(jsonOf(body, result)));
  else {
    if (body) process.stdout.write(exact ? body : `${body}\n`);
    console.error(status);
  }
}

function jsonOf(output: string, result: Answer["result"]): unknown {
  if (result.kind === "list") return result.sessions;
  if (result.kind === "stopped") return { stopped: result.stopped, ...result.leftovers };
  const facts = result.parts.map((part) => {
    if (part.kind === "screen") return { cursor: part.screen.cursor };
    return part.kind === "gone" && part.id === undefined ? { goneLines: part.last - part.first + 1 } : {};
  });
  const found = result.parts.flatMap((part) =>
    part.kind === "matches" || part.kind === "screen-matches" ? [part.matches] : [],
  );
  if (result.kind === "search") return found.flat();
  const { session, leftovers, timedOut, keptRows } = result;
  return Object.assign(
    { ...session, ...leftovers, timedOut, keptRows, output },
    ...facts,
    found.length > 0 ? { matches: found.flat() } : {},
  );
}
