// An editor's or a pager's word that a command has failed. The next key wipes it, and after a search acts on the wrong line.

import { mayCommandEditor } from "../input/hand-over.ts";
import { PROGRAMS } from "../input/programs.ts";
import { isPlainLine, isSignal, plainly, type Stroke } from "../input/strokes.ts";
import type { Output } from "../terminal/output.ts";
import { rowsOf } from "../wait/picture.ts";
import { isRequest } from "../wait/wording.ts";
import type { Sent } from "./next-line.ts";

/** nano has two rows of help below its messages, and a long one of vim's takes two rows above `Press ENTER`. */
const MESSAGE_ROWS = 3;

/** Why a model's `next` is not typed: the command before it has brought a complaint. */
export function failedInViewer(output: Output, { step, target }: Sent, next: Stroke | undefined): string | undefined {
  const line = step.text.split(/(?<=\r)/).at(-1) ?? "";
  const wasCommand = target.modes.alternate && line.endsWith("\r") && mayCommandEditor(line, false);
  if (!wasCommand || !output.emulator.modes.alternate || isSignal(next)) return undefined;
  // `:q⏎:q!⏎` has foreseen it.
  if (PROGRAMS.vimQuitsUnsaved.typed.test(line) && PROGRAMS.vimQuits.typed.test(plainly(next ?? ""))) return undefined;
  const rows = rowsOf(output, output.transcript.tail());
  const messages = rows.slice(isRequest(rows.at(-1) ?? "") ? -MESSAGE_ROWS : -1);
  const complains =
    messages.some((row) => PROGRAMS.viewerComplains.prints.test(row)) ||
    // Its message stays while text is typed.
    (!isPlainLine(line) && PROGRAMS.nanoComplains.prints.test(rows.at(-MESSAGE_ROWS) ?? ""));
  return complains ? "the line before it failed" : undefined;
}
