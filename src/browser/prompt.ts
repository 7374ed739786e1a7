// The terminal side: reads lines, runs them in order, and marks prompts and results with OSC 133.
// The terminal stays in canonical mode, so the kernel does the line editing and turns C-c into SIGINT.

import { createInterface } from "node:readline";
import { printable } from "./text.ts";

export interface Reply {
  lines: string[];
  status: number;
}

type Job = (signal: AbortSignal) => Promise<Reply>;

/** What a shell reports for a command ended by SIGINT. */
const INTERRUPTED: Reply = { lines: ["interrupted"], status: 130 };

const mark = (code: string) => (process.stdout.isTTY ? `\x1b]133;${code}\x07` : "");
const prompt = () => (process.stdout.isTTY ? `${mark("A")}> ${mark("B")}` : "");

/** Ends the job that is under way, if there is one. */
let running: AbortController | undefined;

/** Prints a line that no command asked for, in place of the prompt if one is waiting. */
export function interject(line: string): void {
  // A line that was just typed is read first, so that the new prompt is not taken for the end of its command.
  setImmediate(() => {
    const waiting = process.stdout.isTTY && !running;
    process.stdout.write(waiting ? `\r${printable(line)}\x1b[K\n${prompt()}` : `${printable(line)}\n`);
  });
}

/** Runs `first`, then each typed line, until the input ends or a line is `exit`. Returns the last status. */
export async function serve(first: Job, run: (line: string, signal: AbortSignal) => Promise<Reply>): Promise<number> {
  const queue: string[] = [];
  let ended = false;
  let wake = () => {};

  const input = createInterface({ input: process.stdin, terminal: false });
  const end = () => {
    ended = true;
    wake();
  };
  input.on("close", end).on("error", end);
  input.on("line", (line) => {
    queue.push(line.trim());
    wake();
  });
  process.on("SIGINT", () => {
    queue.length = 0;
    if (running) running.abort();
    else process.stdout.write(`\n${prompt()}`);
  });

  const perform = async (job: Job): Promise<number> => {
    running = new AbortController();
    const { signal } = running;
    const aborted = new Promise<Reply>((resolve) => signal.addEventListener("abort", () => resolve(INTERRUPTED)));
    const { lines, status } = await Promise.race([aborted, job(signal)]);
    running = undefined;
    const text = (signal.aborted ? "\n" : "") + lines.map((line) => `${printable(line)}\n`).join("");
    // With a line waiting, its start goes in the same write, so that no reader takes this prompt for the last.
    const next = queue.length > 0 && process.stdout.isTTY ? `\n${mark("C")}` : "";
    process.stdout.write(`${text}${mark(`D;${status}`)}${prompt()}${next}`);
    return status;
  };

  process.stdout.write(mark("C"));
  let status = await perform(first);
  for (;;) {
    if (queue.length === 0) {
      while (queue.length === 0 && !ended) await new Promise<void>((resolve) => (wake = resolve));
      if (queue.length > 0) process.stdout.write(mark("C"));
    }
    const line = queue.shift();
    if (line === undefined || line === "exit" || line === "quit") break;
    status = await perform((signal) => run(line, signal));
  }
  input.close();
  return status;
}
