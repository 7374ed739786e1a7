// What the page and the server say to each other. The page opens one WebSocket for each thing that it shows.

import type { IWindowsPty } from "@xterm/headless";
import * as v from "valibot";
import { type FeedEvent, FeedInput } from "../protocol/feed.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { State } from "../protocol/results.ts";
import type { Entry, LineRange } from "../protocol/timeline.ts";
import type { ViewEvent } from "../session/viewer.ts";

/** Why a session wants a person. `serial` tells one failure from the next. */
export interface Need {
  kind: "password" | "blocked" | "failed";
  text: string;
  serial: number;
}

export interface ListedSession {
  id: string;
  /** Tells it from an earlier or later session of the same name. */
  pid: number;
  command: string;
  cwd: string;
  cols: number;
  rows: number;
  state: State;
  ended: boolean;
  need?: Need;
  /** A shell's command: the one that runs now, or the last if that failed. */
  running?: string;
  /** When what runs now began, in milliseconds since 1970. */
  since?: number;
  /** The model has a call open on it, or has used it last. */
  model?: "is waiting" | "is here";
  /** `waiting`: input of the model's is waiting for this to end. `mine`: it is this page's doing. */
  held?: { kind: "hold" | "line"; message: string; waiting: boolean; mine: boolean };
  /** The length of its log. */
  lines: number;
  windowsPty?: IWindowsPty;
  /** The state and its notes, in the words of the model's status line. */
  status: string;
  notes: string[];
}

/** The log from line `first` on reads as `text`, and lines before `kept` are gone. */
export interface LogUpdate {
  type: "lines";
  kept: number;
  first: number;
  text: string;
  /** Among these lines. */
  errors: number[];
  /** In the whole log. */
  unseen: LineRange[];
}

const count = (min: number, max: number) => v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));
/** The page has drawn the oldest message that it had not yet answered. */
export const Drawn = v.object({ type: v.literal("drawn") });

export const TerminalInput = v.variant("type", [
  Drawn,
  v.object({ type: v.literal("press"), text: v.pipe(v.string(), v.maxLength(LIMITS.dataBytes)) }),
  v.object({
    type: v.literal("resize"),
    cols: count(LIMITS.cols.min, LIMITS.cols.max),
    rows: count(LIMITS.rows.min, LIMITS.rows.max),
  }),
  v.object({ type: v.literal("unfit") }),
]);

export const Control = v.object({
  type: v.picklist(["hold", "release", "interrupt", "stop"]),
  id: v.string(),
  pid: v.number(),
  message: v.optional(v.pipe(v.string(), v.maxLength(200)), ""),
});

export const PictureInput = v.variant("type", [Drawn, ...FeedInput.options]);

/** Any channel can refuse a message, and beats. Each event also has the server's `clock`, and so has the page's input. */
export type Outgoing<Name extends keyof Channels> =
  Channels[Name]["event"] | { type: "refused"; why: string } | { type: "beat" };

/** By the last part of their address. */
export interface Channels {
  sessions: { event: { type: "sessions"; sessions: ListedSession[] }; input: v.InferOutput<typeof Control> };
  terminal: { event: ViewEvent; input: v.InferOutput<typeof TerminalInput> };
  picture: { event: FeedEvent | { type: "none" }; input: v.InferOutput<typeof PictureInput> };
  /** Entries that are new or have changed. The first `dropped` are no longer kept. */
  timeline: { event: { type: "entries"; dropped: number; entries: Entry[] }; input: v.InferOutput<typeof Drawn> };
  log: { event: LogUpdate; input: v.InferOutput<typeof Drawn> };
}
