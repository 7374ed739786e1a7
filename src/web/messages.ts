// What the page and the server say to each other. The page opens one WebSocket for each thing that it shows.

import * as v from "valibot";
import { type FeedEvent, FeedInput } from "../protocol/feed.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { State } from "../protocol/results.ts";
import type { ViewEvent } from "../session/viewer.ts";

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
  failed: boolean;
  /** The state and its notes, in the words of the model's status line. */
  status: string;
  notes: string[];
}

const count = (min: number, max: number) => v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));
/** The page has drawn the oldest output, or frame, that it had not yet answered. */
const Drawn = v.object({ type: v.literal("drawn") });

export const TerminalInput = v.variant("type", [
  Drawn,
  v.object({ type: v.literal("press"), text: v.pipe(v.string(), v.maxLength(LIMITS.dataBytes)) }),
  v.object({
    type: v.literal("resize"),
    cols: count(LIMITS.cols.min, LIMITS.cols.max),
    rows: count(LIMITS.rows.min, LIMITS.rows.max),
  }),
]);

export const PictureInput = v.variant("type", [Drawn, ...FeedInput.options]);

/** Any channel can answer a message with this. */
export interface Refusal {
  type: "refused";
  why: string;
}

/** By the last part of their address. */
export interface Channels {
  sessions: { event: { type: "sessions"; sessions: ListedSession[] }; input: never };
  terminal: { event: ViewEvent; input: v.InferOutput<typeof TerminalInput> };
  picture: { event: FeedEvent | { type: "none" }; input: v.InferOutput<typeof PictureInput> };
}
