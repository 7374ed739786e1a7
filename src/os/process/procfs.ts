// Reading Linux's /proc, where any file can vanish or be closed to us at any moment.

import { closeSync, existsSync, openSync, readdirSync, readlinkSync, readSync } from "node:fs";
import { extended } from "../../protocol/objects.ts";

export interface Stat {
  pid: number;
  name: string;
  state: string;
  parent: number;
  group: number;
  session: number;
  /** The foreground group of the process's terminal. */
  foreground: number;
  threads: number;
  /** In clock ticks since boot. With the pid, it names one process for good. */
  started: number;
}

const scratch = Buffer.allocUnsafeSlow(64 * 1024);

export function readProc(path: string): string | undefined {
  return withFile(path, (fd) => {
    let text = "";
    for (let count = readSync(fd, scratch); count > 0; count = readSync(fd, scratch)) {
      text += scratch.toString("latin1", 0, count);
    }
    return text;
  });
}

/** For a file that is one short record, such as `stat`, which the kernel gives whole in one read. */
export function readRecord(path: string): string | undefined {
  return withFile(path, (fd) => scratch.toString("latin1", 0, readSync(fd, scratch, 0, scratch.length, null)));
}

export function readMemory(pid: number, address: bigint, length: number): Buffer | undefined {
  const bytes = Buffer.alloc(length);
  const count = withFile(`${pid}/mem`, (fd) => readSync(fd, bytes, 0, length, address));
  return count === length ? bytes : undefined;
}

/** The numbered entries of a folder: processes, threads or descriptors. */
export function numbersIn(path: string): number[] {
  try {
    return readdirSync(`/proc/${path}`).map(Number).filter(Number.isInteger);
  } catch {
    return [];
  }
}

export function targetOf(pid: number, fd: number): string {
  try {
    return readlinkSync(`/proc/${pid}/fd/${fd}`);
  } catch {
    return "";
  }
}

/** The fields of each row in a table of sockets (`tcp`, `tcp6`, `unix`), for the network that `pid` is in. */
export function socketRows(pid: number, table: string): string[][] {
  return (readProc(`${pid}/net/${table}`) ?? "").split("\n").map((line) => line.trim().split(/\s+/));
}

export function statOf(pid: number): Stat | undefined {
  const text = readRecord(`${pid}/stat`);
  if (!text) return undefined;
  // The name may itself hold spaces and brackets.
  const close = text.lastIndexOf(")");
  const fields = text.slice(close + 2).split(" ", 20);
  return {
    pid,
    name: text.slice(text.indexOf("(") + 1, close),
    state: fields[0] ?? "",
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    foreground: Number(fields[5]),
    threads: Number(fields[17]),
    started: Number(fields[19]),
  };
}

/** False where there is no telling, as on other systems or when descriptors have run out. */
export function hasDied(pid: number): boolean {
  if (process.platform !== "linux") return false;
  const stat = statOf(pid);
  return stat ? stat.state === "Z" && stat.threads <= 1 : existsSync("/proc/self") && !existsSync(`/proc/${pid}`);
}

export function argvOf(pid: number): string[] {
  return (readProc(`${pid}/cmdline`) ?? "").split("\0").filter(Boolean);
}

/** node-pty's masters are not close-on-exec, so a child of a process that has sessions would keep their terminals open. */
export function dropInheritedTerminals(): void {
  for (const fd of numbersIn("self/fd")) if (fd > 2 && targetOf(process.pid, fd).endsWith("/ptmx")) closeSync(fd);
}

export interface Member extends Stat {
  tids: number[];
}

let listsChildren: boolean | undefined;

/** `root` and its descendants, parents first. `wanted` prunes a process together with all below it. */
export function treeOf(root: Stat, wanted: (stat: Stat) => boolean = () => true): Member[] {
  listsChildren ??= readProc(`${process.pid}/task/${process.pid}/children`) !== undefined;
  const everyone = listsChildren ? undefined : numbersIn("").flatMap((pid) => statOf(pid) ?? []);
  const members: Member[] = [];
  const queue = [root];
  for (const stat of queue) {
    const tids = stat.threads > 1 ? numbersIn(`${stat.pid}/task`) : [stat.pid];
    members.push(extended(stat, { tids }));
    const children =
      everyone?.filter(({ parent }) => parent === stat.pid) ??
      tids
        .flatMap((tid) => readProc(`${stat.pid}/task/${tid}/children`)?.match(/\d+/g) ?? [])
        .flatMap((pid) => statOf(Number(pid)) ?? []);
    queue.push(...children.filter(wanted));
  }
  return members;
}

function withFile<T>(path: string, use: (fd: number) => T): T | undefined {
  let fd: number | undefined;
  try {
    fd = openSync(`/proc/${path}`, "r");
    return use(fd);
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
