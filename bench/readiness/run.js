// How well a wait knows when real programs are done: node bench/readiness/run.js [RUN...] [PROGRAM...]
// The runs are named in RUNS below. Exits 1 if a target is missed.

import { spawn } from "node:child_process";
import { chosenFrom, median, printTable } from "../support/figures.js";
import { machine, startTerseterm } from "../support/terseterm.js";
import { callAndOwnMs } from "./added.js";
import { drive } from "./drive.js";
import { MISLEADING, PROGRAMS } from "./programs.js";

const SILENT_SECONDS = [1, 1.3, 1.7, 2];
const AT_A_PROMPT = ["bash", "zsh", "fish", "dash", "python 3.11", "python 3.13"];

function summary(steps) {
  const count = (test) => steps.filter(test).length;
  const added = (slow) =>
    median(steps.filter((each) => each.slow === slow && !each.early && !each.timedOut).map(({ addedMs }) => addedMs));
  return {
    steps: steps.length,
    oneCall: (100 * count(({ early, timedOut }) => !early && !timedOut)) / steps.length,
    early: count(({ early }) => early),
    earlyReady: count(({ early, state }) => early && state === "ready"),
    timedOut: count(({ timedOut }) => timedOut),
    ready: count(({ state }) => state === "ready"),
    quickMs: added(false),
    slowMs: added(true),
  };
}

/** `guesses`: there is no probe, or the programs were chosen to fool it. */
function missedTargets(guesses, all) {
  return [
    !guesses && all.early > 0 && "no stale reply",
    all.oneCall < (guesses ? 95 : 99) && "steps answered in one call",
    all.earlyReady > 0 && "never ready while working",
  ].filter(Boolean);
}

const ms = (value) => (Number.isNaN(value) ? "-" : value.toFixed(1));

/** This and `added` return the targets that were missed. */
async function judged(title, { quick, env = {}, busy = 0, programs = PROGRAMS }) {
  const server = await startTerseterm(env);
  const burners = Array.from({ length: busy }, () => spawn(process.execPath, ["-e", "for (;;);"], { stdio: "ignore" }));
  const results = [];
  try {
    for (const [name, program] of chosenFrom(programs))
      results.push([name, await drive(server, program, quick, SILENT_SECONDS)]);
  } finally {
    for (const burner of burners) burner.kill();
    await server.close();
  }
  const byProgram = results.map(([name, steps]) => [name, summary(steps)]);
  const all = summary(results.flatMap(([, steps]) => steps));
  console.log(`${title}\n`);
  printTable(
    ["program", "steps", "one call", "early", "early `ready`", "timeouts", "`ready`", "quick, ms", "after silence, ms"],
    [...byProgram, ["all", all]].map(([name, s]) => [
      name,
      s.steps,
      `${s.oneCall.toFixed(1)}%`,
      s.early,
      s.earlyReady,
      s.timedOut,
      s.ready,
      ms(s.quickMs),
      ms(s.slowMs),
    ]),
  );
  return missedTargets(env.TERSETERM_PROBE === "off" || programs === MISLEADING, all);
}

async function added() {
  const server = await startTerseterm();
  const rows = [];
  try {
    for (const [name, program] of chosenFrom(PROGRAMS))
      if (AT_A_PROMPT.includes(name)) rows.push({ name, ...(await callAndOwnMs(server, program)) });
  } finally {
    await server.close();
  }
  printTable(
    ["prompt", "the call, ms", "on a bare pty, ms", "added, ms"],
    rows.map(({ name, call, own }) => [name, ms(call), ms(own), ms(call - own)]),
  );
  return rows.filter(({ call, own }) => call - own >= 10).map(({ name }) => `under 10 ms added for ${name}`);
}

const RUNS = {
  probe: () => judged("With the probe", { quick: 20 }),
  blind: () => judged("Without the probe", { quick: 20, env: { TERSETERM_PROBE: "off" } }),
  load: () => judged("With the probe, beside two busy processes", { quick: 110, busy: 2 }),
  misleading: () => judged("Misleading programs, with the probe", { quick: 20, programs: MISLEADING }),
  "misleading-blind": () =>
    judged("Misleading programs, without it", { quick: 20, programs: MISLEADING, env: { TERSETERM_PROBE: "off" } }),
  added,
};

console.log(`${machine()}\n`);
for (const [, run] of chosenFrom(RUNS)) {
  for (const target of await run()) {
    console.log(`MISSED: ${target}\n`);
    process.exitCode = 1;
  }
}
