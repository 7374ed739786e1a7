// Gives a page one session's whole kept log: piece by piece for reading, or as a file.

import type { ServerResponse } from "node:http";
import { lastLineOf } from "../protocol/runs.ts";
import { errorLines } from "../reply/digest/reading.ts";
import { finish } from "../reply/steps.ts";
import type { Session } from "../session/session.ts";
import { respond } from "./files.ts";
import { paced } from "./pace.ts";
import type { Peer } from "./peer.ts";

/** Finding the errors in a piece of this size holds other sessions up for some milliseconds. */
const PIECE = { lines: 20_000, chars: 256 * 1024 };

export function serveLog(peer: Peer<"log">, session: Session): void {
  const { timeline } = session;
  const { transcript } = session.terminal.output;
  /** The page has every line before this one in its final form. */
  let next = 1;
  const changed = paced(peer, () => {
    const tail = transcript.tail();
    const first = Math.max(transcript.first, Math.min(next, tail.first));
    let chars = 0;
    const runs = transcript.runs(first, first + PIECE.lines, tail).filter((run) => {
      if (chars >= PIECE.chars) return false;
      chars += run.text.length;
      return true;
    });
    const last = Math.max(first - 1, lastLineOf(runs));
    const errors = finish(errorLines(runs));
    const text = runs.map((run) => run.text).join("");
    const kept = transcript.first;
    peer.send({ type: "lines", kept, first, text, errors, unseen: timeline.unseen(kept, last) });
    next = Math.min(last + 1, tail.first);
    return last < tail.first + tail.texts.length - 1;
  });
  const stop = session.events.subscribe(({ type }) => ["output", "resize", "exit"].includes(type) && changed());
  timeline.on("change", changed);
  peer.signal.addEventListener("abort", () => {
    stop();
    timeline.off("change", changed);
  });
}

export async function sendLog(response: ServerResponse, session: Session): Promise<void> {
  await session.terminal.catchUp();
  const { transcript } = session.terminal.output;
  const name = session.id.replace(/[^\p{L}\p{M}\p{N}_-]+/gu, "_");
  response.setHeader("content-disposition", `attachment; filename*=UTF-8''${encodeURIComponent(name)}.log`);
  let text = "";
  let next = 1;
  for (const run of [...transcript.excerpts(1), ...transcript.runs(1)]) {
    text += (run.first > next ? `[lines ${next}-${run.first - 1} gone]\n` : "") + run.text;
    next = run.first + run.count;
  }
  respond(response, 200, text);
}
