// Which of a watcher's earlier runs may be left out.

import assert from "node:assert/strict";
import { test } from "node:test";
import { runOf } from "../../src/protocol/runs.ts";
import { supersedes } from "../../src/reply/superseded.ts";
import { bodyFor, times } from "./support.js";

const END = "Waiting for file changes...";
const replaces = (now, then) => supersedes([runOf(100, now)], [runOf(1, then)]);

test("a run replaces those before it where it has run the same", () => {
  assert.ok(
    replaces(
      ["run", "PASS a.test.js", "PASS b.test.js", END],
      ["run", "FAIL a.test.js", "at /app/a.test.js:3", "at tax.js:3", END],
    ),
  );
  assert.ok(replaces(["RERUN tax.js x2", "5 passed (5)", END], ["RERUN tax.js x1", "1 failed | 4 passed (5)", END]));
  assert.ok(replaces(["5 passed", "Ran all test suites.", END], ["FAIL a.test.js", END]));
});

test("or where they only said the same, at other times", () => {
  const built = (ms, file = "out.js") => ["bundles main.js", `created ${file} in ${ms}ms`, `[10:00:${ms}] ${END}`];
  assert.ok(replaces(built(20), [...built(31), ...built(23)]));
  assert.ok(!replaces(built(20), built(23, "other.js")));
  assert.ok(!replaces(["query took 15ms", END], ["query took 4312ms", END]));
  assert.ok(!replaces(built(20), [...built(31), "server: crashed", ...built(23)]));
});

test("but not where it may have run something else", () => {
  const failed = ["RERUN tax1.js", "FAIL a.test.js", END];
  assert.ok(!replaces(["RERUN tax2.js", "PASS b.test.js", END], failed));
  assert.ok(!replaces(["RERUN fee.js", "❯ a.test.js", "1 passed (1)", END], failed));
  assert.ok(!replaces(["run", "PASS user/a.test.js", END], ["run", "FAIL cart/a.test.js", END]));
  assert.ok(!replaces(["1 passed", "Ran all test suites related to changed files.", END], failed));
  assert.ok(!replaces(["RERUN tax1.js", "PASS a.test.js", END], [...failed, "RERUN fee.js", "FAIL b.test.js", END]));
  assert.ok(!replaces(["RERUN tax.js", "5 passed (5)", END], ["RERUN tax.js", "1 failed | 8 passed (9)", END]));
  assert.ok(!replaces(["Compiled b.scss", END], ["Error in a.scss", END]));
  assert.ok(!replaces(["a.test.js:3: error TS2322", "Found 1 error. Watching"], failed));
  const labelled = (lines) => lines.map((line) => `[test] ${line}`);
  assert.ok(!replaces(labelled(["run", "PASS a.test.js", END]), ["[api] crashed", ...labelled(failed)]));
});

test("nor where an earlier run's lines hold news of something else than tests", () => {
  const latest = ["Tests: 1 passed", "Ran all test suites.", END];
  const failed = [
    "FAIL a.test.js",
    "TypeError: no rate",
    "  at a.js:3",
    "Tests: 1 failed",
    "Ran all test suites.",
    END,
  ];
  assert.ok(replaces(latest, [...failed, ...latest]));
  assert.ok(replaces(latest, ["stdout | a.test.js", "debug 42", ...failed]));
  assert.ok(!replaces(latest, ["error: migration 12 failed", ...failed]));
  assert.ok(!replaces(latest, failed.toSpliced(3, 0, "Error: the server has crashed")));
  assert.ok(!replaces(latest, [...failed, "Der Server ist abgestürzt", ...latest]));
});

test("a checker's run replaces those before it where it lists as many errors as it counts", () => {
  const finding = (file) => [`${file}:1:9 - error TS2305: No such member.`, "1 throw new Error: x", "      ~"];
  const run = (...files) => [
    "[08:52:49] File change detected.",
    ...files.flatMap(finding),
    `[08:52:50] Found ${files.length} error${files.length === 1 ? "" : "s"}. Watching for file changes.`,
  ];
  const failed = run("a.ts", "b.ts");
  assert.ok(replaces(run(), [...failed, ...run("b.ts")]));
  assert.ok(replaces(run("c.ts"), failed.with(0, "[08:52:49] Starting compilation in watch mode...")));
  assert.ok(!replaces(run("c.ts").with(1, "c.ts:1:9 - error TS1005: ';' expected."), failed));
  assert.ok(!replaces(run("a.ts", "c.ts").toSpliced(1, 3), failed));
  assert.ok(!replaces(run(), [...failed, "Der Server ist abgestürzt", ...run()]));
  assert.ok(!replaces(run(), failed.toSpliced(4, 0, "Error: the server has crashed")));
});

test("earlier runs that must stay do not crowd out the latest", () => {
  const failures = (names) => names.flatMap((name) => [`FAIL ${name}.test.js`, `  Error: no ${name} in the cart`, ""]);
  const then = ["run", ...failures(times(200, (n) => `old${String.fromCharCode(97 + (n % 26), 97 + n / 26)}`)), END];
  const now = ["run", ...failures(["tax", "fee"]), END];
  const body = bodyFor([...then, ...now], { facts: { latestFrom: then.length + 1 } });
  assert.ok(body.endsWith(now.join("\n")) && body.includes("FAIL oldba"), body);
});

test("failures that later runs have passed over are named, if the runner names the tests that pass", () => {
  const last = (...runs) => {
    const latestFrom = runs.slice(0, -1).flat().length + 1;
    return bodyFor(runs.flat(), { facts: { latestFrom } }).split("\n").at(-1);
  };
  const failed = ["run", "✖ cart total (2ms)", "✖ tax total (1ms)", "✖ tax rounds (1ms)", END];
  const mended = ["run", "✔ cart total (0.4ms)", END];
  assert.equal(last(failed, mended), "[not run again: ✖ tax total at line 3, and 1 more]");
  assert.equal(last(failed, mended, ["run", "✖ tax total (3ms)", "✔ tax rounds (1ms)", END]), END);
  assert.match(last(failed, ["run", "✔ fee (1ms)", END]), /✖ cart total at line 2, and 2 more/);
  assert.equal(last(["run", "✖ cart.mjs (40ms)", END], mended), END);
  assert.equal(last(failed, ["run", "1 passed", END]), END);
});

test("a clock is no label of another program, though a run takes less than its second", () => {
  const run = (clock, label = "") =>
    ["File change detected.", "Found 0 errors. Watching for file changes."].map((text) => `${clock} ${label}${text}`);
  assert.ok(replaces(run("[03:04:46 PM]"), run("[03:04:45 PM]")));
  assert.ok(replaces(run("3:04:46 PM -"), run("3:04:45 PM -")));
  assert.ok(!replaces(run("15:04:46", "web.1 | "), run("15:04:45", "api.1 | ")));
});
