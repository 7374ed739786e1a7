// Decodes /proc/PID/task/TID/syscall: what a sleeping thread waits for, and for how long.

export interface Blocked {
  /** `read`: one descriptor. `poll`: select or poll. `epoll`: an event loop. `parked`: a lock, a child or a signal. */
  on: "read" | "write" | "poll" | "epoll" | "sleep" | "parked" | "other";
  /** The descriptors it reads or watches for input (for `write`, the one it writes). */
  fds: number[];
  /** Undefined if it would wait for ever. */
  timeoutMs?: number;
}

/** The parts of a process that decoding needs. Each is undefined where it cannot be read. */
export interface Inspector {
  memory(address: bigint, length: number): Buffer | undefined;
  fdinfo(fd: number): string | undefined;
}

export const CALLS = {
  // name: [x64, arm64]; arm64 has only the newer form of several calls.
  read: [0, 63],
  readv: [19, 65],
  splice: [275, 76],
  write: [1, 64],
  writev: [20, 66],
  select: [23, -1],
  pselect6: [270, 72],
  poll: [7, -1],
  ppoll: [271, 73],
  epoll_wait: [232, -1],
  epoll_pwait: [281, 22],
  epoll_pwait2: [441, 441],
  nanosleep: [35, 101],
  clock_nanosleep: [230, 115],
  futex: [202, 98],
  wait4: [61, 260],
  waitid: [247, 95],
  pause: [34, -1],
  rt_sigsuspend: [130, 133],
  rt_sigtimedwait: [128, 137],
  restart_syscall: [219, 128],
} as const;

const POLLIN = 1;
const TIMER_ABSTIME = 1n;
/** More descriptors than an interactive program watches; a server's are not worth reading. */
const MOST_FDS = 1024;

const tableFor = (column: 0 | 1) =>
  new Map<number, string>(
    Object.entries(CALLS).flatMap(([name, numbers]) => (numbers[column] < 0 ? [] : [[numbers[column], name]])),
  );
const TABLES: Record<string, Map<number, string> | undefined> = { x64: tableFor(0), arm64: tableFor(1) };

export function canDecode(arch: string): boolean {
  return TABLES[arch] !== undefined;
}

/** Undefined if the call is one that may be watching the terminal, but its details cannot be read. */
export function decodeSyscall(line: string, arch: string, inspect: Inspector): Blocked | undefined {
  const [number = "", ...rest] = line.trim().split(" ", 6);
  const [a = 0n, b = 0n, c = 0n, d = 0n, e = 0n] = rest.map(BigInt);
  const int = (value: bigint) => Number(BigInt.asIntN(32, value));
  const millis = (value: bigint) => (int(value) < 0 ? undefined : int(value));
  const duration = (address: bigint, fractionsPerMs = 1e6) => {
    if (address === 0n) return undefined;
    const time = inspect.memory(address, 16);
    return time ? Number(time.readBigInt64LE(0)) * 1000 + Number(time.readBigInt64LE(8)) / fractionsPerMs : 0;
  };
  const watching = (on: Blocked["on"], fds: number[] | undefined, timeoutMs: number | undefined) =>
    fds && { on: fds.length === 0 && timeoutMs !== undefined ? "sleep" : on, fds, timeoutMs };

  switch (TABLES[arch]?.get(Number(number))) {
    case "read":
    case "readv":
    case "splice":
      return { on: "read", fds: [int(a)] };
    case "write":
    case "writev":
      return { on: "write", fds: [int(a)] };
    case "select":
      return watching("poll", selected(inspect, b, int(a)), duration(e, 1e3));
    case "pselect6":
      return watching("poll", selected(inspect, b, int(a)), duration(e));
    case "poll":
      return watching("poll", polled(inspect, a, int(b)), millis(c));
    case "ppoll":
      return watching("poll", polled(inspect, a, int(b)), duration(c));
    case "epoll_wait":
    case "epoll_pwait":
      return watching("epoll", registered(inspect, int(a)), millis(d));
    case "epoll_pwait2":
      return watching("epoll", registered(inspect, int(a)), duration(d));
    case "nanosleep":
      return { on: "sleep", fds: [], timeoutMs: duration(a) };
    case "clock_nanosleep": {
      // A deadline on the monotonic clock, which is also the clock of `hrtime`.
      const since = b & TIMER_ABSTIME ? Number(process.hrtime.bigint()) / 1e6 : 0;
      return { on: "sleep", fds: [], timeoutMs: Math.max(0, (duration(c) ?? 0) - since) };
    }
    case "futex":
      return { on: d === 0n ? "parked" : "other", fds: [] };
    case "rt_sigtimedwait":
      return { on: c === 0n ? "parked" : "other", fds: [] };
    case "wait4":
    case "waitid":
    case "pause":
    case "rt_sigsuspend":
      return { on: "parked", fds: [] };
    case "restart_syscall":
      // A timed call resumed after a stop. The kernel no longer says which one.
      return undefined;
    default:
      return { on: "other", fds: [] };
  }
}

function selected(inspect: Inspector, address: bigint, count: number): number[] | undefined {
  if (address === 0n || count <= 0) return [];
  const length = Math.min(count, MOST_FDS);
  const bits = inspect.memory(address, Math.ceil(length / 8));
  return bits && Array.from({ length }, (_, fd) => fd).filter((fd) => bits.readUInt8(fd >> 3) & (1 << (fd & 7)));
}

function polled(inspect: Inspector, address: bigint, count: number): number[] | undefined {
  if (count <= 0) return [];
  const length = Math.min(count, MOST_FDS);
  const entries = inspect.memory(address, length * 8);
  if (!entries) return undefined;
  return Array.from({ length }, (_, n) =>
    entries.readInt16LE(n * 8 + 4) & POLLIN ? entries.readInt32LE(n * 8) : -1,
  ).filter((fd) => fd >= 0);
}

function registered(inspect: Inspector, epollFd: number): number[] | undefined {
  const info = inspect.fdinfo(epollFd);
  if (info === undefined) return undefined;
  return [...info.matchAll(/^tfd:\s*(\d+)\s+events:\s*([0-9a-f]+)/gm)]
    .slice(0, MOST_FDS)
    .filter(([, , events = "0"]) => Number.parseInt(events, 16) & POLLIN)
    .map(([, fd]) => Number(fd));
}
