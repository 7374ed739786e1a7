// A readline chat that prints `Assistant: ` and goes on listening while it works. "N S" is answered with 7 times N after
// S seconds, which it spends on a request to a server of its own, on a child, or on a timer.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const SERVER = `
  const server = require("http").createServer((request, response) => setTimeout(() => response.end(), request.url.slice(1) * 1000));
  server.listen(0, "127.0.0.1", () => console.log(server.address().port));`;

/** The server is no descendant, as a real one would not be: its shell leaves at once. */
async function requests() {
  const { stdout } = spawn("sh", ["-c", '"$0" -e "$1" &', process.execPath, SERVER], { detached: true });
  const port = Number(await once(stdout, "data"));
  stdout.destroy();
  return async (seconds) => (await fetch(`http://127.0.0.1:${port}/${seconds}`)).text();
}

const WORK = {
  request: requests,
  child: () => (seconds) => promisify(execFile)("sleep", [seconds]),
  timer: () => (seconds) => sleep(seconds * 1000),
};

const work = await WORK[process.argv[2]]();
const lines = createInterface({ input: process.stdin, output: process.stdout, prompt: "You: " });
lines.on("line", async (line) => {
  const [n, seconds] = line.split(" ");
  process.stdout.write("Assistant: ");
  await work(seconds);
  console.log(n * 7);
  lines.prompt();
});
lines.prompt();
