// The processes of one session: finding them, and ending them.

import { setTimeout as sleep } from "node:timers/promises";
import type { Leftovers, ProcessInfo } from "../../protocol/results.ts";
import type { Pty } from "../pty/pty.ts";
import { SYSTEM, type System } from "../system.ts";
import { serversInUse } from "./connections.ts";
import { familiesOf, without } from "./families.ts";
import { type Owned, Ownership, type Root } from "./ownership.ts";
import { birthOf, listIfOrphaned, listProcesses, type Process } from "./process-table.ts";
import { forkCount, type PidMark } from "./young-pids.ts";

/** Most programs end within milliseconds of a signal, and a look at all processes is too dear to take often. */
const LOOK_MS = { first: 2, most: 100 };

export type Leader = Pick<Pty, "pid" | "device" | "departure" | "close">;

/** Each signal, and how long its receivers get to leave. Most go at the first; a database may need the second. */
const ESCALATION: [NodeJS.Signals, number][] = [
  ["SIGHUP", 200],
  ["SIGTERM", 1500],
  ["SIGKILL", 2000],
];
/** Windows has only the closing of the console, which programs can act on, and termination. One listing can take a second. */
const WINDOWS_ESCALATION: [NodeJS.Signals, number][] = [
  ["SIGHUP", 1500],
  ["SIGKILL", 5000],
];

/** How long a server gets to notice that its clients have been ended. */
const DISCONNECT_MS = 100;

export class ProcessTree {
  readonly system: System;
  readonly #ownership: Ownership;
  readonly #leader: Leader | undefined;
  readonly #since: number;
  readonly #mark: PidMark | undefined;
  readonly #startedAt = Date.now();
  #leaderExited = false;

  /** Without a leader, as after the death of a daemon, only the marker tells. */
  constructor(marker: string, leader?: Leader, system = SYSTEM) {
    this.system = system;
    this.#ownership = new Ownership(marker);
    this.#leader = leader;
    this.#since = leader ? birthOf(leader.pid, system) : 0;
    if (leader && system.platform === "linux") this.#mark = { pid: leader.pid, forks: forkCount() };
  }

  /** Takes a last look by the leader's pid and terminal, before either can be somebody else's. */
  async leaderExited(): Promise<Process[]> {
    this.#leaderExited = true;
    // Where a listing is slow, the reply does not wait for one that the console's closing has made all but needless.
    if (!this.#leader || this.#leader.departure?.alone) return [];
    const { pid, device } = this.#leader;
    if (this.system.platform !== "darwin") return counted(await this.#find({ pid, alive: false, device }));
    // macOS takes the terminal away from everybody at this moment, and may hand it out again.
    const young = await listIfOrphaned(this.#startedAt, this.system);
    return this.#ownership.among(young, { pid, alive: false, device: undefined }, young.length > 0).members;
  }

  async members(): Promise<Process[]> {
    return counted(await this.#find());
  }

  /** Those of a listing that was made earlier, and for others too. */
  membersIn(listing: Process[]): Process[] {
    const young = listing.filter(({ started }) => started >= this.#since);
    return this.#ownership.among(young, this.#root(), false).members;
  }

  /** Ends every member but the detached servers that still have clients once the others have gone. */
  async end(): Promise<Leftovers> {
    let found = await this.#find();
    let servers = await this.#inUse(found.members);
    for (;;) {
      found = await this.#endAllBut(servers, found);
      if (servers.length === 0) break;
      await sleep(DISCONNECT_MS);
      found = await this.#find();
      // One of them may have been another's only client.
      const before = new Set(servers.map(({ pid }) => pid));
      servers = (await this.#inUse(found.members)).filter(({ pid }) => before.has(pid));
      if (servers.length === before.size) break;
    }
    return {
      survivors: [...without(servers, found.members), ...found.suspects].map(describe),
      spared: [...found.spared, ...servers].map(describe),
    };
  }

  #inUse(members: Process[]): Promise<Process[]> {
    const detached = members.filter((member) => this.#ownership.isDetached(member));
    return serversInUse(familiesOf(detached, members), this.system);
  }

  /** Signals the members, harder each time, until none is left but `servers` and what runs under them. */
  async #endAllBut(servers: Process[], first: Owned): Promise<Owned> {
    let found = first;
    const doomed = () => without(servers, found.members);
    for (const [signal, graceMs] of this.system.platform === "win32" ? WINDOWS_ESCALATION : ESCALATION) {
      if (doomed().length === 0) break;
      if (!this.#signal(doomed(), signal)) continue;
      const deadline = performance.now() + graceMs;
      for (let pause = LOOK_MS.first; doomed().length > 0 && performance.now() < deadline; pause *= 2) {
        await sleep(Math.min(pause, LOOK_MS.most));
        found = await this.#find();
        // Until now, a newcomer may have been the clean-up that the signal asked for.
        if (signal === "SIGKILL") this.#signal(doomed(), signal);
      }
    }
    return found;
  }

  /** False if there is no point in waiting for an effect. */
  #signal(members: Process[], signal: NodeJS.Signals): boolean {
    const { platform, send } = this.system;
    if (platform === "win32" && signal === "SIGHUP") {
      const root = this.#root();
      if (root) this.#leader?.close();
      return root !== undefined;
    }
    for (const { pid, started } of members) {
      if (!send(pid, signal)) continue;
      if (platform === "win32") this.#ownership.lived(pid, started, Date.now());
      // A stopped process acts on nothing but KILL until it is continued.
      else if (signal !== "SIGKILL") send(pid, "SIGCONT");
    }
    return true;
  }

  /** On Windows the pid is 0 until the console has connected. */
  #root(): Root | undefined {
    const leader = this.#leader;
    if (!leader?.pid) return undefined;
    if (leader.departure) this.#ownership.lived(leader.pid, this.#since, leader.departure.at);
    return this.#leaderExited || leader.departure ? undefined : { pid: leader.pid, alive: true, device: leader.device };
  }

  async #find(last?: Root): Promise<Owned> {
    const all = await listProcesses(this.#since, this.system, this.#mark);
    const root = this.#root();
    const owned = this.#ownership.among(all, last ?? root, all.length > 0);
    // A live leader is in any listing that a tool managed to make. Without one, it can still be ended itself.
    const blind = all.length === 0 && this.system.platform !== "linux";
    return blind && root ? { members: [unlisted(root.pid)], spared: [], suspects: [] } : owned;
  }
}

function counted({ members, suspects }: Owned): Process[] {
  return [...members, ...suspects];
}

function unlisted(pid: number): Process {
  const unknown = { commandLine: () => "", marker: () => undefined, uses: () => false };
  return { pid, parent: 0, started: Date.now(), name: "program", attached: true, ...unknown };
}

function describe({ pid, name }: Process): ProcessInfo {
  return { pid, name };
}
