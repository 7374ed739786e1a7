// Finds the TCP ports that a program and its children listen on.

import type { System } from "../system.ts";
import { listProcesses, type Process } from "./process-table.ts";
import type { ProcessTree } from "./process-tree.ts";
import { numbersIn, socketRows, statOf, targetOf, treeOf } from "./procfs.ts";

const TCP_LISTEN = "0A";

/** On Windows, the last listing of processes, and the listeners that there were just before it. */
const listings = new WeakMap<System, { listeners: Set<string>; processes: Promise<Process[]> }>();

export async function listeningPorts(leader: number, tree: ProcessTree): Promise<number[]> {
  const { platform } = tree.system;
  const ports = platform === "linux" ? fromProcfs(leader) : await (platform === "win32" ? fromNetstat : fromLsof)(tree);
  return [...new Set(ports)].sort((a, b) => a - b);
}

function fromProcfs(leader: number): number[] {
  const root = statOf(leader);
  if (!root) return [];
  // A shell's background jobs are not what the caller waits for.
  const tree = treeOf(root, ({ group, session }) => group === root.foreground || session !== root.session);
  const targets = tree.flatMap(({ pid }) => numbersIn(`${pid}/fd`).map((fd) => targetOf(pid, fd)));
  const sockets = new Set(targets.filter((target) => target.startsWith("socket:")));
  // The kernel takes some milliseconds over each table of TCP sockets, and most sockets only join a parent to its child.
  if (sockets.size > 0) for (const fields of socketRows(leader, "unix")) sockets.delete(`socket:[${fields[6]}]`);
  if (sockets.size === 0) return [];
  return ["tcp", "tcp6"]
    .flatMap((table) => socketRows(leader, table))
    .filter((fields) => fields[3] === TCP_LISTEN && sockets.has(`socket:[${fields[9]}]`))
    .map((fields) => Number.parseInt(fields[1]?.split(":")[1] ?? "", 16));
}

async function fromLsof(tree: ProcessTree): Promise<number[]> {
  const pids = (await tree.members()).map(({ pid }) => pid).join(",");
  if (!pids) return [];
  const text = await tree.system.outputOf("lsof", ["-nPw", "-a", "-p", pids, "-iTCP", "-sTCP:LISTEN", "-Fn"]);
  return [...text.matchAll(/^n.*:(\d+)$/gm)].map(([, port]) => Number(port));
}

/** netstat is quick and a listing of processes is not, so one is made only when a listener has appeared. */
async function fromNetstat(tree: ProcessTree): Promise<number[]> {
  const { system } = tree;
  // The state's name is translated, but a listener always has port 0 as its peer.
  const rows = (await system.outputOf("netstat", ["-ano"])).matchAll(/^\s*TCP\s+\S+:(\d+)\s+\S+:0\s+.*?(\d+)\s*$/gm);
  const found = [...rows].map(([, port, pid]) => ({ port: Number(port), pid: Number(pid), key: `${pid}:${port}` }));
  if (found.length === 0) return [];
  const last = listings.get(system);
  const processes =
    last && found.every(({ key }) => last.listeners.has(key)) ? last.processes : listProcesses(0, system);
  listings.set(system, { listeners: new Set(found.map(({ key }) => key)), processes });
  if ((await processes).length === 0) listings.delete(system);
  const ours = new Set(tree.membersIn(await processes).map(({ pid }) => pid));
  return found.filter(({ pid }) => ours.has(pid)).map(({ port }) => port);
}
