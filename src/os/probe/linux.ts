// The probe on Linux: /proc shows what each thread of the terminal's foreground job is blocked on.

import { statSync } from "node:fs";
import { uptime } from "node:os";
import { extended } from "../../protocol/objects.ts";
import {
  argvOf,
  type Member,
  readMemory,
  readProc,
  readRecord,
  type Stat,
  statOf,
  targetOf,
  treeOf,
} from "../process/procfs.ts";
import { type JobSample, type Listener, type Probe, waitsOnlyForInput } from "./probe.ts";
import { canDecode, decodeSyscall } from "./syscall.ts";

/** A job with more threads than this is at work, and looking at them all would cost milliseconds. */
const MOST_THREADS = 200;
/** A program that polls the keyboard sleeps no longer than this between reads. */
const NAP_MS = 200;
/** Descriptors that only the job's own threads and processes, or a change to a file, make readable. */
const INTERNAL = /^(pipe:|anon_inode:(\[(eventfd|signalfd|eventpoll|io_uring|pidfd)\]|inotify))/;
/** /proc counts in hundredths of a second on every architecture. */
const MS_PER_TICK = 10;
/** A parent gives its child a channel as a standard stream, or as the descriptor after those. */
const LAST_INHERITED_FD = 3;
const FILE_WATCH = "anon_inode:inotify";

export function probeAvailable(): boolean {
  return process.platform === "linux" && canDecode(process.arch) && readProc("self/syscall") !== undefined;
}

export class LinuxProbe implements Probe {
  readonly #leader: number;
  readonly #device: string;
  /** Each thread's scheduler counts and system call, as last seen, and how often that has changed. */
  #threads = "";
  #activity = 0;
  /** The job's process, if it had only one thread in all. */
  #only: number | undefined;

  constructor(leader: number, device: string) {
    this.#leader = leader;
    this.#device = device;
  }

  /** Threads are read one after another; only two equal passes show that all were asleep at once. */
  sample(): JobSample | undefined {
    const first = this.#pass();
    if (!first || first.threads === 1 || !waitsOnlyForInput(first.job)) return first?.job;
    const second = this.#pass()?.job;
    return second && second.activity !== first.job.activity ? { ...second, busy: true } : second;
  }

  /** A thread that has not run has started no other, and changed nothing of what it waits for. */
  isStill({ activity }: JobSample): boolean {
    const pid = this.#only;
    return pid !== undefined && activity === this.#activity && threadOf(pid, pid).text === this.#threads;
  }

  argvOf(pid: number): string[] {
    return argvOf(pid);
  }

  usesReadline(pid: number): boolean {
    return /\/lib(readline|edit)\./.test(readProc(`${pid}/maps`) ?? "");
  }

  #pass(): { job: JobSample; threads: number } | undefined {
    const root = statOf(this.#leader);
    const members = root ? foregroundJob(root).filter(({ state }) => !"Tt".includes(state)) : [];
    const alive = members.filter(({ state, threads }) => state !== "Z" || threads > 1);
    const threads = alive.reduce((sum, { tids }) => sum + tids.length, 0);
    this.#only = threads === 1 ? alive[0]?.pid : undefined;
    if (threads > MOST_THREADS) return undefined;
    const job: JobSample = {
      busy: members.length === 0,
      othersIdle: true,
      working: [],
      indirect: false,
      innerListener: false,
      fileWatchers: [],
      activity: 0,
      bytesRead: {},
    };
    const launches = ({ pid, name }: Member) => alive.some(({ parent }) => parent === pid) && isLauncher(pid, name);
    const seen = alive.map((member) => examine(member, this.#device, job, () => launches(member)));
    if (job.working.length > 0) job.othersIdle = false;
    const workers = alive.filter(({ pid }) => job.working.includes(pid) && !job.fileWatchers.includes(pid));
    if (workers.length > 0)
      job.youngestWorkerMs = uptime() * 1000 - Math.max(...workers.map(({ started }) => started)) * MS_PER_TICK;
    if (job.fileWatchers.length > 0) {
      const parents = ancestorsOf(job.fileWatchers, alive);
      // The parent of a single watcher is as often a test that has started one.
      const areSeveral = job.fileWatchers.filter((pid) => !parents.has(pid)).length > 1;
      const supervises = (member: Member, n: number) =>
        seen[n]?.waitsForOutput && parents.has(member.pid) && (areSeveral || launches(member));
      job.supervisors = alive.filter(supervises).map(({ pid }) => pid);
    }
    const text = seen.map(({ states }) => states).join();
    if (text !== this.#threads) this.#activity++;
    this.#threads = text;
    job.activity = this.#activity;
    return seen.some(({ closed }) => closed) && !job.listener && !job.busy ? undefined : { job, threads };
  }
}

/** `members` have parents first. */
function ancestorsOf(pids: number[], members: Member[]): Set<number> {
  const ancestors = new Set<number>();
  for (const { pid, parent } of members.toReversed())
    if (pids.includes(pid) || ancestors.has(pid)) ancestors.add(parent);
  return ancestors;
}

const SCRIPT_RUNNER = /\b(pnpm|yarn|concurrently|npm-run-all2?|run-p)(\.[cm]?js)?$/;

/** It runs scripts and waits for them, so its timers are its runtime's or its spinner's. */
function isLauncher(pid: number, name: string): boolean {
  return /^npm (run|exec|test|start)\b/.test(name) || SCRIPT_RUNNER.test(argvOf(pid)[1] ?? "");
}

const isSocket = (target: string) => target.startsWith("socket:");

/** fish, for one, listens on such a pipe beside the terminal. */
function isNamedPipe(target: string): boolean {
  try {
    return target.startsWith("/") && !target.startsWith("/dev/") && statSync(target).isFIFO();
  } catch {
    return false;
  }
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

/** `line`: its system call. `text` changes whenever it runs or is woken. */
function threadOf(pid: number, tid: number): { line: string | undefined; text: string } {
  const runs = readRecord(`${pid}/task/${tid}/schedstat`);
  const line = readRecord(`${pid}/task/${tid}/syscall`);
  return { line, text: `${tid} ${runs} ${line}` };
}

/** Adds one process to `job`. `closed`: it cannot be looked into. `waitsForOutput`: its main thread waits for descriptors alone. */
function examine({ pid, tids, state }: Member, device: string, job: JobSample, launches: () => boolean) {
  const inspector = {
    memory: (address: bigint, length: number) => readMemory(pid, address, length),
    fdinfo: (fd: number) => readProc(`${pid}/fdinfo/${fd}`),
  };
  const isTerminal = (target: string) => target === device || target === "/dev/tty";
  // Read before the threads' states: input counted here was taken before they were seen asleep.
  job.bytesRead[pid] = Number(readRecord(`${pid}/io`)?.match(/^rchar: (\d+)/)?.[1] ?? 0);
  let states = "";
  let closed = false;
  let working = false;
  let mainWorks = false;
  let waitsForOutput = false;
  let listener: Omit<Listener, "mainWorks"> | undefined;
  for (const tid of tids) {
    const main = tid === pid;
    const { line, text } = threadOf(pid, tid);
    states += text;
    const runs = line === undefined ? state === "R" || !statOf(pid) : /^(running|-1)/.test(line);
    const blocked = line === undefined || runs ? undefined : decodeSyscall(line, process.arch, inspector);
    // A sleep's length is read from the thread's stack, which holds something else once it has woken.
    if (runs || (blocked?.on === "sleep" && threadOf(pid, tid).text !== text)) {
      job.busy = working = true;
      mainWorks ||= main;
      continue;
    }
    if (!blocked) {
      closed = true;
      job.othersIdle = false;
      continue;
    }
    const targets = blocked.fds.map((fd) => targetOf(pid, fd));
    const isInternal = (target: string) => INTERNAL.test(target) || isNamedPipe(target);
    const relays = targets.filter((target) => !isTerminal(target) && !isInternal(target));
    const { on } = blocked;
    const isIdleTimer = main && on === "epoll" && blocked.timeoutMs !== undefined && launches();
    const timeoutMs = isIdleTimer ? undefined : blocked.timeoutMs;
    if (targets.includes(FILE_WATCH)) {
      job.fileWatchers.push(pid);
      if (targets.some(isSocket)) job.watcherHasSocket = true;
    }
    if (main && timeoutMs !== undefined) job.longestTimerMs = Math.max(job.longestTimerMs ?? 0, timeoutMs);
    const isInherited = (target: string, n: number) => isSocket(target) && (blocked.fds[n] ?? 0) <= LAST_INHERITED_FD;
    if (main && relays.length > 0 && targets.every((target, n) => isInternal(target) || isInherited(target, n))) {
      job.helpers = [...(job.helpers ?? []), pid];
      if (on === "read" && blocked.fds[0] === 0) job.idleHelpers = [...(job.idleHelpers ?? []), pid];
    }
    if (main) waitsForOutput = (on === "epoll" || on === "poll") && timeoutMs === undefined;
    if (targets.some(isTerminal)) {
      if (on === "write") job.busy = working = true;
      else if (main || !listener?.main)
        listener = { pid, on: on === "epoll" ? "event loop" : on === "read" ? on : "poll", timeoutMs, main, relays };
    } else if (targets.some((target) => target.startsWith("/dev/pts/")) && on !== "write" && timeoutMs === undefined) {
      job.innerListener = true;
      job.othersIdle = false;
    } else if (on === "other" || timeoutMs !== undefined || relays.length > 0) {
      // A runtime's helper threads keep timers of their own, which are no sign of work.
      if (main) working = true;
      else job.othersIdle = false;
      mainWorks ||= main && on !== "epoll";
    }
    const naps = on === "sleep" && (timeoutMs ?? 0) <= NAP_MS;
    const waitsForServer = on === "parked" || (timeoutMs === undefined && targets.some(isSocket));
    if (main) job.indirect = naps || waitsForServer;
  }
  if (listener) job.listener = extended(listener, { mainWorks });
  if (working) job.working.push(pid);
  return { states, closed, waitsForOutput };
}
