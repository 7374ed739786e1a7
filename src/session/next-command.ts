// Keeps a shell's next command from the program before it, where that stays and would take the command as keys.

import { ENDS_BY_ITSELF, PAGER, WATCHER_KEY, whatOpens } from "../input/programs.ts";
import { isWholeLine, type Stroke } from "../input/strokes.ts";
import type { Past } from "../input/target.ts";
import { nameOf } from "../os/shell/shell.ts";
import { quote } from "../protocol/errors.ts";
import type { Sample } from "../wait/events.ts";
import type { Observation } from "../wait/observation.ts";
import { isDrawn, rowsOf } from "../wait/picture.ts";
import type { WaitState } from "../wait/state.ts";
import { asksToWatch } from "../wait/wording.ts";
import type { SeenTarget } from "./target.ts";

/** Without the kernel, a test runner's live summary looks like a menu. It moves within `calmMs`, but so does a menu's spinner. */
const LIVE_SUMMARY = { calmMs: 1500, mostMs: 30_000 };

/** The last line went to a shell, and `next` is no watcher's key. */
export function isNextCommand({ atShell }: Past, next: Stroke | undefined): boolean {
  return atShell && isWholeLine(next) && !WATCHER_KEY.test(next);
}

/** The command has a time limit, so whatever it is, the shell will be back. */
export function endsByItself({ command = "" }: Past): boolean {
  return ENDS_BY_ITSELF.test(command);
}

/** For the next command. `hold`: a watcher runs, or may. `stop`: one rests that only a key will end. */
export function behindWatcher(state: WaitState, now: Observation, past: Past): "hold" | "stop" | undefined {
  const { verdict, sample, calmMs, at } = now;
  if (verdict === "watching") return takesKeys(sample) && !endsByItself(past) ? "stop" : "hold";
  if (verdict === "ready") return undefined;
  const { command = "" } = past;
  // A file's name may have the word too.
  const watches = state.isSeenToWatch || command.split(" ").some((word) => word.startsWith("--") && asksToWatch(word));
  if (!watches && (sample.job || verdict === "working")) return undefined;
  if (state.isAtClosingLine) return "hold";
  const { output, input } = state;
  const tail = output.transcript.tail();
  const { cursor } = tail;
  const asks = cursor.before !== "" || /[?:]$/.test(rowsOf(output, tail).at(-1) ?? "");
  if (asks || output.emulator.modes.alternate || whatOpens(command)) return undefined;
  const moves = isDrawn(output, cursor) && calmMs < LIVE_SUMMARY.calmMs && at - input.at < LIVE_SUMMARY.mostMs;
  return watches || moves ? "hold" : undefined;
}

/** Why `next` must not go to the program that the shell's last line started. */
export function wouldBeKeys(state: WaitState, target: SeenTarget, next: Stroke | undefined): string | undefined {
  const { past, argv, modes } = target;
  if (!isNextCommand(past, next)) return undefined;
  if (state.watches && takesKeys(target)) return stillWatching(past);
  if (!(modes.alternate || target.drawn) || !PAGER.foreign.test(next as string)) return undefined;
  // Without the kernel, a pipeline goes by the name of its first program.
  const [lastInPipeline] = (past.command ?? "").split("|").at(-1)?.trim().split(" ") ?? [];
  const pager = [argv[0], lastInPipeline].map((file) => nameOf(file ?? "")).find((name) => PAGER.name.test(name));
  return pager && `${pager} would take it as keys`;
}

export const stillWatching = ({ command = "" }: Past) => `${quote(command, 30)} is still watching`;

const takesKeys = ({ job, mode }: Pick<Sample, "job" | "mode">) => (job ? job.listener : mode?.canonical === false);
