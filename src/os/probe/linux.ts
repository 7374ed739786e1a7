// Asks the Linux kernel whether the terminal's foreground job is waiting for input.

import { type Member, readMemory, readProc, type Stat, statOf, targetOf, treeOf } from "../process/procfs.ts";
import { type Blocked, canDecode, decodeSyscall } from "./syscall.ts";

export interface Listener {
  pid: number;
  on: Blocked["on"];
  /** It wakes by itself after this long. */
  timeoutMs?: number;
  /** It is its process's main thread; a helper thread can sit in `read` while the program works. */
  main: boolean;
  /** It also watches a socket or another terminal, where the real work may be going on. */
  relays: boolean;
}

export interface Look {
  /** When it began, on `performance.now()`'s clock. */
  at: number;
  /** A thread that is blocked waiting for the terminal. */
  listener?: Listener;
  /** Some thread of the job is running. */
  busy: boolean;
  /** Apart from the listener, only input or a signal can wake the job. */
  othersIdle: boolean;
  /** Processes of the job that have work in hand. */
  working: number[];
  /** Nobody listens, yet the job may well take input: it naps between reads, or has handed the terminal to a server. */
  indirect: boolean;
  /** The job has more than one thread, so the look was not one instant. */
  composite: boolean;
  /** Equal in two looks only if no thread of the job ran in between. */
  fingerprint: string;
  /** Bytes that each process of the job has read so far, from anywhere. */
  bytesRead: Map<number, number>;
}

/** A job with more threads than this is at work, and looking at them all would cost milliseconds. */
const MOST_THREADS = 200;
/** A program that polls the keyboard sleeps no longer than this between reads. */
const NAP_MS = 200;
/** Descriptors that only the job's own threads and processes make readable. */
const INTERNAL = /^(pipe:|anon_inode:(\[(eventfd|signalfd|eventpoll|io_uring|pidfd)\]|inotify))/;

export function probeAvailable(): boolean {
  return process.platform === "linux" && canDecode(process.arch) && readProc("self/syscall") !== undefined;
}

/** Undefined where the kernel will not say: a setuid program, or a system that restricts ptrace. */
export function look(leader: number, device: string): Look | undefined {
  const at = performance.now();
  const root = statOf(leader);
  const members = root ? foregroundJob(root).filter(({ state }) => !"Tt".includes(state)) : [];
  const result: Look = {
    at,
    busy: members.length === 0,
    othersIdle: true,
    working: [],
    indirect: false,
    composite: members.length > 1 || members.some(({ tids }) => tids.length > 1),
    fingerprint: "",
    bytesRead: new Map(),
  };
  let closed = false;
  let budget = MOST_THREADS;
  for (const member of members) {
    if (member.state === "Z" && member.threads <= 1) continue;
    budget -= member.tids.length;
    if (budget < 0) return undefined;
    if (!examine(member, device, result)) closed = true;
  }
  if (result.working.length > 0) result.othersIdle = false;
  return closed && !result.listener && !result.busy ? undefined : result;
}

function foregroundJob(root: Stat): Member[] {
  const job = new Map<number, Member>();
  for (const member of treeOf(root)) {
    const parent = job.get(member.parent);
    // A child that left the group may be the very work that its parent waits for, unless a shell put it in the background.
    const helps = parent && (member.session !== root.session || parent.threads > 1 || parent.group !== root.foreground);
    if (member.group === root.foreground || helps) job.set(member.pid, member);
  }
  return [...job.values()];
}

/** Adds one process to `result`. False if it cannot be looked into. */
function examine({ pid, tids, state }: Member, device: string, result: Look): boolean {
  const inspector = {
    memory: (address: bigint, length: number) => readMemory(pid, address, length),
    fdinfo: (fd: number) => readProc(`${pid}/fdinfo/${fd}`),
  };
  const isTerminal = (target: string) => target === device || target === "/dev/tty";
  // Read before the threads' states: input counted here was taken before they were seen asleep.
  result.bytesRead.set(pid, Number(readProc(`${pid}/io`)?.match(/^rchar: (\d+)/)?.[1] ?? 0));
  let open = true;
  let working = false;
  for (const tid of tids) {
    const runs = readProc(`${pid}/task/${tid}/schedstat`);
    const line = readProc(`${pid}/task/${tid}/syscall`);
    result.fingerprint += `${tid} ${runs} ${line}`;
    if (line === undefined ? state === "R" || !statOf(pid) : /^(running|-1)/.test(line)) {
      result.busy = working = true;
      continue;
    }
    const blocked = line === undefined ? undefined : decodeSyscall(line, process.arch, inspector);
    if (!blocked) {
      open = result.othersIdle = false;
      continue;
    }
    const targets = blocked.fds.map((fd) => targetOf(pid, fd));
    const relays = targets.some((target) => !isTerminal(target) && !INTERNAL.test(target));
    const { on, timeoutMs } = blocked;
    if (targets.some(isTerminal)) {
      if (on === "write") result.busy = working = true;
      else result.listener = { pid, on, timeoutMs, main: tid === pid, relays };
    } else if (targets.some((target) => target.startsWith("/dev/pts/")) && on !== "write" && timeoutMs === undefined) {
      // Behind `script` or `sudo`, the program waits for input on a terminal of its own.
      result.othersIdle = false;
    } else if (on === "other" || timeoutMs !== undefined || relays) {
      // A runtime's helper threads keep timers of their own, which are no sign of work.
      if (tid === pid) working = true;
      else result.othersIdle = false;
    }
    const naps = on === "sleep" && (timeoutMs ?? 0) <= NAP_MS;
    const waitsForServer = on === "parked" || (timeoutMs === undefined && targets.some((t) => t.startsWith("socket:")));
    if (tid === pid) result.indirect = naps || waitsForServer;
  }
  if (working) result.working.push(pid);
  return open;
}
