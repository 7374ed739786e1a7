// Looking at a daemon from outside, and loading it, on Linux.

import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";

export function residentMiB(pid) {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
}

/** Asks to watch a session as `attach` does, and stops reading once the first screen has come. */
export function stalledViewer(home, id) {
  const socket = connect(join(home, "daemon.sock")).on("error", () => {});
  const frames = [{ hello: { protocol: 1, version: "0", operator: true } }, { id: 1, method: "watch", params: { id } }];
  socket.write(frames.map((frame) => `${JSON.stringify(frame)}\n`).join(""));
  socket.on("data", (bytes) => {
    if (bytes.includes('"error"')) throw new Error(`the viewer was refused: ${bytes}`);
    if (bytes.includes('"event"')) socket.pause();
  });
  return socket;
}
