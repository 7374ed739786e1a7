// terseterm trace: replays what TERSETERM_TRACE recorded, and shows which rule decided at each moment.

import { readFileSync } from "node:fs";
import type { Command } from "commander";
import { CallError, codeOf, quote } from "../../protocol/errors.ts";
import { stateText } from "../../reply/status.ts";
import type { Ruling } from "../../wait/events.ts";
import type { Step } from "../../wait/trace.ts";

export function trace(program: Command): void {
  program
    .command("trace")
    .description("replay a session's trace: each input, verdict and rule; exits 1 if a verdict is not the recorded one")
    .argument("<file>")
    .action(async (file: string) => {
      const { readTrace, replay } = await import("../../wait/trace.ts");
      const recorded = readTrace(textOf(file));
      const { command, platform, cols, rows } = recorded.header;
      console.log(`${quote(String(command), 200)} on ${quote(String(platform))}, ${cols}x${rows}`);
      const count = { samples: 0, differing: 0 };
      let last: string | undefined;
      for (const step of replay(recorded)) {
        const line = lineFor(step);
        if (step.ruling) count.samples++;
        if (differs(step)) count.differing++;
        if (line === undefined || (step.ruling && line === last)) continue;
        console.log(`${(step.event.at / 1000).toFixed(3).padStart(9)}  ${line}`);
        last = line;
      }
      console.error(`[${count.samples} samples, ${count.differing} differ]`);
      if (count.differing > 0) process.exitCode = 1;
    });
}

function lineFor(step: Step): string | undefined {
  const { event, ruling } = step;
  if (event.type === "input") return `typed ${quote(event.text)}`;
  if (event.type === "signal") return `signal ${quote(event.signal)}`;
  if (event.type === "resize") return `resized to ${event.cols}x${event.rows}`;
  if (event.type === "exit") return stateText(event.status);
  if (event.type !== "sample" || !ruling) return undefined;
  return differs(step) ? `${rulingText(ruling)}, but recorded as ${rulingText(event)}` : rulingText(ruling);
}

const rulingText = ({ verdict, rule }: Ruling) => `${verdict}: ${rule}`.replace(/\p{Cc}/gu, " ");

function differs({ event, ruling }: Step): boolean {
  return event.type === "sample" && ruling !== undefined && rulingText(event) !== rulingText(ruling);
}

function textOf(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch (error) {
    throw new CallError(`cannot read ${quote(file, 200)} (${codeOf(error)})`);
  }
}
