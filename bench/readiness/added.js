// What a call adds to a program's own time for a quick step, which is taken on a bare pty. The two take turns.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import pty from "node-pty";
import { median, timed } from "../support/figures.js";
import { FIRST } from "./programs.js";

const ROUNDS = 41;
/** A model does not call back to back, so nothing that is only cached for a moment may help. */
const PAUSE_MS = 60;
const PROMPT = /[$#%>]\s/;

function onBarePty(command, { dir, env }) {
  const child = pty.spawn("sh", ["-c", `exec ${command}`], { name: "xterm-256color", cwd: dir, env });
  const exited = new Promise((resolve) => child.onExit(resolve));
  return {
    /** Resolves at the first sign of a prompt after `answer`. */
    type: (data, answer) =>
      new Promise((resolve, reject) => {
        let text = "";
        const reading = child.onData((more) => {
          text += more;
          if (!text.includes(answer) || !PROMPT.test(text.slice(text.indexOf(answer)))) return;
          reading.dispose();
          resolve();
        });
        exited.then(() => reject(new Error(`${command} ended: ${text}`)));
        child.write(data);
      }),
    close() {
      child.kill("SIGKILL");
      return exited;
    },
  };
}

/** The median milliseconds of the whole call, and of the program alone. */
export async function callAndOwnMs(server, program) {
  const start = program.start(server);
  await server.call({ action: "start", name: "subject", timeout: 30, ...start });
  const bare = onBarePty(start.command, server);
  const calls = [];
  const own = [];
  try {
    await bare.type("", "");
    for (let n = FIRST; n < FIRST + ROUNDS; n++) {
      const { data } = program.quick(n);
      await sleep(PAUSE_MS);
      const { ms, result } = await timed(() => server.call({ action: "stdin", id: "subject", data }));
      assert.equal(result, `${n * 7}\n[ready]`);
      calls.push(ms);
      await sleep(PAUSE_MS);
      own.push((await timed(() => bare.type(data, String(n * 7)))).ms);
    }
  } finally {
    await bare.close();
    await server.call({ action: "stop" });
  }
  return { call: median(calls), own: median(own) };
}
