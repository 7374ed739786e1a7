// What must hold of the rules for any evidence at all.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { waitsOnlyForInput } from "../../src/os/probe/probe.ts";
import { judge } from "../../src/wait/rules.ts";

const options = { seed: Number(process.env.TERSETERM_SEED ?? 20260101), numRuns: 3000 };
const flags = (...names) => Object.fromEntries(names.map((name) => [name, fc.boolean()]));
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const ms = fc.constantFrom(0, 20, 100, 400, 1200, 3000, 9000, 60_000);
const text = fc.constantFrom("", "$ ", ">>> ", "Status: ", "Password: ", "42%", "Press any key", "working");

const listener = fc.record({
  pid: fc.constant(1),
  on: fc.constantFrom("read", "poll", "event loop"),
  timeoutMs: maybe(ms),
  relays: fc.constantFrom([], ["socket"]),
  ...flags("main", "mainWorks"),
});
const job = fc.record({
  listener: maybe(listener),
  working: fc.constantFrom([], [2]),
  fileWatchers: fc.constantFrom([], [], [1]),
  longestTimerMs: maybe(ms),
  ...flags("busy", "othersIdle", "indirect", "innerListener"),
});
const evidence = fc
  .record({
    job: maybe(job),
    mode: maybe(fc.record(flags("canonical", "echo"))),
    input: fc.record(flags("entered", "escaped", "untouched", "expectsPrompt", "atRepl", "hidden")),
    marked: maybe(fc.constantFrom("ours", "theirs")),
    prompt: maybe(fc.constantFrom("proved", "guessed")),
    report: maybe(fc.record({ state: fc.constantFrom("working", "idle", "done"), fresh: fc.boolean(), ageMs: ms })),
    closing: maybe(fc.constantFrom("said", "rested")),
    ...{
      calmMs: ms,
      sinceInputMs: ms,
      sinceKeyMs: ms,
      sinceSignalMs: ms,
      sinceWorkMs: ms,
      onlyDigitsMs: ms,
      longestTimerMs: ms,
    },
    ...{ cursorText: text, lastLine: text },
    ...flags("newWork", "ticks", "responded", "answered", "falsePrompt", "editorStarted", "takesPaste"),
    ...flags("painted", "fullScreen", "saysBusy", "frameOpen", "knowsClosing", "isWatcher", "mayHaveClosed"),
    ...flags("inputBox", "lineNotTaken", "enterPending", "editorOpened", "otherInRun"),
  })
  .map((e) => ({
    ...e,
    listener: e.job?.listener,
    alone: e.job !== undefined && waitsOnlyForInput(e.job),
    relayed: Boolean(e.job?.listener?.relays.length),
  }));

function neverGives(verdicts, change) {
  const holds = (given) => {
    const { verdict, rule } = judge(change(given));
    assert.ok(!verdicts.includes(verdict), `${verdict} by ${rule}`);
  };
  fc.assert(fc.property(evidence, holds), options);
}

const unheard = { listener: undefined, alone: false, relayed: false };
const unsaid = { marked: undefined, report: undefined };

test("the picture alone never gives ready", () => {
  neverGives(["ready"], (e) => ({
    ...e,
    ...unheard,
    ...unsaid,
    job: undefined,
    mode: e.mode && { ...e.mode, echo: true },
  }));
});

test("an editor that has opened is not waited for on account of an idle child, but is for a running one", () => {
  const listener = { pid: 1, on: "event loop", main: true, relays: [] };
  const opened = (busy, editorOpened) =>
    judge({
      ...{ job: { listener, busy, working: [2], fileWatchers: [] }, listener, newWork: true, input: { entered: true } },
      ...{ painted: true, fullScreen: true, takesPaste: true, responded: true, answered: true, editorOpened },
      ...{ calmMs: 600, sinceInputMs: 700, cursorText: "", lastLine: "a.txt" },
    }).verdict;
  assert.deepEqual([opened(false, true), opened(true, true), opened(false, false)], ["quiet", "working", "working"]);
});

test("a prompt is not waited at for a new child that only waits for its parent, but is for one with a timer", () => {
  const listener = { pid: 1, on: "event loop", main: false, relays: ["socket"] };
  const beside = (child, cursorText = "1> ") =>
    judge({
      ...{ job: { listener, working: [2], fileWatchers: [], ...child }, listener, relayed: true, newWork: true },
      ...{ input: { entered: true }, answered: true, calmMs: 600, sinceInputMs: 700, cursorText, lastLine: cursorText },
    }).verdict;
  assert.deepEqual([beside({ helpers: [2] }), beside({ innerListener: true }, "count: ")], ["quiet", "quiet"]);
  for (const verdict of [
    beside({}),
    beside({ helpers: [2], longestTimerMs: 3000 }),
    beside({ helpers: [2] }, "Result: "),
  ])
    assert.equal(verdict, "working");
});

/** An event loop that listens, has answered, and has a timer. */
function timedLoop(more, timeoutMs = 500) {
  const listener = { pid: 1, on: "event loop", main: true, relays: [], timeoutMs };
  const job = { listener, busy: false, working: [], fileWatchers: [] };
  return judge({ job, listener, responded: true, answered: true, cursorText: "", lastLine: "a", ...more }).verdict;
}

test("an event loop gets its timer's time to act on an Escape, though it has drawn for the keys before", () => {
  const after = (escaped, calmMs) =>
    timedLoop({ input: { escaped }, painted: true, fullScreen: true, calmMs, sinceKeyMs: calmMs + 10 }, 400);
  assert.deepEqual([after(true, 300), after(true, 450), after(false, 300)], ["working", "ready", "ready"]);
});

test("a timer is no work at a prompt for the rest of a statement", () => {
  const at = (cursorText) => timedLoop({ input: { entered: true }, cursorText, calmMs: 400, sinceInputMs: 410 });
  assert.deepEqual([at("   ...:     "), at("... ")], ["quiet", "working"]);
});

test("behind a relay, a prompt that was only guessed never gives ready", () => {
  const relay = { pid: 1, on: "poll", main: true, relays: ["socket"] };
  neverGives(["ready"], (e) => ({
    ...e,
    ...unsaid,
    job: { working: [], fileWatchers: [], listener: relay },
    ...{ listener: relay, alone: false, relayed: true, editorStarted: false, prompt: "guessed" },
  }));
});

test("a job that runs and does not listen is at work, whatever it shows", () => {
  const running = { busy: true, working: [1], fileWatchers: [] };
  neverGives(["ready", "quiet", "watching"], (e) => ({ ...e, ...unheard, ...unsaid, job: running }));
});

test("a program that says it is working is believed, short of proof", () => {
  const report = { state: "working", fresh: true, ageMs: 0 };
  neverGives(["ready", "quiet"], (e) => ({ ...e, marked: undefined, alone: false, report }));
});

const blindAgent = {
  ...unheard,
  ...unsaid,
  job: undefined,
  closing: undefined,
  painted: true,
  fullScreen: true,
  takesPaste: true,
};

test("a splash screen, a blank screen and an input box that is busy end no wait", () => {
  const raw = { mode: { canonical: false, echo: false }, onlyDigitsMs: 0, sinceInputMs: 3000, calmMs: 3000 };
  const afterLine = (e) => ({ ...e, ...blindAgent, ...raw, inputBox: true, input: { entered: true } });
  const ends = ["ready", "quiet", "watching"];
  neverGives(ends, (e) => ({ ...afterLine(e), splash: true }));
  neverGives(ends, (e) => ({ ...afterLine(e), lastLine: "", onlyDigitsMs: 9000, calmMs: e.calmMs }));
  neverGives(ends, (e) => ({ ...afterLine(e), saysBusy: true }));
  neverGives(ends, (e) => ({ ...afterLine(e), lineNotTaken: true }));
});
