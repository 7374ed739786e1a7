// The last line of every reply.

import { shorten } from "../protocol/errors.ts";
import type { Leftovers, ProcessInfo, Status } from "../protocol/results.ts";

const MOST_NAMED = 5;
/** Enough to tell which command it was. */
const COMMAND_CHARS = 30;

export function stateText({ state, exitCode, signal }: Status): string {
  return state === "exit" ? `exit ${exitCode}` : state === "killed" ? `killed ${signal}` : state;
}

export function hasFailed({ state, exitCode, commandStatus, earlierFailures }: Status): boolean {
  return state === "killed" || Boolean(exitCode || commandStatus || earlierFailures?.length);
}

export function noMatchText(unsearched: boolean | undefined): string {
  return unsearched ? "none in the kept lines" : "no match";
}

export function statusNotes(status: Status): string[] {
  const { commandStatus, ports, stillRunning, unsentBytes, inProgram, earlierFailures = [] } = status;
  const unnamed = earlierFailures.length - MOST_NAMED;
  return [
    commandStatus && `status ${commandStatus}`,
    ...earlierFailures
      .slice(0, MOST_NAMED)
      .map((failure) => `status ${failure.status} from ${bothEnds(failure.command) || "an earlier command"}`),
    unnamed > 0 && `${unnamed} more failed`,
    status.noStatus && "no status",
    status.unfinishedCommand && "unfinished command",
    inProgram && `in ${shorten(inProgram, COMMAND_CHARS)}`,
    status.watching && "watching",
    ports?.length &&
      `listening ${ports
        .slice(0, MOST_NAMED)
        .map((port) => `:${port}`)
        .join(" ")}`,
    status.hiddenInput && "hidden input",
    status.noMatch && noMatchText(status.unsearched),
    stillRunning && `${stillRunning} still running`,
    unsentBytes && `${unsentBytes} input bytes unread`,
    status.personTyped && "a person typed",
  ].filter((note) => typeof note === "string");
}

/** The status of a list or a pipeline is that of its last command. */
function bothEnds(command: string): string {
  const last = /(?:;|&&|\|)\s*([^;&|]+)$/.exec(command)?.[1];
  if (!last || command.length <= COMMAND_CHARS) return shorten(command, COMMAND_CHARS);
  return `${shorten(command, COMMAND_CHARS / 2)} ${shorten(last, COMMAND_CHARS)}`;
}

export function leftoverNotes(leftovers: Leftovers | undefined): string[] {
  const named = (word: string, list: ProcessInfo[] = []) => {
    const names = list.slice(0, MOST_NAMED).map(({ pid, name }) => `${name.slice(0, 20)} (pid ${pid})`);
    return list.length > 0
      ? [[word, ...names, ...(list.length > MOST_NAMED ? [`+${list.length - MOST_NAMED}`] : [])].join(" ")]
      : [];
  };
  return [...named("survived:", leftovers?.survivors), ...named("spared", leftovers?.spared)];
}

/** A process's name or a caller's text can break neither the line nor its brackets. */
export function statusLine(items: string[]): string {
  return `[${items.map((item) => item.replace(/[\p{Cc}\p{Zl}\p{Zp}[\],]/gu, " ")).join(", ")}]`;
}
