// The facts of a status line: how a wait ended, and what of the session's past this reader has not been told.

import type { Status } from "../protocol/results.ts";
import type { ReadPosition } from "../read/position.ts";
import { stateOf } from "../wait/goals.ts";
import { isWaiting, type Observation } from "../wait/observation.ts";
import { readerName } from "../wait/verdict.ts";
import type { Progress } from "./given.ts";
import type { Session } from "./session.ts";

/** What was so for every reader, of a session that had not ended then. */
export function statusAt(session: Session, now: Observation): Status {
  const { pty, probe, state } = session.terminal;
  const status: Status = { state: stateOf(now) };
  if (pty.unsentBytes > 0) status.unsentBytes = pty.unsentBytes;
  if (!isWaiting(now)) return status;
  if (now.hiddenInput) status.hiddenInput = true;
  if (now.unfinished) status.unfinishedCommand = true;
  if (now.verdict === "watching") status.watching = true;
  else if (now.inCommand) {
    const pid = now.sample.job?.listener?.pid;
    status.inProgram = readerName(state, (pid ? probe?.argvOf(pid)[0] : undefined) ?? now.sample.foreground);
  }
  return status;
}

/** The shell's commands that failed, and that this reader has not been told of. */
export function untoldFailures(
  session: Session,
  position: ReadPosition,
  given: Progress,
): Pick<Status, "commandStatus" | "earlierFailures"> {
  const { shell } = session.terminal.state;
  // One who is new here gets the last command's status, but not the failures that others have dealt with.
  const told = position.state ? position.command : Math.min(given.command, shell.serial - 1);
  const failed = shell.commands.filter(({ serial, status }) => serial > told && status !== 0);
  const last = shell.prompt && !session.ending && failed.at(-1)?.serial === shell.serial ? failed.pop() : undefined;
  return {
    ...(last && { commandStatus: last.status }),
    ...(failed.length > 0 && { earlierFailures: failed.map(({ status, text }) => ({ status, command: text })) }),
  };
}

/** The state right now, with the status of the shell's last command. Nothing changes by it. */
export async function presentStatus(session: Session): Promise<Status> {
  const status = statusAt(session, await session.monitor.peek());
  if (session.ending) return session.endedStatus();
  const { prompt, commands } = session.terminal.state.shell;
  const commandStatus = (prompt && commands.at(-1)?.status) || undefined;
  return commandStatus ? { ...status, commandStatus } : status;
}
