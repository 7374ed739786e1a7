// What a row of the page's list says of a session, and whether that session needs a person.

import { shorten } from "../protocol/errors.ts";
import type { Status } from "../protocol/results.ts";
import { stateText, statusNotes } from "../reply/status.ts";
import type { Session } from "../session/session.ts";
import { windowsPty } from "../terminal/screen/xterm.ts";
import type { ListedSession, Need } from "./messages.ts";

/** A command can be a 100 KiB script. */
const COMMAND_CHARS = 1000;
/** A shell's statuses after C-c and C-z, which somebody asked for. */
const ASKED_FOR = [130, 146, 148];
const WINDOWS_PTY = windowsPty();

/** `latest`: the model's last call was about this session. `person` is the one who will be shown the row. */
export function listed(session: Session, status: Status, latest: boolean, person: AbortSignal): ListedSession {
  const { id, pid, cwd, cols, rows, state } = session.info(status);
  const { running, prompt, commands } = session.terminal.state.shell;
  const { first, texts } = session.terminal.output.transcript.tail();
  const { held, waiting } = session.hold;
  const ended = session.ending !== undefined;
  const last = commands.at(-1);
  const need = needOf(session, status);
  const began = ended || prompt ? undefined : (running?.startedAt ?? 0);
  return {
    ...{ id, pid, cwd, cols, rows, state, ended, need },
    command: shorten(session.command, COMMAND_CHARS),
    status: stateText(status),
    notes: statusNotes(status),
    running: (!ended && (running?.text || (need?.kind === "failed" && last?.text))) || undefined,
    since: began === undefined ? undefined : Math.round(session.startedAt + began),
    model: session.timeline.isCalling ? "is waiting" : latest && !ended ? "is here" : undefined,
    held: held && { kind: held.kind, message: held.message, waiting: waiting > 0, mine: held.person === person },
    lines: first + texts.length - 1,
    windowsPty: WINDOWS_PTY,
  };
}

function needOf({ ending, terminal }: Session, status: Status): Need | undefined {
  if (ending) {
    const failed = ending.state === "killed" || Boolean(ending.exitCode);
    return failed ? { kind: "failed", text: stateText(ending), serial: 0 } : undefined;
  }
  const { report, shell } = terminal.state;
  const { line, before } = terminal.output.transcript.tail().cursor;
  if (status.hiddenInput) return { kind: "password", text: shorten(before, 200), serial: line };
  if (report?.report === "blocked") return { kind: "blocked", text: "It waits for a person.", serial: report.at };
  if (report?.report === "error") return { kind: "failed", text: "It reports an error.", serial: report.at };
  const last = shell.prompt && shell.commands.at(-1);
  if (!last?.status || ASKED_FOR.includes(last.status)) return undefined;
  return { kind: "failed", text: `status ${last.status} from ${shorten(last.text, 200)}`, serial: last.serial };
}
