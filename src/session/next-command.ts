// Keeps a shell's next command from the program before it, where that stays and would take the command as keys.

import { readsALine, whatOpens } from "../input/command-line.ts";
import { PROGRAMS } from "../input/programs.ts";
import { isWholeLine, type Stroke } from "../input/strokes.ts";
import { isShell, type Past } from "../input/target.ts";
import { nameOf } from "../os/shell/shell.ts";
import { quote } from "../protocol/errors.ts";
import type { Sample } from "../wait/events.ts";
import type { Observation } from "../wait/observation.ts";
import { isDrawn, rowsOf } from "../wait/picture.ts";
import type { WaitState } from "../wait/state.ts";
import { asksToWatch, isRequest } from "../wait/wording.ts";
import type { SeenTarget } from "./target.ts";

/** Without the kernel, a test runner's live summary looks like a menu. It moves within `calmMs`, but so does a menu's spinner. */
const LIVE_SUMMARY = { calmMs: 1500, mostMs: 30_000 };

/** The last line that was no watcher's key went to a shell, and `next` is none either. */
export function isNextCommand({ atShell, keysOnly }: Past, next: Stroke | undefined): boolean {
  return Boolean(atShell || keysOnly) && isWholeLine(next) && !PROGRAMS.watcherKey.typed.test(next);
}

/** The shell's own command has closed a run, and will stay. A background job prints such lines too, and `tail -f log | grep -m1 up` has file watches. */
export function staysWatching(state: WaitState, { job }: Sample, { command = "" }: Past): boolean {
  return (
    Boolean(job?.fileWatchers.length || asksToWatch(command)) &&
    !PROGRAMS.endsByItself.command.test(command) &&
    state.isAtClosingLine
  );
}

/** For the next command. `hold`: a watcher runs, or may. `stop`: one rests that only a key will end. */
export function behindWatcher(state: WaitState, now: Observation, past: Past): "hold" | "stop" | undefined {
  const { verdict, sample, calmMs, at } = now;
  const { output, input, shell } = state;
  // With the shell back, a closing line is a background job's.
  if (verdict === "ready" || (shell.done && shell.isBackAfter(input.line))) return undefined;
  if (verdict === "watching") return staysForKeys(sample, past) ? "stop" : "hold";
  const { command = "" } = past;
  // A file's name may have the word too.
  const watches = state.isSeenToWatch || command.split(" ").some((word) => word.startsWith("--") && asksToWatch(word));
  if (!watches && (sample.job || verdict === "working")) return undefined;
  if (state.isAtClosingLine) return "hold";
  const tail = output.transcript.tail();
  const { cursor } = tail;
  const lastRow = rowsOf(output, tail).at(-1) ?? "";
  const asks = cursor.before !== "" || /[?:]$/.test(lastRow) || isRequest(lastRow);
  if (asks || output.emulator.modes.alternate || whatOpens(command) || readsALine(command)) return undefined;
  const moves = isDrawn(output, cursor) && calmMs < LIVE_SUMMARY.calmMs && at - input.at < LIVE_SUMMARY.mostMs;
  return watches || moves ? "hold" : undefined;
}

/** Why `next` must not go to the program that the shell's last line started. */
export function wouldBeKeys(state: WaitState, target: SeenTarget, next: Stroke | undefined): string | undefined {
  const { past, argv, mode, modes } = target;
  if (isShell(target)) return undefined;
  if (isNextCommand(past, next) && state.watches && staysForKeys(target, past)) return stillWatching(past);
  const mayPage = past.command && past.line === "" && (modes.alternate || !mode?.canonical);
  if (!mayPage || !isWholeLine(next) || !PROGRAMS.foreignToPager.typed.test(next)) return undefined;
  // Without the kernel, a pipeline goes by the name of its first program.
  const [lastInPipeline] = (past.command ?? "").split("|").at(-1)?.trim().split(" ") ?? [];
  const pager = [argv[0], lastInPipeline]
    .map((file) => nameOf(file ?? ""))
    .find((name) => PROGRAMS.pager.name.test(name));
  return pager && `${pager} would take it as keys`;
}

export const stillWatching = ({ command }: Past) => `${command ? quote(command, 30) : "it"} is still watching`;

function staysForKeys({ job, mode }: Pick<Sample, "job" | "mode">, { command = "" }: Past): boolean {
  return (job ? job.listener !== undefined : mode?.canonical === false) && !PROGRAMS.endsByItself.command.test(command);
}
