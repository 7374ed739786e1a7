// The daemon's side of a recording: it hands a session's past or its live output to a client, and touches no file.

import { setImmediate as nextTurn } from "node:timers/promises";
import type { Session } from "../session/session.ts";
import type { HistoryEvent } from "../terminal/log/history.ts";
import type { Header, Moment } from "./timeline.ts";

export interface Link {
  send(moments: Moment[]): void;
  congested(): boolean;
  drained(): Promise<void>;
}

/** Making JSON of this much takes about a millisecond, and other sessions wait no longer. */
const BATCH_CHARS = 128 * 1024;
/** What a moment costs besides its text. */
const MOMENT_CHARS = 64;
/** Held for a recorder whose disk is slow. Past it, output is left out: a session never waits for a disk. */
const BACKLOG_CHARS = 16 * 1024 * 1024;
/** Output closer together than this is one event. */
const TICK_MS = 10;
const RESET = "\x1bc";
const GAP = "output was left out because it came faster than it could be written";

export function headerOf(session: Session, agoMs: number): Header {
  return { ...session.terminal.size, title: session.id, timestamp: Math.floor((Date.now() - agoMs) / 1000) };
}

export async function sendHistory(session: Session, link: Link, signal: AbortSignal) {
  const { output } = session.terminal;
  const { cols, rows, goneBytes, events } = output.history.replay();
  const header = { ...headerOf(session, performance.now() - output.startedAt), cols, rows };
  for (const batch of batchesOf(momentsOf(events))) {
    link.send(batch);
    await link.drained();
    await nextTurn(undefined, { signal });
  }
  return { header, goneBytes };
}

/** Sends the present screen and all that follows. Resolves when the session has ended or `stop` aborts, and all is sent. */
export async function sendLive(session: Session, link: Link, stop: AbortSignal): Promise<void> {
  const started = performance.now();
  const now = () => performance.now() - started;
  let backlog: Moment[] = [];
  let chars = 0;
  let overflowed = false;
  let wake = () => {};
  const add = (moment: Moment) => {
    overflowed ||= chars > BACKLOG_CHARS;
    if (overflowed) return;
    const last = backlog.at(-1);
    const joins = moment.kind === "output" && last?.kind === "output" && moment.time - last.time < TICK_MS;
    if (joins && last.text.length < BATCH_CHARS) {
      last.text += moment.text;
      chars += moment.text.length;
    } else {
      backlog.push(moment);
      chars += costOf(moment);
    }
    wake();
  };
  const watch = session.watch(
    {
      output: (text) => add({ kind: "output", time: now(), text }),
      resize: ({ cols, rows }) => add({ kind: "resize", time: now(), cols, rows }),
      end: () => wake(),
    },
    0,
  );
  const leave = () => {
    watch.stop();
    wake();
  };
  stop.addEventListener("abort", leave);
  add({ kind: "output", time: 0, text: watch.screen });
  while (backlog.length > 0 || !(stop.aborted || session.ending)) {
    if (backlog.length === 0) {
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
    await nextTurn();
    const taken = backlog;
    backlog = [];
    for (const batch of batchesOf(taken)) {
      link.send(batch);
      if (link.congested()) await link.drained();
      for (const moment of batch) chars -= costOf(moment);
    }
    if (!overflowed || backlog.length > 0) continue;
    overflowed = false;
    const time = now();
    add({ kind: "marker", time, label: GAP });
    add({ kind: "resize", time, ...session.terminal.size });
    add({ kind: "output", time, text: RESET + session.terminal.output.emulator.serialize(0) });
  }
  stop.removeEventListener("abort", leave);
  watch.stop();
}

function* momentsOf(events: Iterable<HistoryEvent>): Generator<Moment> {
  for (const event of events) yield "text" in event ? { kind: "output", ...event } : { kind: "resize", ...event };
}

function costOf(moment: Moment): number {
  return MOMENT_CHARS + (moment.kind === "output" ? moment.text.length : 0);
}

function* batchesOf(moments: Iterable<Moment>): Generator<Moment[]> {
  let batch: Moment[] = [];
  let chars = 0;
  for (const moment of moments) {
    batch.push(moment);
    chars += costOf(moment);
    if (chars < BATCH_CHARS) continue;
    yield batch;
    batch = [];
    chars = 0;
  }
  if (batch.length > 0) yield batch;
}
