// Lists the system's processes, with what is needed to prove whose they are.

import { setImmediate as nextTurn } from "node:timers/promises";
import { DAEMON_MARKER, MARKER, WINDOW_MARKER } from "../shell/environment.ts";
import { encodedCommand } from "../shell/powershell.ts";
import type { System } from "../system.ts";
import { argvOf, numbersIn, readProc, statOf, targetOf } from "./procfs.ts";
import { hintOf, tagOf } from "./tag.ts";
import { lowestPidSince, type PidMark, pidCounters } from "./young-pids.ts";

export interface Process {
  pid: number;
  /** On Windows this stays as it was when the parent dies, and may then be a stranger's pid. */
  parent: number;
  /** Its session on Linux, and its group on macOS: the pid of an ancestor, or its own, that no outsider can share. */
  sid?: number;
  /** Tells it from a later process with the same pid. Outside Linux, in milliseconds since 1970. */
  started: number;
  name: string;
  /** It has a controlling terminal, which servers give up. */
  attached: boolean;
  commandLine(): string;
  /** The session marker in its environment. */
  marker(): string | undefined;
  /** See tag.ts. */
  tag?(): string | undefined;
  hint?(): string | undefined;
  /** It was started on the terminal `device`, and still has it. */
  uses(device: string): boolean;
}

const O_ACCMODE = 3;
const O_RDWR = 2;
const PS_COLUMNS = "pid=,ppid=,pgid=,tty=,state=,lstart=,command=";
/** `ps` gives start times in whole seconds. */
const PS_CLOCK_MS = 2000;
const CIM = `Get-CimInstance Win32_Process -Property ProcessId,ParentProcessId,CreationDate,Name,CommandLine | ForEach-Object {
  if ($_.CreationDate) {
    $started = ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds()
    [Console]::WriteLine(($_.ProcessId, $_.ParentProcessId, $started, $_.Name, ("$($_.CommandLine)" -replace '\\s', ' ')) -join [char]9)
  }
}`;

type Marks = (PidMark | undefined)[];

/** The listing that is being made, and the one that will be begun after it, with the marks of those who wait for that. */
const queues = new WeakMap<System, { last: Promise<unknown>; next?: Promise<Process[]>; marks: Marks }>();

/**
 * Processes that are alive (zombies are not), leaving out any that started before `since`. The listing is begun after
 * the call, and serves all who have asked by then: stopping 256 sessions must not cost 256 of them at each step.
 * With a `mark`, processes that were made before that one may be left out too.
 */
export async function listProcesses(since: number, system: System, mark?: PidMark): Promise<Process[]> {
  const queue = queues.get(system) ?? { last: Promise.resolve(), marks: [] };
  queues.set(system, queue);
  queue.marks.push(mark);
  queue.next ??= queue.last
    .then(() => nextTurn())
    .then(() => {
      queue.next = undefined;
      return listAll(system, queue.marks.splice(0));
    });
  queue.last = queue.next.catch(() => {});
  return (await queue.next).filter(({ started }) => started >= since);
}

async function listAll(system: System, marks: Marks): Promise<Process[]> {
  if (system.platform === "linux") return fromProcfs(marks);
  if (system.platform !== "win32") return parsePs(await system.outputOf("ps", ["-axwwE", "-o", PS_COLUMNS]));
  return parseCim(await system.outputOf("powershell", ["-NoProfile", "-NonInteractive", ...encodedCommand(CIM)]));
}

/**
 * For macOS, where fetching every process's arguments and environment is slow. They are fetched only for processes
 * that began after `time`, and only if one of those has lost its parent.
 */
export async function listIfOrphaned(time: number, system: System): Promise<Process[]> {
  const rows = (await system.outputOf("ps", ["-ax", "-o", "pid=,ppid=,lstart="])).matchAll(/^ *(\d+) +(\d+) +(.*)$/gm);
  const young = [...rows].filter(([, , , started]) => Date.parse(`${started} UTC`) >= time - PS_CLOCK_MS);
  const parents = new Set([String(process.pid), ...young.map(([, pid]) => pid)]);
  if (young.every(([, , parent]) => parents.has(parent))) return [];
  const pids = young.map(([, pid]) => pid).join(",");
  return parsePs(await system.outputOf("ps", ["-wwE", "-o", PS_COLUMNS, "-p", pids]));
}

/** A `started` that no descendant of `pid` is older than. Asked just as that process is being made. */
export function birthOf(pid: number, { platform }: System): number {
  if (platform === "linux") return statOf(pid)?.started ?? 0;
  // Windows stamps processes with a clock that moves every 16 ms.
  return platform === "win32" ? Date.now() - 50 : 0;
}

function fromProcfs(marks: Marks): Process[] {
  const pids = numbersIn("");
  const now = pidCounters();
  const lowest = Math.min(...marks.map((mark) => lowestPidSince(mark, now)));
  return pids.flatMap((pid) => {
    const stat = pid >= lowest && statOf(pid);
    if (!stat || (stat.state === "Z" && stat.threads <= 1)) return [];
    const streams = once(() => [0, 1, 2].map((fd) => targetOf(pid, fd)));
    return {
      pid,
      parent: stat.parent,
      started: stat.started,
      name: stat.name,
      sid: stat.session,
      attached: stat.foreground !== -1,
      commandLine: () => argvOf(pid).join(" "),
      marker: once(() => markerIn(`\0${readProc(`${pid}/environ`) ?? ""}`, "\0")),
      tag: once(() => tagOf(pid)),
      hint: once(() => hintOf(pid)),
      uses: (device) => streams().some((target, fd) => target === device && isReadWrite(pid, fd)),
    };
  });
}

/** As an inherited terminal is. An outsider's `> /dev/pts/3` opens it for writing only. */
function isReadWrite(pid: number, fd: number): boolean {
  const flags = readProc(`${pid}/fdinfo/${fd}`)?.match(/^flags:\s*(\d+)/m)?.[1] ?? "";
  return (Number.parseInt(flags, 8) & O_ACCMODE) === O_RDWR;
}

function once<T>(make: () => T): () => T {
  let made: [T] | undefined;
  return () => {
    made ??= [make()];
    return made[0];
  };
}

/** With -E, macOS prints the environment after the arguments. */
function parsePs(text: string): Process[] {
  const rows = text.matchAll(/^ *(\d+) +(\d+) +(\d+) +(\S+) +[^Z\s]\S* +(\w{3} \w{3} +\d+ [\d:]+ \d{4}) +(.*)$/gm);
  return [...rows].map(([, pid, parent, group, tty = "", started, command = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    sid: Number(group),
    started: Date.parse(`${started} UTC`),
    name: command.split(" ")[0]?.replace(/^.*\/|:$/g, "") ?? "",
    attached: !tty.startsWith("?"),
    commandLine: () => command,
    marker: once(() => markerIn(command, " ")),
    uses: (device) => device === `/dev/${tty}`,
  }));
}

function parseCim(text: string): Process[] {
  return [...text.matchAll(/^(\d+)\t(\d+)\t(\d+)\t([^\t]*)\t(.*)$/gm)].map(
    ([, pid, parent, started, name = "", command = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      started: Number(started),
      name,
      attached: false,
      commandLine: () => command,
      marker: () => undefined,
      uses: () => false,
    }),
  );
}

function markerIn(environment: string, separator: string): string | undefined {
  const marker = environment.split(`${separator}${MARKER}=`).slice(1).at(-1)?.split(separator)[0];
  if (marker === DAEMON_MARKER || marker === WINDOW_MARKER) return marker;
  // A tmux or screen server hands the marker of the session that started it to all its windows, whoever opens them.
  return ["TMUX", "STY"].some((name) => environment.includes(`${separator}${name}=`)) ? undefined : marker;
}
