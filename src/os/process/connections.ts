// Finds the servers that somebody is connected to, over TCP or a Unix socket.

import type { System } from "../system.ts";
import type { Process } from "./process-table.ts";
import { numbersIn, socketRows, targetOf } from "./procfs.ts";

/** One end of a connection, or a listener. */
interface Socket {
  /** The port or path that it is bound to. An accepted connection has its listener's. */
  address: string;
  listens: boolean;
  /** Names this end, as `peer` names the other where the system tells. */
  end: string;
  peer?: string;
}

const TCP_ESTABLISHED = "01";
const TCP_LISTEN = "0A";
const UNIX_CONNECTED = "03";
const UNIX_ACCEPTS = "00010000";

/** `families` gives the processes that make up each server. Their connections to each other do not count. */
export async function serversInUse(families: Map<Process, Process[]>, system: System): Promise<Process[]> {
  const used: Process[] = [];
  for (const [server, family] of families) {
    const pids = family.map(({ pid }) => pid);
    const sockets = await (system.platform === "linux" ? fromProcfs : fromLsof)(pids, system);
    const served = new Set(sockets.filter(({ listens }) => listens).map(({ address }) => address));
    const own = new Set<string | undefined>(sockets.map(({ end }) => end));
    if (sockets.some(({ address, listens, peer }) => !listens && served.has(address) && !own.has(peer)))
      used.push(server);
  }
  return used;
}

async function fromProcfs(pids: number[], system: System): Promise<Socket[]> {
  const held = new Set(pids.flatMap((pid) => numbersIn(`${pid}/fd`).map((fd) => targetOf(pid, fd))));
  if (![...held].some((target) => target.startsWith("socket:"))) return [];
  const rows = (table: string, inodeColumn: number) =>
    socketRows(pids[0] ?? 0, table).filter((fields) => held.has(`socket:[${fields[inodeColumn]}]`));
  const portOf = (address = "") => address.slice(address.indexOf(":"));
  const tcp = [...rows("tcp", 9), ...rows("tcp6", 9)]
    .filter(([, , , state]) => state === TCP_ESTABLISHED || state === TCP_LISTEN)
    .map(([, here, there, state]) => tcpSocket(portOf(here), portOf(there), state === TCP_LISTEN));
  const unix = rows("unix", 6)
    .filter(([, , , flags, , state]) => flags === UNIX_ACCEPTS || state === UNIX_CONNECTED)
    .map(([, , , flags, , , end = "", ...path]) => ({ address: path.join(" "), listens: flags === UNIX_ACCEPTS, end }));
  if (!unix.some(({ address, listens }) => address && !listens)) return [...tcp, ...unix];
  // /proc does not give a Unix socket's peer, nor say that it has gone. Without ss, each is taken for an outsider.
  const pairs = (await system.outputOf("ss", ["-xH"])).matchAll(/ (\d+) +\S+ +(\d+) *$/gm);
  const peers = new Map([...pairs].map(([, end, peer]) => [end, peer]));
  return [...tcp, ...unix.map((socket) => ({ ...socket, peer: peers.get(socket.end) }))].filter(
    ({ peer }) => peer !== "0",
  );
}

async function fromLsof(pids: number[], system: System): Promise<Socket[]> {
  const text = await system.outputOf("lsof", ["-nPw", "-p", pids.join(","), "-FftdnT"]);
  const paths = new Set<string>();
  return text.split(/^f/m).flatMap((file): Socket[] => {
    const field = (letter: string) => new RegExp(`\n${letter}(.*)`).exec(file)?.[1] ?? "";
    const [name, state] = [field("n"), field("TST=")];
    if (field("t") === "unix") {
      // lsof shows no state here: of the sockets with one path, one listens and the others were accepted.
      const address = name.replace(/ type=.*/, "");
      const listens = !/^(->|type=|$)/.test(address) && !paths.has(address);
      const end = field("d");
      if (paths.has(end)) return [];
      paths.add(address).add(end);
      // A client is named after the socket that it is connected to.
      return [{ address, listens, end, peer: text.includes(`\nn->${end}\n`) ? end : undefined }];
    }
    const [here = "", there = ""] = name.match(/:\d+(?=->|$)/g) ?? [];
    return state === "LISTEN" || state === "ESTABLISHED" ? [tcpSocket(here, there, state === "LISTEN")] : [];
  });
}

function tcpSocket(here: string, there: string, listens: boolean): Socket {
  return { address: here, listens, end: here + there, peer: there + here };
}
