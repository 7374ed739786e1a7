// An editor's or a pager's word that a command has failed. The next key wipes it, and after a search acts on the wrong line.

import { PROGRAMS } from "../input/programs.ts";
import type { Output } from "../terminal/output.ts";
import { rowsOf } from "../wait/picture.ts";
import type { Sent } from "./next-line.ts";

/** nano has two rows of help below its messages. */
const MESSAGE_ROWS = 3;

export function complaintOn(output: Output): string | undefined {
  if (!output.emulator.modes.alternate) return undefined;
  const rows = rowsOf(output, output.transcript.tail()).slice(-MESSAGE_ROWS);
  return rows.map((row) => PROGRAMS.viewerComplains.prints.exec(row)?.[0]).findLast(Boolean);
}

/** Why a model's next line is not typed: the last one has brought a complaint. */
export function failedInViewer(output: Output, last: Sent): string | undefined {
  const complaint = last.target.modes.alternate ? complaintOn(output) : undefined;
  return complaint && complaint !== last.complaint ? "the line before it failed" : undefined;
}
