// Edit, then one call: node bench/watchers/run.js [probe|blind] [WATCHER...]
// STEPS sets how many steps each watcher gets, and BUSY how many busy processes run beside it. Exits 1 if a target is missed.

import { spawn } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chosenFrom, median, printTable, timed } from "../support/figures.js";
import { machine, startTerseterm } from "../support/terseterm.js";
import { WATCHERS } from "./programs.js";

const STEPS = Number(process.env.STEPS ?? 34);
const BUSY = Number(process.env.BUSY ?? 2);
const TIMEOUT = 30;
/** A run that has not come this many seconds after the reply is one that the watcher never made. */
const LATE_RUN = 15;
const WARNING = /(changed during this run|no run since)[^\n]*$/;
/** The pause after each edit of a step, in ms: the call comes before the run, within it, after it, or after a second edit. */
const RHYTHMS = [[0], [400], [2500], [300, 0], [1500, 0]];

/** From the last output to the reply, by the session's own trace; or the whole call, if the run had ended before it. */
async function lagOf(folder, id, callMs) {
  const file = readdirSync(folder).find((name) => name.startsWith(`${id}-`));
  for (;;) {
    const lines = readFileSync(join(folder, file), "utf8").split("\n").slice(1, -1);
    const events = lines.map((line) => JSON.parse(line));
    if (events.at(-1).type === "reply")
      return Math.min(callMs, events.at(-1).at - events.findLast(({ type }) => type === "output").at);
    if (events.findLastIndex(({ type }) => type === "reply") > events.findLastIndex(({ type }) => type === "sample"))
      return callMs;
    await sleep(10);
  }
}

/** `early`: the edit's run is in the log, or comes later. `dropped`: the watcher never makes it. */
async function whyStale(server, id, word) {
  await server.call({ action: "stream", id, timeout: LATE_RUN });
  return (await server.call({ action: "stream", id, grep: word })).includes(word) ? "early" : "dropped";
}

async function drive(server, name, { command, files, edit }) {
  const id = name.replace(/\W+/g, "_");
  const cwd = join(server.dir, id);
  const write = ([file, text]) => writeFileSync(join(cwd, file), text);
  let edits = 0;
  const next = () => {
    write(edit(`edit${++edits}x`));
  };
  mkdirSync(cwd);
  Object.entries({ "package.json": "{}", ...files }).forEach(write);
  next();
  const first = await server.call({ action: "start", name: id, command, cwd, timeout: TIMEOUT });
  if (process.env.VERBOSE) console.error(`${name}: start\n${first}\n`);
  const steps = [];
  for (let n = 0; n < STEPS; n++) {
    for (const pause of RHYTHMS[n % RHYTHMS.length]) {
      next();
      await sleep(pause);
    }
    const word = `edit${edits}x`;
    const { ms, result: reply } = await timed(() => server.call({ action: "stream", id, timeout: TIMEOUT }));
    const finished = /^\[(quiet, watching|running, listening)[^\n]*$/m.test(reply) && ms < TIMEOUT * 1000;
    const step = { oneCall: finished && reply.includes(word), warned: WARNING.test(reply) };
    step.lagMs = await lagOf(join(server.dir, "traces"), id, ms);
    if (ms < TIMEOUT * 1000 && !reply.includes(word)) step.stale = await whyStale(server, id, word);
    steps.push(step);
    if (process.env.VERBOSE && !step.oneCall) console.error(`${name}: ${word}, ${Math.round(ms)} ms\n${reply}\n`);
  }
  await server.call({ action: "stop", id });
  return steps;
}

function summary(steps) {
  const good = steps.filter(({ oneCall }) => oneCall);
  const count = (fits) => steps.filter(fits).length;
  return {
    steps: steps.length,
    oneCall: (100 * good.length) / steps.length,
    early: count(({ stale }) => stale === "early"),
    dropped: count(({ stale }) => stale === "dropped"),
    unwarned: count(({ stale, warned }) => stale === "dropped" && !warned),
    needless: count(({ stale, warned }) => !stale && warned),
    lagMs: median(good.map(({ lagMs }) => lagMs)),
  };
}

console.log(`${machine()}\n`);
for (const [title, probe] of chosenFrom({ probe: "on", blind: "off" })) {
  const server = await startTerseterm({
    TERSETERM_PROBE: probe,
    TERSETERM_CONDENSE: "on",
    TERSETERM_TRACE: "~/traces",
  });
  const burners = Array.from({ length: BUSY }, () => spawn(process.execPath, ["-e", "for (;;);"], { stdio: "ignore" }));
  let results;
  try {
    // Each spends most of its time waiting, so they run side by side, as they do for a coding agent.
    results = await Promise.all(
      chosenFrom(WATCHERS).map(async ([name, watcher]) => [name, await drive(server, name, watcher)]),
    );
  } finally {
    for (const burner of burners) burner.kill();
    await server.close();
  }
  const rows = [...results, ["all", results.flatMap(([, steps]) => steps)]].map(([name, steps]) => [
    name,
    summary(steps),
  ]);
  console.log(`${title}, beside ${BUSY} busy processes\n`);
  printTable(
    [
      "watcher",
      "steps",
      "one call",
      "too early",
      "edit dropped",
      "of those, no warning",
      "needless warning",
      "end to reply, ms",
    ],
    rows.map(([name, s]) => [
      name,
      s.steps,
      `${s.oneCall.toFixed(1)}%`,
      s.early,
      s.dropped,
      s.unwarned,
      s.needless,
      Math.round(s.lagMs),
    ]),
  );
  const [, all] = rows.at(-1);
  const missed = [
    all.early + all.dropped > 0 && "no reply from an earlier run",
    all.early > 0 && "no reply before the last edit's run",
    all.unwarned > 0 && "no reply from an earlier run without a warning",
    all.oneCall < 95 && "95% in one call",
    !(all.lagMs < 1000) && "a median under 1 s",
  ];
  for (const target of missed.filter(Boolean)) {
    console.log(`MISSED: ${target}\n`);
    process.exitCode = 1;
  }
}
