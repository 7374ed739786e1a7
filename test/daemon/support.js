// Ways to look at a sandbox's daemon from outside, and to talk to its socket directly.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { daemonHello } from "../../src/daemon/client/connect.ts";
import { PROTOCOL, VERSION } from "../../src/protocol/version.ts";
import { BUNDLE, ROOT } from "../support/sandbox.js";
import { eventually, isAlive } from "../support/system.js";

export const LINUX = process.platform === "linux" ? {} : { skip: "reads /proc" };

/** Runs a command with `--json`, which must succeed. */
export async function json(box, command, ...args) {
  const { stdout, stderr, code } = await box.cli([command, "--json", ...args]);
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout);
}

export const daemonPid = async (box) => (await daemonHello(box.env))?.pid;

export const gone = (pid) => eventually(`process ${pid} ends`, () => !isAlive(pid));

/** Only for a process that the test has started. */
export async function kill(pid, signal = "SIGKILL") {
  process.kill(pid, signal);
  await gone(pid);
}

/** A shell command that leaves a child which no hang-up reaches, and prints its pid once that is so. */
export const LEAVES_A_CHILD = `trap '' HUP; sleep 600 </dev/null >/dev/null 2>&1 & echo "child $!"`;
export const childIn = (text) => Number(/child (\d+)/.exec(text)[1]);

/** The command lines of the live processes that have this sandbox's home in their environment. */
export function processesOf(box) {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const ours = readFileSync(`/proc/${pid}/environ`, "utf8").split("\0").includes(`TERSETERM_HOME=${box.home}`);
      return ours ? [readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ").trim()] : [];
    } catch {
      return [];
    }
  });
}

/** The path of a copy of the bundle that calls itself another release. */
export function releaseAs(box, version) {
  const code = readFileSync(BUNDLE, "utf8");
  assert.ok(code.includes(`"${VERSION}"`));
  const path = box.write(`${version}/dist/terseterm.mjs`, code.replaceAll(`"${VERSION}"`, `"${version}"`));
  symlinkSync(join(ROOT, "node_modules"), join(box.dir, version, "node_modules"));
  return path;
}

export const HELLO = { hello: { protocol: PROTOCOL, version: VERSION, operator: false } };

/** A bare connection to the sandbox's daemon. `next()` gives its next frame, or undefined once it has hung up. */
export async function rawClient(box) {
  const socket = connect(join(box.home, "daemon.sock"));
  await once(socket, "connect");
  const frames = [];
  let wake = () => {};
  createInterface({ input: socket })
    .on("line", (line) => wake(frames.push(JSON.parse(line))))
    .on("error", () => {});
  socket.on("close", () => wake());
  box.onEnd(() => socket.destroy());
  return {
    socket,
    send: (...given) => socket.write(given.map((frame) => `${JSON.stringify(frame)}\n`).join("")),
    async next() {
      while (frames.length === 0 && !socket.closed) {
        await new Promise((resolve) => {
          wake = resolve;
        });
      }
      return frames.shift();
    },
  };
}
