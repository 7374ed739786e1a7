// What `export` and `record` need. Files are written by the caller's own processes; the daemon only passes output on,
// and keeps track of the recorders so that `record --stop` can end one and learn how it went.

import { EventEmitter, once } from "node:events";
import * as v from "valibot";
import { CallError, quote } from "../../protocol/errors.ts";
import { headerOf, sendHistory, sendLive } from "../../recording/tap.ts";
import type { Moment } from "../../recording/timeline.ts";
import type { Session } from "../../session/session.ts";
import { type Host, type MethodContext, method } from "../method.ts";

interface Outcome {
  ok: boolean;
  message: string;
}

class Recording extends EventEmitter<{ progress: [number]; done: [] }> {
  readonly stop = new AbortController();
  readonly file: string;
  outcome: Outcome | undefined;

  constructor(file: string) {
    super();
    this.file = file;
  }

  end(outcome: Outcome): void {
    this.outcome ??= outcome;
    this.stop.abort();
    this.emit("done");
  }
}

/** The newest recording of each session. It stays when it is over, for a `--stop` that comes later. */
const newest = new WeakMap<Session, Recording>();
/** By session marker, until they have said how it went: a session can be forgotten while its video is rendered. */
const unfinished = new Map<string, Recording>();

const id = v.string();
const text = v.pipe(v.string(), v.maxLength(10_000));

/** The events are the ring's output, or with `screen` only what draws the present screen. */
export const history = method(
  v.object({ id, screen: v.boolean() }),
  async (params, context: MethodContext<Moment[]>) => {
    const session = context.host.registry.get(params.id);
    await session.terminal.catchUp();
    if (!params.screen) return sendHistory(session, context, context.signal);
    context.send([{ kind: "output", time: 0, text: session.terminal.output.emulator.serialize(0) }]);
    return { header: headerOf(session, 0), goneBytes: 0 };
  },
);

/** What a recorder must know before it creates a file. */
export const recordable = method(v.object({ id }), async (params, { host }) => {
  const session = toRecord(host, params.id);
  return { header: headerOf(session, 0), marker: session.marker, home: host.registry.home };
});

/** Events: `begun`, the session's output if that is wanted, and `over`. It returns when the recorder has reported. */
export const record = method(
  v.object({ id, file: text, output: v.boolean() }),
  async (params, context: MethodContext<"begun" | Moment[] | "over">) => {
    await toRecord(context.host, params.id).terminal.catchUp();
    context.signal.throwIfAborted();
    const session = toRecord(context.host, params.id);
    const recording = new Recording(params.file);
    const done = once(recording, "done");
    const message = `the recorder was killed; ${quote(params.file, 200)} holds what it had written`;
    context.signal.addEventListener("abort", () => recording.end({ ok: false, message }));
    newest.set(session, recording);
    unfinished.set(session.marker, recording);
    context.send("begun");
    if (params.output) await sendLive(session, context, recording.stop.signal);
    else await Promise.race([session.ended, once(recording.stop.signal, "abort")]);
    context.send("over");
    await done;
    unfinished.delete(session.marker);
  },
);

export const recorderSays = method(
  v.object({
    marker: text,
    news: v.union([v.pipe(v.number(), v.minValue(0), v.maxValue(1)), v.object({ ok: v.boolean(), message: text })]),
  }),
  async ({ marker, news }) => {
    if (typeof news === "number") unfinished.get(marker)?.emit("progress", news);
    else unfinished.get(marker)?.end(news);
  },
);

/** The events say how far the rendering has come. */
export const stopRecording = method(v.object({ id }), async (params, context: MethodContext<number>) => {
  const session = context.host.registry.get(params.id);
  const recording = newest.get(session);
  if (!recording) throw new CallError(`session ${quote(params.id)} is not being recorded; export saves its past`);
  const progress = (fraction: number) => context.send(fraction);
  if (!recording.outcome) await session.terminal.catchUp();
  recording.stop.abort();
  recording.on("progress", progress);
  try {
    if (!recording.outcome) await once(recording, "done", { signal: context.signal });
  } finally {
    recording.off("progress", progress);
  }
  if (!recording.outcome?.ok) throw new CallError(recording.outcome?.message);
  return recording.outcome.message;
});

function toRecord(host: Host, name: string): Session {
  const session = host.registry.get(name);
  if (session.ending) throw new CallError(`session ${quote(name)} has ended; export saves its past`);
  const other = unfinished.get(session.marker);
  if (other)
    throw new CallError(`session ${quote(name)} is being recorded to ${quote(other.file, 200)}; --stop ends that`);
  return session;
}
