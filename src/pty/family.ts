// Which processes provably belong to a session, and ending them.

import { setTimeout as sleep } from "node:timers/promises";
import type { Leftovers, ProcessInfo } from "../protocol/results.ts";
import { listProcesses, type Process, startOf } from "./process-table.ts";

/** Servers that other terminals of the user rely on, by command line or name. */
const SHARED =
  /^(tmux: server|SCREEN\b|ssh: .*\[mux\]|(\S*\/)?(tmux|ssh-agent|gpg-agent)( |$)|(\S*\/)?ssh (.* )?(-\w*M\w*|-o ?ControlMaster[= ](yes|auto))( |$))/;

/** Each signal, and how long its receivers get to leave. Most go at the first; a database may need the second. */
const ESCALATION: [NodeJS.Signals, number][] = [
  ["SIGHUP", 200],
  ["SIGTERM", 1500],
  ["SIGKILL", 2000],
];

export class Family {
  readonly #marker: string;
  readonly #since: number;
  /** Set until the leader has been reaped; after that its pid can be anybody's. */
  #leader: { readonly pid: number } | undefined;
  /** Start times by pid of those proved ours before, who stay so when their parent dies. */
  #proved = new Map<number, number>();

  constructor(marker: string, leader?: { readonly pid: number }) {
    this.#marker = marker;
    this.#leader = leader;
    this.#since = (leader && startOf(leader.pid)) ?? 0;
  }

  /** Takes a last look by the leader's pid, which cannot be reused while its session has members. */
  async leaderExited(): Promise<Process[]> {
    const session = this.#leader?.pid;
    this.#leader = undefined;
    return (await this.#find(session)).members;
  }

  async members(): Promise<Process[]> {
    return (await this.#find()).members;
  }

  /** Signals every member, harder each time, until none is left. */
  async end(): Promise<Leftovers> {
    let found = await this.#find();
    for (const [signal, graceMs] of ESCALATION) {
      const signalled = new Set<number>();
      const deadline = performance.now() + graceMs;
      for (let pause = 2; found.members.length > 0 && performance.now() < deadline; pause = Math.min(pause * 2, 100)) {
        for (const { pid } of found.members.filter((member) => !signalled.has(member.pid))) {
          signalled.add(pid);
          // A stopped process acts on nothing but KILL until it is continued.
          if (send(pid, signal) && signal !== "SIGKILL") send(pid, "SIGCONT");
        }
        await sleep(pause);
        found = await this.#find();
      }
    }
    return { survivors: found.members.map(describe), spared: found.spared.map(describe) };
  }

  async #find(endedSession?: number): Promise<{ members: Process[]; spared: Process[] }> {
    const all = await listProcesses(this.#since);
    const byPid = new Map(all.map((entry) => [entry.pid, entry]));
    const leader = this.#leader?.pid;
    const session = leader ?? (endedSession !== undefined && !byPid.has(endedSession) ? endedSession : undefined);
    type Kind = "member" | "spared" | "under spared" | "stranger";
    const kinds = new Map<number, Kind>();

    const classify = (entry: Process): Kind => {
      if (entry.pid === process.pid) return "stranger";
      if (entry.pid === leader) return "member";
      const parent = byPid.get(entry.parent);
      const above = parent && parent.started <= entry.started ? kindOf(parent) : "stranger";
      if (above === "spared" || above === "under spared") return "under spared";
      const onOurTerminal = session !== undefined && entry.session === session;
      const marker = entry.marker();
      // A daemon, or a session of another engine that runs inside this one.
      if (marker !== undefined && marker !== this.#marker) return "stranger";
      const ours = onOurTerminal || marker || above === "member" || this.#proved.get(entry.pid) === entry.started;
      if (!ours) return "stranger";
      const detached =
        entry.session === undefined ? above !== "member" : entry.session === entry.pid || above !== "member";
      return detached && !onOurTerminal && (SHARED.test(entry.name) || SHARED.test(entry.commandLine()))
        ? "spared"
        : "member";
    };
    const kindOf = (entry: Process): Kind => {
      const known = kinds.get(entry.pid);
      if (known) return known;
      // Stands while the ancestors are judged, so a loop of reused pids ends.
      kinds.set(entry.pid, "stranger");
      const kind = classify(entry);
      kinds.set(entry.pid, kind);
      return kind;
    };

    const members = all.filter((entry) => kindOf(entry) === "member");
    this.#proved = new Map(members.map(({ pid, started }) => [pid, started]));
    return { members, spared: all.filter((entry) => kindOf(entry) === "spared") };
  }
}

function describe({ pid, name }: Process): ProcessInfo {
  return { pid, name };
}

/** False if the process has gone, or is not ours to signal. */
export function send(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}
