// WindowsPty over node-pty's real Windows JavaScript. Only the native module is a stand-in, on Unix sockets and a FIFO.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { constants, openSync } from "node:fs";
import { createRequire } from "node:module";
import { createServer, Socket } from "node:net";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { spawnPty } from "../../../src/os/pty/spawn.ts";
import { sandbox } from "../../support/sandbox.js";
import { eventually } from "../../support/system.js";

const consoles = [];
const native = {
  startProcess(file, _cols, _rows, _debug, _name, _cursor, bundled) {
    const { conin, conout } = Object.assign(consoles.at(-1), { file, bundled });
    return { fd: -1, pty: consoles.length - 1, conin, conout };
  },
  connect(id, line, _cwd, env, _bundled, exit) {
    if (consoles[id].refuses) throw new Error("Cannot create process, error code: 193");
    Object.assign(consoles[id], { line, env, exit });
    return { pid: 4242 };
  },
  resize: (id, cols, rows) => consoles[id].sizes.push([cols, rows]),
  kill(id) {
    consoles[id].exit?.(1);
    consoles[id].output.then((socket) => socket.end());
  },
};
createRequire(import.meta.url)("node-pty/lib/utils.js").loadNativeModule = () => ({ module: native });

function open(t, more) {
  const box = sandbox(t);
  const [conin, conout] = ["in", "out"].map((name) => join(box.dir, name));
  execFileSync("mkfifo", [conin]);
  const input = new Socket({ fd: openSync(conin, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
  const server = createServer((socket) => socket.on("error", () => {}).resume()).listen(conout);
  const output = once(server, "connection").then(([socket]) => socket);
  const far = { conin, conout, input, output, sizes: [], ...more };
  consoles.push(far);
  const seen = { text: "", exits: [] };
  const env = { b: "1", Path: box.dir, gone: undefined, A: "2" };
  box.write("tool.exe", "");
  const events = {
    data: (bytes) => {
      seen.text += bytes;
    },
    exit: ({ code }) => seen.exits.push({ code, text: seen.text, alone: pty.departure.alone }),
  };
  const launch = { file: "tool", args: ['"a b"'], cwd: box.dir, env, cols: 80, rows: 24 };
  const pty = spawnPty(launch, events, { platform: "win32" });
  box.onEnd(() => {
    pty.close();
    server.close();
    input.destroy();
  });
  const connected = () => eventually("it connects", () => pty.pid !== 0).then(() => output);
  return { box, pty, far, seen, connected, exited: () => eventually("the exit", () => seen.exits[0]) };
}

describe("ConPTY", process.platform === "win32" ? { skip: "the real one is tested end to end" } : {}, () => {
  test("gets a full path, our quoting and a sorted environment; early input and resizes are kept", async (t) => {
    const { box, pty, far, connected } = open(t);
    assert.equal(pty.pid, 0);
    pty.write(Buffer.from("early"));
    pty.resize(100, 30);
    (await connected()).write("\x1b[c");
    assert.equal(String((await once(far.input, "data"))[0]), "early");
    assert.deepEqual(
      [pty.pid, far.bundled, far.line, far.env, far.sizes],
      [4242, true, `${box.dir}/tool.exe "\\"a b\\""`, ["A=2", "b=1", `Path=${box.dir}`], [[100, 30]]],
    );
  });

  test("reports the exit after the last output, also while paused, and then lets its worker go", async (t) => {
    const { pty, far, connected, exited, seen } = open(t);
    const output = await connected();
    pty.pause();
    far.exit(3);
    output.end("last é");
    pty.resize(10, 10);
    await sleep(400);
    assert.deepEqual(seen.exits, []);
    pty.resume();
    assert.deepEqual(await exited(), { code: 3, text: "last é", alone: true });
    await eventually("the input pipe is closed", () => far.input.resume().readableEnded);
  });

  test("waits for the code when the output ends first", async (t) => {
    const { far, connected, exited } = open(t);
    (await connected()).end("bye");
    await once(far.input.resume(), "end");
    far.exit(-1073741819);
    assert.deepEqual(await exited(), { code: 0xc0000005, text: "bye", alone: true });
  });

  test("reports the exit though a child keeps the console open, or floods it", async (t) => {
    for (const chatter of ["", "x".repeat(100_000)]) {
      const { far, connected, exited, seen } = open(t);
      const output = await connected();
      const timer = setInterval(() => output.write(chatter), 20);
      far.exit(0);
      const { code, alone } = await exited().finally(() => clearInterval(timer));
      assert.deepEqual([code, alone], [0, false]);
      output.end("from the child");
      await eventually("later output", () => seen.text.endsWith("from the child"));
      assert.equal(seen.exits.length, 1);
    }
  });

  test("says why a program could not be started", async (t) => {
    const { code, text } = await open(t, { refuses: true }).exited();
    assert.equal(code, 1);
    assert.match(text, /cannot start .*tool\.exe \(Windows error 193\)/);
  });

  test("closed before it has connected, never starts the program", async (t) => {
    const { pty, far, exited } = open(t);
    pty.close();
    await exited();
    // The worker is ended a second after the close, whether or not it has connected by then.
    await Promise.race([far.output.then((socket) => socket.closed || once(socket, "close")), sleep(2000)]);
    assert.equal(far.line, undefined);
  });
});
