import assert from "node:assert/strict";
import { test } from "node:test";
import { ClosingLine } from "../../src/wait/closing-line.ts";
import { WaitState } from "../../src/wait/state.ts";
import { feed, outputOf } from "../support/terminal-text.js";

const says = (...rows) => new ClosingLine().of(["built", ...rows], 0) === "said";

test("watchers' closing lines say so, also above a hint or a rule", () => {
  for (const rows of [
    ["Found 0 errors. Watching for file changes."],
    ["Waiting for changes to input files..."],
    ["[nodemon] clean exit - waiting for changes before restart"],
    ["Watching for changes to lib"],
    ["Failed running 'app.js'"],
    ["[Finished running. Exit status: 0]"],
    [" › Press Enter to trigger a test run."],
    ["Waiting for file changes...", "(q to quit)"],
    ["Waiting for file changes...", "----------"],
    ["api dev: [9:00:01 AM] Found 0 errors. Watching for file changes.", "api dev:"],
  ])
    assert.ok(says(...rows), rows.join("\n"));
});

test("a script's steps do not", () => {
  for (const row of [
    "Finished running migrations",
    "Failed running query, retrying in 3s",
    "Pushing tag to trigger a release",
    "Waiting for changes to propagate...",
    "error: test failed, to rerun pass `--lib`",
  ])
    assert.ok(!says(row), row);
});

test("a closing line that was said only once is not due after the words that stood above it", () => {
  const first = ["[10:01] Compiled a.scss", "Sass is watching for changes. Press Ctrl-C to stop."];
  const [again, failed] = [
    [...first, "[10:02] Compiled a.scss"],
    [...first, "Error: no such variable"],
  ];
  const after = (...pauses) => {
    const closing = new ClosingLine();
    for (const rows of pauses) closing.paused(rows);
    return closing;
  };
  const once = after(first, first);
  assert.deepEqual([once.isDue(again), once.isDue(failed)], [false, true]);
  once.rested(again, 0, { ms: 900, replied: true });
  assert.equal(once.isDue(failed), false);
  assert.equal(after(first, again, [...again, first[1]]).isDue(again), true);
  assert.equal(after(["Compiling...", first[1]]).isDue([...first, "Compiling..."]), true);
});

test("a line that sounds like work is learned only if the run starts over after it", () => {
  const learned = (rows, next) => {
    const closing = new ClosingLine();
    closing.rested(rows, 0, { ms: 3000, replied: true, next });
    return closing.of(rows, 0);
  };
  assert.equal(learned(["Baue", "Ergebnis gut", "Warte auf Änderungen..."], "Baue"), "rested");
  assert.equal(learned(["Baue", "Prüfe Typen..."], "Ergebnis gut"), undefined);
  assert.equal(
    learned(["Baue", "Prüfe Typen...", "Ergebnis gut", "Baue", "Prüfe Typen..."], "Ergebnis gut"),
    undefined,
  );
});

test("a silence at a closing line is a rest, also with the cursor behind that line", async () => {
  const output = outputOf({ cols: 80, rows: 24 });
  const state = new WaitState(output, "jest --watch");
  for (const at of [1000, 9000]) {
    const text = "\r\nRan all test suites.\r\n\r\nWatch Usage: Press w to show more.";
    state.apply({ type: "output", text, at });
    await feed(output, text);
  }
  output.dispose();
  assert.deepEqual(state.runs.rests, [{ from: 1000, to: 9000 }]);
});

test("a later run may close with only the first clause of the line that said so", () => {
  const line = new ClosingLine();
  const run = ["[watch] build started", "[watch] build finished"];
  assert.equal(line.of(run, 0), undefined);
  line.paused(["[watch] build finished, watching for changes..."]);
  assert.equal(line.of(run, 0), "rested");
  assert.equal(line.of(run.toReversed(), 0), undefined);
});

test("a line that names what is watched is learned, and one that names other work is not", () => {
  const learned = (last) => {
    const line = new ClosingLine();
    line.rested(["Build failed", last], 0, { ms: 9000, replied: true });
    return line.of(["Built", last], 0);
  };
  assert.equal(learned("Watching redirects.txt"), "rested");
  assert.equal(learned("Reading redirects.txt"), undefined);
});

test("a line at which a wait ended within a run is forgotten once the run says that it is over", () => {
  const line = new ClosingLine();
  const within = ["restarting", "connected to db"];
  line.rested(within, 0, { ms: 4000, replied: true });
  assert.equal(line.of(within, 0), "rested");
  line.paused([...within, "Waiting for file changes"]);
  assert.equal(line.of(within, 0), undefined);
});

test("a line at which the time ran out does not replace one that was waited for", async () => {
  const output = outputOf({ cols: 80, rows: 24 });
  const state = new WaitState(output, "python3 build.py");
  const say = (text, at) => {
    state.apply({ type: "output", text, at });
    return feed(output, text);
  };
  await say("build started\r\nBuild finished\r\n", 100);
  state.apply({ type: "reply", matched: true, at: 200 });
  await say("build started\r\n", 1200);
  state.apply({ type: "reply", matched: false, at: 2200 });
  await say("Build finished\r\n", 5200);
  assert.ok(state.isAtClosingLine);
  await say("build started\r\n", 9000);
  assert.ok(!state.isAtClosingLine);
  output.dispose();
});

test("a watcher's learned line may have other results in it, but no other round's number", () => {
  const learned = (line, later, watches = true) => {
    const closing = new ClosingLine();
    closing.rested(["start", line], 0, { ms: 3000, replied: true, watches });
    return closing.of(["start", later], 0);
  };
  assert.equal(learned("Run finished: 3 passed", "Run finished: 12 passed"), "rested");
  assert.equal(learned("Epoch 1 done", "Epoch 2 done"), undefined);
  assert.equal(learned("3 passed, 0 failed", "6 passed, 0 failed", false), undefined);
});

test("a line that was waited for within a run does not replace a longer rest", () => {
  const line = new ClosingLine();
  line.rested(["tests: pass", "Run over"], 0, { ms: 5000, replied: true });
  line.rested(["run 2", "Compiled OK"], 0, { ms: 2000, replied: true, meant: true });
  assert.equal(line.of(["run 3", "Compiled OK"], 0), undefined);
  assert.equal(line.of(["tests: fail", "Run over"], 0), "rested");
});

test("a script that a package manager echoes can ask to watch", () => {
  const isWatcher = (command, script) => {
    const output = outputOf({ cols: 80, rows: 24 });
    const state = new WaitState(output, command);
    state.apply({ type: "output", text: `⠙\x1b[1G\x1b[0K\r\n> test\r\n> ${script}\r\n`, at: 100 });
    output.dispose();
    return state.isWatcher;
  };
  assert.ok(isWatcher("npm test", "vitest --watch"));
  assert.ok(!isWatcher("npm test", "jest --watchAll=false"));
  assert.ok(!isWatcher("npm test", "mocha test/watcher.js"));
  assert.ok(!isWatcher("cat notes.md", "vitest --watch"));
});
