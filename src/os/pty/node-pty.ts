// Calls node-pty, and is the only file that uses its private parts. Its version is pinned for that reason.
//
// On Unix only its native `fork` is used. Its JavaScript wrapper loses output at exit, spins while a child is not
// reading, and keeps writing to and resizing a descriptor that has been closed and reused.
//
// On Windows the ConPTY that node-pty ships is used. With the system's, node-pty reports each exit a second late, leaks
// a conhost.exe per session, and can kill a stranger that has been given the program's pid.

import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import { join } from "node:path";
import type * as NodePty from "node-pty";
import { CallError, messageOf } from "../../protocol/errors.ts";
import { homeOf } from "../../protocol/settings.ts";
import { OTHER_RUNTIME } from "../self.ts";
import { loadPtyBinary, NODE_PTY_FOLDER } from "./binary.ts";
import type { Launch } from "./pty.ts";

interface Native {
  fork(
    file: string,
    args: string[],
    env: string[],
    cwd: string,
    cols: number,
    rows: number,
    uid: number,
    gid: number,
    utf8: boolean,
    helperPath: string,
    onExit: (code: number, signal: number) => void,
  ): { fd: number; pid: number; pty: string };
  resize(fd: number, cols: number, rows: number, pixelsWide: number, pixelsHigh: number): void;
  process(fd: number, device?: string): string | undefined;
}

export interface Conpty {
  pid(): number;
  write(bytes: Buffer): void;
  resize(cols: number, rows: number): void;
  pause(): void;
  resume(): void;
  close(): void;
}

export interface ConptyEvents {
  data(text: string): void;
  /** The program has exited. */
  exit(code: number): void;
  /** The output has ended; with Windows' error number if the program could not be started. */
  end(failure?: number): void;
}

interface WindowsTerminal extends NodePty.IPty {
  _agent: {
    innerPid: number;
    inSocket: Socket;
    outSocket: Socket;
    _conoutSocketWorker: { dispose(): void };
    _$onProcessExit(code: number): void;
    resize(cols: number, rows: number): void;
    kill(): void;
  };
}

const require = createRequire(import.meta.url);
let unix: { native: Native; helper(): string } | undefined;

export function loadNative(): { native: Native; helper(): string } {
  unix ??= explained(() => {
    const { module, helper } = loadPtyBinary(homeOf(process.env));
    return { native: adapted(module as Native, process.platform), helper };
  });
  return unix;
}

/** On macOS `process` takes only the descriptor, and throws if it is given more. */
export function adapted(native: Native, platform: NodeJS.Platform): Native {
  if (platform !== "darwin") return native;
  return { fork: native.fork, resize: native.resize, process: (fd) => native.process(fd) };
}

export function fork({ file, args, env, cwd, cols, rows }: Launch, onExit: (code: number, signal: number) => void) {
  const { native, helper } = loadNative();
  const pairs = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [`${name}=${value}`]));
  const sameUser = -1;
  return native.fork(file, args, pairs, cwd, cols, rows, sameUser, sameUser, true, helper(), onExit);
}

export function openConpty(file: string, line: string, { env, cwd, cols, rows }: Launch, events: ConptyEvents): Conpty {
  const { WindowsTerminal } = explained(() => require(windowsTerminalFile()));
  // Windows wants the variables in order, and node-pty would pass a missing value as "undefined".
  const sorted = Object.entries(env)
    .filter(([, value]) => value !== undefined)
    .sort(([a], [b]) => (a.toUpperCase() < b.toUpperCase() ? -1 : 1));
  const options = { env: Object.fromEntries(sorted), cwd, cols, rows, useConptyDll: true };
  const terminal: WindowsTerminal = new WindowsTerminal(file, line, options);
  const agent = terminal._agent;
  // Its own exit event is the end of the output, with the code only if that happens to be known by then.
  const noteExit = agent._$onProcessExit.bind(agent);
  agent._$onProcessExit = (code) => {
    noteExit(code);
    // Windows' codes are unsigned, such as 0xC0000005 for a bad memory access.
    events.exit(code >>> 0);
  };
  // A broken pipe is followed by the end of the output. Unheard, it would be thrown.
  for (const socket of [agent.inSocket, agent.outSocket]) socket.on("error", () => {});
  // node-pty leaves its worker thread and the input pipe behind.
  const release = () => {
    agent._conoutSocketWorker.dispose();
    agent.inSocket.destroy();
  };
  terminal.onData(events.data);
  terminal.onExit(({ exitCode }) => {
    release();
    events.end(agent.innerPid === 0 ? exitCode : undefined);
  });
  // The terminal's own `resize` and `kill` wait for the first output, and can then throw where nobody catches it.
  return {
    pid: () => agent.innerPid,
    write: (bytes) => terminal.write(bytes),
    resize: (cols, rows) => agent.resize(cols, rows),
    pause: () => terminal.pause(),
    resume: () => terminal.resume(),
    close: () => {
      agent.kill();
      release();
    },
  };
}

function windowsTerminalFile(): string {
  const file = join(NODE_PTY_FOLDER, "lib/windowsTerminal.js");
  if (existsSync(file)) return file;
  throw new CallError("on Windows terseterm.mjs needs the node-pty folder beside it; install the whole package");
}

function explained<T>(load: () => T): T {
  if (OTHER_RUNTIME) {
    throw new CallError(`terminals do not work inside ${OTHER_RUNTIME}; use Node, or connect({ daemon: true })`);
  }
  try {
    return load();
  } catch (error) {
    if (error instanceof CallError) throw error;
    throw new CallError(`cannot load node-pty; reinstall terseterm (${messageOf(error)})`);
  }
}
