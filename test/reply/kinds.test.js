// What a condensed reply makes of each kind of line.

import assert from "node:assert/strict";
import { test } from "node:test";
import { runOf } from "../../src/protocol/runs.ts";
import { foldFrames } from "../../src/reply/digest/frames.ts";
import { errorLines } from "../../src/reply/digest/reading.ts";
import { finish } from "../../src/reply/steps.ts";
import { bodyFor, condensed, times } from "./support.js";

const word = (n) => `${"bcdfghklmnprstvwxzjq"[n % 20]}o${"bcdfghklmnprstvwxzjq"[Math.floor(n / 20) % 20]}`;
const BUILD = times(400, (n) => `[${n}/400] Compiling src/m${n}.c`);
const failure = (lines) => bodyFor(lines, { exitCode: 1 });

test("an odd line is shown between two gaps of routine, in any language", () => {
  for (const [routine, odd, ms] of [
    [(n) => `migrated table ${n} ok`, "note: audit_log is locked, skipped"],
    [(n) => `migrated table ${n} ok`, "migrated table 173 locked"],
    [(n) => `Tabelle ${n} migriert`, "Tabelle 173 gesperrt"],
    [(n) => `已迁移表${n}`, "表173已锁定"],
    [(n) => `GET /items/${(n * 7) % 50} 200 ${n % 13}ms`, "GET /items/3 500 4ms", 9000],
    [(n) => `GET /items/${(n * 7) % 50} 200 ${n % 13}ms`, "GET /items/3 200 9000ms", 9000],
    [(n) => `epoch ${n} loss ${(1 / n).toFixed(4)}`, "epoch 173 loss nan", 9000],
    [(n) => `   Compiling ${word(n)} v1.${n}.0`, "    Blocking waiting for file lock", 9000],
    [(n) => `ok ${n} - ${word(n)}`, "ok 173 - tax # SKIP no network"],
  ]) {
    const body = bodyFor(
      times(400, (n) => (n === 173 ? odd : routine(n))),
      { ms },
    );
    assert.equal(body, [routine(1), "[lines 2-172 alike]", odd, "[lines 174-399 alike]", routine(400)].join("\n"));
  }
});

test("a rare form is spelt out, or counted if it keeps coming, and hides no rarer one", () => {
  const run = (every) =>
    bodyFor(times(400, (n) => `migrated table ${n} ${n === 301 ? "corrupt" : n % every ? "ok" : "skipped"}`));
  assert.equal(run(50).match(/skipped/g).length, 8);
  assert.match(
    run(19),
    /^migrated table 19 skipped\n\[20 more like it from line 38\]\n.* alike\]\nmigrated table 301 corrupt$/m,
  );
});

test("a step's other outcome is spelt out or counted, also where it is frequent", () => {
  const hosts = bodyFor(times(60, (n) => `[${n}/60] host${n} ${n % 6 === 3 ? "unreachable" : "ok"}`));
  assert.equal(hosts.match(/unreachable/g).length, 10);
  const outage = bodyFor(times(200, (n) => `[${n}/200] GET /health ${n > 80 && n < 120 ? 503 : 200} ${n % 30}ms`));
  assert.match(outage, /^\[81\/200\] GET \/health 503 21ms\n\[38 more like it\]\n\[lines 82-199 alike\]$/m);
});

test("numbered results that come slowly, and source whose strings report progress, are data", () => {
  for (const [lines, ms] of [
    [times(40, (n) => `bucket-${n}: ${(n * n * 79) % 1000} objects`), 2000],
    [times(60, (n) => `echo "Building module ${n} ok"`)],
    [times(60, (n) => `print('Loading step ${n} done')`)],
  ])
    assert.equal(bodyFor(lines, { ms }), lines.join("\n"));
});

test("totals between two tables are shown beside the first page, in any language", () => {
  const totals = "Gesamt: 400, erfolgreich: 398";
  const lines = [
    ...times(400, (n) => `Der Test ${word(n)} wurde bestanden`),
    totals,
    ...times(100, (n) => `Rest ${word(n)}`),
  ];
  assert.match(bodyFor(lines), new RegExp(`omitted\\]\\n${totals}\\n`));
});

test("passing tests are routine whatever their names, with their headings and further lines", () => {
  const suites = times(30, (n) => [
    `  Suite ${word(n)}`,
    ...times(4, (m) => `    ✓ fails ${"a ".repeat(m)}${word(n)}`),
    "",
  ]);
  const tap = times(100, (n) => [`ok ${n} - ${word(n)}`, "  ---", `  duration_ms: 0.${n}`, "  ..."]);
  for (const tests of [suites, tap]) {
    const body = bodyFor([...tests.flat(), "120 passing", "a", "b", "c", "d"]);
    assert.match(body, /^(.+\n){2,4}\[lines \d-\d+ alike\]\n+120 passing\na\nb\nc\nd$/);
  }
});

test("data comes whole, however it arrives", () => {
  for (const lines of [
    times(100, String),
    times(100, (n) => `line ${n}`),
    times(80, (n) => `${n}|user ${n}|ok`),
    times(80, (n) => `${n},user${n},ok`),
    times(60, (n) => `-rw-r--r-- 1 root root ${n} Dec 25 20:02 file${n}.txt`),
    times(100, (n) => `setting_${n} = 1`),
    times(100, (n) => `{"id":${n},"status":"ok"}`),
    times(100, (n) => `src/lib/${word(n)}.ts`),
    ["@@ -1,50 +1,50 @@", ...times(100, (n) => `+migrated table ${n} ok`)],
  ]) {
    assert.equal(bodyFor(lines), lines.join("\n"));
    if (lines[0] !== "line 1") assert.equal(bodyFor(lines, { ms: 5000 }), lines.join("\n"));
  }
  const results = times(12, (n) => `size ${n} took ${n * n} steps`);
  assert.equal(bodyFor(results, { ms: 5000 }), results.join("\n"));
});

test("of longer data comes the first page, and of a diff the list of its files", () => {
  const source = times(400, (n) => `  if (value${n} > limit) throw new Error("ERROR: ${n} failed");`);
  const lines = bodyFor(source).split("\n");
  assert.equal(lines.pop(), `[lines ${lines.length + 1}-400 omitted]`);
  assert.deepEqual(lines, source.slice(0, lines.length));
  assert.ok(lines.length > 120);
  assert.match(bodyFor([...source, "next step?"]), /-400 omitted\]\nnext step\?$/);

  const part = (file) => [
    `diff --git a/${file} b/${file}`,
    "@@ -0,0 +1,198 @@",
    ...times(198, (n) => `+${file} has line ${n} of many lines`),
  ];
  const diff = ["a.c", "b.c", "c.c", "d.c"].flatMap(part);
  for (const exitCode of [0, 1])
    assert.match(
      bodyFor(diff, { exitCode }),
      /^diff --git a\/a\.c[^[]+\[lines \d+-800 omitted\]\n\[files and their lines: c\.c 401, d\.c 601\]$/,
    );
  assert.match(bodyFor([JSON.stringify(times(5000, String))]), /^.{7000,}\[line 1 cut at column \d+ of \d+\]$/);
});

test("warnings are counted, and each wording is shown", () => {
  const warning = (n) => (n === 390 ? "comparison is always true" : `unused variable 'v${n}'`);
  const body = bodyFor(
    BUILD.flatMap((line, n) =>
      n % 10 ? [line] : [line, `m${n}.c:3:7: warning: ${warning(n)}`, `    3 |   int v${n};`],
    ),
  );
  assert.match(body, /always true/);
  const [, hidden] = /\n\[40 warnings: (\d+) more from line \d+\]$/.exec(body);
  assert.equal(body.match(/warning: /g).length, 40 - hidden);
  assert.equal(body.match(/unused variable/g).length, 3);
});

test("a failure's cause is shown, whatever else was found", () => {
  const pool = times(300, (n) => `ERROR pool ${word(n)} refused`);
  const fails = (name) => [`  ${name}:`, "     AssertionError: expected 3 to equal 4", "      at run (a.js:1:1)", ""];
  for (const [lines, shows] of [
    [[...BUILD, "bundle is 4 kB over the limit", "a b", "c d", "e f", "error Command failed"], /4 kB over/],
    [[...BUILD, "cart.erl:12: qty is unbound", ...BUILD, "make: *** [all] Error 2"], /qty is unbound/],
    [["ERROR: cache miss", ...BUILD, "Fehler: Datei fehlt", ...BUILD], /Datei fehlt/],
    [[...BUILD, "Failure:", "Expected 3, got 4", ...BUILD], /Failure:\nExpected 3, got 4/],
    [[...BUILD, "[info] - sums *** FAILED ***", "[info]   3 did not equal 4", ...BUILD], /3 did not equal 4/],
    [[...pool, "--- FAIL: TestPay (0.00s)", "    pay_test.go:12: got 3", ...pool, ...BUILD], /TestPay.*\n.*got 3/],
    [[...BUILD, ...fails("testSum"), ...fails("testTax"), ...BUILD], /testSum[\s\S]*testTax/],
  ]) {
    assert.match(failure(lines), shows);
    assert.match(bodyFor(lines, { exitCode: 1, condense: false }), shows);
  }
});

test("the rows of a failed comparison are not routine", () => {
  const rows = times(30, (n) => `      row ${n} of 30 differs`);
  assert.equal(
    failure(["✖ compares the rows", ...rows, "1 failed"]),
    ["✖ compares the rows", ...rows, "1 failed"].join("\n"),
  );
});

test("older output never crowds out what a call caused", () => {
  const lines = [...times(900, (n) => `error: no ${word(n)} here`), ...times(10, (n) => `${70000 + n}`)];
  const caused = lines.slice(-10).join("\n");
  for (const condense of [true, false])
    assert.match(bodyFor(lines, { condense, facts: { causedFrom: 901 } }), new RegExp(`^error[\\s\\S]*\\n${caused}$`));
  assert.equal(bodyFor(lines, { facts: { causedFrom: 901, givenTo: 900 } }), `[lines 1-900 omitted]\n${caused}`);
});

test("in a log too long to keep, what stands out is still found, and the rest is alike", () => {
  const odd = { 5: "config missing", 20000: "[20000/40000] Compiling src/m20000.c again", 30000: "ERROR: disk" };
  const { body, shown } = condensed(times(40_000, (n) => odd[n] ?? `[${n}/40000] Compiling src/m${n}.c`));
  assert.deepEqual(
    shown,
    [1, 5, 20000, 30000, 40000].map((n) => [n, n]),
  );
  assert.equal(body.match(/alike/g).length, 4);
});

test("frames in libraries fold, and error lines are listed", () => {
  const frames = times(9, (n) => `    at parse (/app/node_modules/parser/index.js:${n}:1)`);
  const own = "    at main (/app/a.js:1:1)";
  assert.equal(
    foldFrames(["Oops", ...frames, own].join("\n")),
    `Oops\n${frames[0]}\n[8 library frames omitted]\n${own}`,
  );
  assert.deepEqual(finish(errorLines([runOf(1, [...BUILD, "Error: no", own, ...BUILD, "FAIL x"])])), [401, 803]);
});
