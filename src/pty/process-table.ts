// Lists the system's processes, with what is needed to prove whose they are.

import { MARKER } from "./environment.ts";
import { argvOf, numbersIn, readProc, statOf } from "./procfs.ts";
import { outputOf } from "./run.ts";

export interface Process {
  pid: number;
  parent: number;
  /** The pid of its session's leader, where the system tells. */
  session?: number;
  /** Tells it from a later process with the same pid. */
  started: number;
  name: string;
  commandLine(): string;
  /** The session marker in its environment. */
  marker(): string | undefined;
}

/** Processes that are alive (zombies are not), leaving out any known to have started before `since`. */
export async function listProcesses(since = 0): Promise<Process[]> {
  if (process.platform === "linux") return fromProcfs(since);
  if (process.platform === "win32") return parseCim(await outputOf("powershell.exe", ["-NoProfile", "-Command", CIM]));
  return parsePs(await outputOf("ps", ["-axwwE", "-o", "pid=,ppid=,state=,lstart=,command="]));
}

/** When `pid` started, where that is quick to learn. */
export function startOf(pid: number): number | undefined {
  return process.platform === "linux" ? statOf(pid)?.started : undefined;
}

function fromProcfs(since: number): Process[] {
  return numbersIn("").flatMap((pid) => {
    const stat = statOf(pid);
    if (!stat || stat.started < since || (stat.state === "Z" && stat.threads <= 1)) return [];
    const marker = () => new RegExp(`(?:^|\0)${MARKER}=([^\0]*)`).exec(readProc(`${pid}/environ`) ?? "")?.[1];
    return [{ ...stat, commandLine: () => argvOf(pid).join(" "), marker }];
  });
}

/** With -E, macOS prints the environment after the arguments. */
export function parsePs(text: string): Process[] {
  return [...text.matchAll(/^ *(\d+) +(\d+) +([^Z\s]\S*) +(\w{3} \w{3} +\d+ [\d:]+ \d{4}) +(.*)$/gm)].map(
    ([, pid, parent, , started = "", command = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      started: Date.parse(started),
      name: command.split(" ")[0]?.replace(/^.*\//, "") ?? "",
      commandLine: () => command,
      marker: () => new RegExp(` ${MARKER}=(\\S+)`).exec(command)?.[1],
    }),
  );
}

const CIM =
  "Get-CimInstance Win32_Process | ForEach-Object { $_.ProcessId, $_.ParentProcessId, $_.CreationDate.Ticks, $_.Name, $_.CommandLine -join [char]9 }";

export function parseCim(text: string): Process[] {
  return [...text.matchAll(/^(\d+)\t(\d+)\t(\d+)\t([^\t]*)\t(.*)$/gm)].map(
    ([, pid, parent, started, name = "", command = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      started: Number(started),
      name,
      commandLine: () => command,
      marker: () => undefined,
    }),
  );
}
