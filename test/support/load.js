// For tests under load: what the daemon holds, and viewers that never read.

import { readdirSync, readFileSync } from "node:fs";
import { stalledViewer as viewer } from "../../bench/support/daemon.js";

export { residentMiB } from "../../bench/support/daemon.js";
export { daemonPid } from "../daemon/support.js";

export const ON_LINUX = process.platform === "linux" ? {} : { skip: "needs /proc" };

export function descriptorsOf(pid) {
  return readdirSync(`/proc/${pid}/fd`).length;
}

/** Failed calls count too, so this shows a process that spins on a full terminal, however loaded the machine is. */
export function writeCallsOf(pid) {
  return Number(/syscw: (\d+)/.exec(readFileSync(`/proc/${pid}/io`, "utf8"))[1]);
}

/** The processes, other than the daemon, that were started with this home. */
export function sessionProcesses(home) {
  return readdirSync("/proc").filter((pid) => {
    try {
      const env = readFileSync(`/proc/${pid}/environ`, "latin1").split("\0");
      return (
        env.includes(`TERSETERM_HOME=${home}`) && env.some((pair) => /^TERSETERM_SESSION=[0-9a-f]{24}$/.test(pair))
      );
    } catch {
      return false;
    }
  });
}

export function stalledViewer(box, id) {
  const socket = viewer(box.home, id);
  box.onEnd(() => socket.destroy());
  return socket;
}
