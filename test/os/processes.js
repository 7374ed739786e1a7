// Processes for tests of `stop`, which say who they are and are ended by pid whatever the test's outcome.

import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually, isAlive } from "../support/system.js";

export const LINUX = process.platform === "linux" ? {} : { skip: "needs Linux" };

export const read = (box, name) => (existsSync(join(box.dir, name)) ? readFileSync(join(box.dir, name), "utf8") : "");

/** Kills `pid` when the test ends. */
export function owned(box, pid) {
  box.onEnd(() => isAlive(pid) && process.kill(pid, "SIGKILL"));
  return pid;
}

/** `./stay NAME` ignores HUP and TERM, writes NAME.pid and sleeps. `pidsOf` waits for such files. */
export function withStay(box) {
  box.write("stay", '#!/bin/sh\ntrap "" HUP TERM\necho $$ > "$1.pid"\nexec /bin/sleep 600\n', 0o755);
  const pidOf = async (name) => owned(box, await eventually(`${name}.pid`, () => Number(read(box, `${name}.pid`))));
  return { ...box, pidsOf: (...names) => Promise.all(names.map(pidOf)) };
}

/** A process outside every session that notes each signal it gets. */
export async function bystander(box, name, { env = box.env, redirect = "" } = {}) {
  const traps = ["HUP", "TERM", "CONT", "INT"].map((signal) => `trap 'echo ${signal} >> ${name}.signals' ${signal}`);
  const script = `${traps.join("; ")}; exec ${redirect}; echo $$ > ${name}.pid; while :; do read -r _; done`;
  const child = spawn("sh", ["-c", script], { cwd: box.dir, env, detached: true, stdio: ["pipe", "ignore", "ignore"] });
  owned(box, child.pid);
  await eventually(name, () => read(box, `${name}.pid`));
  return { untouched: () => isAlive(child.pid) && read(box, `${name}.signals`) === "" };
}
