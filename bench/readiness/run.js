// How well a wait knows when real programs are done: node bench/readiness/run.js [probe|blind|load|added] [PROGRAM...]
// Exits 1 if a target is missed.

import { spawn } from "node:child_process";
import { median, printTable, timed } from "../support/figures.js";
import { machine, startTerseterm } from "../support/terseterm.js";
import { callAndOwnMs } from "./added.js";
import { FIRST, PROGRAMS } from "./programs.js";

const SILENT_SECONDS = [1, 1.3, 1.7, 2];
const AT_A_PROMPT = ["bash", "zsh", "fish", "dash", "python 3.11", "python 3.13"];

const words = process.argv.slice(2);
const chosen = (table) =>
  Object.entries(table).filter(
    ([name], _, all) => words.includes(name) || !all.some(([other]) => words.includes(other)),
  );

/** One call, judged by its reply alone. */
async function step(server, id, { shows, after, ...args }, answer, seconds) {
  const wanted = String(shows ?? answer);
  const { ms, result: reply } = await timed(() => server.call({ action: "stdin", id, ...args }));
  const [, started, state] = /\[(?:(t\d+) )?(\w+)[^\n]*$/.exec(reply);
  const shown = reply.replace(/[«»]/g, "").includes(wanted);
  if (process.env.VERBOSE && (!shown || state === "running")) console.error(JSON.stringify(args), `\n${reply}\n`);
  if (!shown) await server.call({ action: "stdout", id: started ?? id, until: wanted, timeout: 5 });
  if (!shown) await server.call({ action: "stream", id: started ?? id, timeout: 0.5 });
  if (started) await server.call({ action: "stop", id: started });
  if (after) await server.call({ action: "stdin", id, ...after });
  return {
    slow: seconds > 0,
    addedMs: ms - seconds * 1000,
    state,
    early: !shown && state !== "running",
    timedOut: state === "running",
  };
}

async function drive(server, program, quick) {
  const cleanUps = [];
  const context = { dir: server.dir, onEnd: (cleanUp) => cleanUps.push(cleanUp) };
  const id = "subject";
  const steps = [];
  try {
    await server.call({ action: "start", name: id, timeout: 30, ...(await program.start(context)) });
    const total = quick + SILENT_SECONDS.length;
    const every = Math.floor(total / SILENT_SECONDS.length);
    for (let count = 0; count < total; count++) {
      const n = FIRST + count;
      const seconds = (count % every === 2 && SILENT_SECONDS[Math.floor(count / every)]) || 0;
      steps.push(
        await step(server, id, seconds ? program.slow(n, seconds, context) : program.quick(n), n * 7, seconds),
      );
    }
  } finally {
    await server.call({ action: "stop" });
    for (const cleanUp of cleanUps) await cleanUp();
  }
  return steps;
}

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

function missedTargets(run, all) {
  return [
    run !== "blind" && all.early > 0 && "no stale reply",
    all.oneCall < (run === "blind" ? 95 : 99) && "steps answered in one call",
    all.earlyReady > 0 && "never ready while working",
  ].filter(Boolean);
}

const ms = (value) => (Number.isNaN(value) ? "-" : value.toFixed(1));

/** This and `added` return the targets that were missed. */
async function judged(run, title, { quick, env = {}, busy = 0 }) {
  const server = await startTerseterm(env);
  const burners = Array.from({ length: busy }, () => spawn(process.execPath, ["-e", "for (;;);"], { stdio: "ignore" }));
  const results = [];
  try {
    for (const [name, program] of chosen(PROGRAMS)) results.push([name, await drive(server, program, quick)]);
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
  return missedTargets(run, all);
}

async function added() {
  const server = await startTerseterm();
  const rows = [];
  try {
    for (const [name, program] of chosen(PROGRAMS))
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
  probe: () => judged("probe", "With the probe", { quick: 20 }),
  blind: () => judged("blind", "Without the probe", { quick: 20, env: { TERSETERM_PROBE: "off" } }),
  load: () => judged("load", "With the probe, beside two busy processes", { quick: 110, busy: 2 }),
  added,
};

console.log(`${machine()}\n`);
for (const [, run] of chosen(RUNS)) {
  for (const target of await run()) {
    console.log(`MISSED: ${target}\n`);
    process.exitCode = 1;
  }
}
