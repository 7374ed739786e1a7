// Samples a cut into frames, and passes them from whatever draws them to whatever encodes them.

import { CallError } from "../protocol/errors.ts";
import type { Area, Cut, Moment } from "./timeline.ts";

/** Opaque pixels by rows, each with the bytes red, green, blue, 255. */
export interface Picture extends Area {
  pixels: Uint32Array;
}

export interface Stage {
  /** The time between two frames. GIF counts in hundredths of a second, so a multiple of 10. */
  readonly frameMs: number;
  apply(moment: Moment): void;
  /** The picture is good until the next call. */
  draw(time: number): Picture;
  /** Whether the frame after the one at `time` differs even if nothing happens. */
  moving(time: number): boolean;
}

export interface Encoder {
  add(picture: Picture, time: number): Promise<void>;
  /** The last picture stays until `time`. */
  finish(time: number): Promise<void>;
}

/** The last frame stays long enough to be read before a GIF starts over. */
const LAST_FRAME_MS = 2000;
/** A video repeats a frame all through a pause, so a wrong time in a cast would otherwise fill the disk. */
const MOST_HOURS = 12;

/** Resolves with the length of the result. */
export async function renderFrames({ moments }: Cut, stage: Stage, encoder: Encoder): Promise<number> {
  const { frameMs } = stage;
  let frame = 0;
  const drawUntil = async (next: number) => {
    for (let more = true; more && frame < next; frame += frameMs) {
      await encoder.add(stage.draw(frame), frame);
      more = stage.moving(frame);
    }
  };
  for await (const moment of moments) {
    if (moment.time > MOST_HOURS * 3_600_000)
      throw new CallError(`the result would be over the limit of ${MOST_HOURS} hours; use --idle, --speed or --to`);
    const next = Math.max(0, Math.floor(moment.time / frameMs) * frameMs);
    await drawUntil(next);
    frame = next;
    stage.apply(moment);
  }
  const end = frame + LAST_FRAME_MS;
  await drawUntil(end);
  await encoder.finish(end);
  return end;
}

export async function renderLast({ moments }: Cut, stage: Stage): Promise<Picture> {
  let time = 0;
  for await (const moment of moments) {
    stage.apply(moment);
    time = Math.max(0, moment.time);
  }
  return stage.draw(time);
}
