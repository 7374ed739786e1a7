// Finds the TCP ports that a program and its children listen on.

import type { Family } from "./family.ts";
import { numbersIn, readProc, statOf, targetOf, treeOf } from "./procfs.ts";
import { outputOf } from "./run.ts";

const TCP_LISTEN = "0A";

export async function listeningPorts(leader: number, family: Family): Promise<number[]> {
  const ports = process.platform === "linux" ? fromProcfs(leader) : await fromTools(family);
  return [...new Set(ports)].sort((a, b) => a - b);
}

function fromProcfs(leader: number): number[] {
  const root = statOf(leader);
  if (!root) return [];
  // A shell's background jobs are not what the caller waits for.
  const tree = treeOf(root, ({ group, session }) => group === root.foreground || session !== root.session);
  const targets = tree.flatMap(({ pid }) => numbersIn(`${pid}/fd`).map((fd) => targetOf(pid, fd)));
  const sockets = new Set(targets.filter((target) => target.startsWith("socket:")));
  if (sockets.size === 0) return [];
  return ["tcp", "tcp6"]
    .flatMap((table) => (readProc(`${leader}/net/${table}`) ?? "").split("\n"))
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => fields[3] === TCP_LISTEN && sockets.has(`socket:[${fields[9]}]`))
    .map((fields) => Number.parseInt(fields[1]?.split(":")[1] ?? "", 16));
}

async function fromTools(family: Family): Promise<number[]> {
  const pids = (await family.members()).map(({ pid }) => pid);
  if (pids.length === 0) return [];
  if (process.platform === "win32") return parseNetstat(await outputOf("netstat", ["-ano"]), pids);
  return parseLsof(await outputOf("lsof", ["-nP", "-a", "-p", pids.join(","), "-iTCP", "-sTCP:LISTEN", "-Fn"]));
}

export function parseLsof(text: string): number[] {
  return [...text.matchAll(/^n.*:(\d+)$/gm)].map(([, port]) => Number(port));
}

/** The state's name is translated, but a listener always has port 0 as its peer. */
export function parseNetstat(text: string, pids: number[]): number[] {
  return [...text.matchAll(/^\s*TCP\s+\S+:(\d+)\s+\S+:0\s+.*?(\d+)\s*$/gm)]
    .filter(([, , pid]) => pids.includes(Number(pid)))
    .map(([, port]) => Number(port));
}
