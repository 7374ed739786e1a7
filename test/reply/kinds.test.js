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
    [(n) => `   Compiling ${word(n)} v1.${n}.0`, "    Blocking waiting for lock on .cargo-lock", 9000],
    [(n) => `copied ${word(n)} to s3://prod/a/${n}`, "copied tax to s3://test/a/173", 9000],
    [(n) => `ok ${n} - ${word(n)}`, "ok 173 - tax # SKIP no network"],
  ]) {
    const body = bodyFor(
      times(400, (n) => (n === 173 ? odd : routine(n))),
      { ms },
    );
    assert.equal(body, [routine(1), "[lines 2-172 alike]", odd, "[lines 174-399 alike]", routine(400)].join("\n"));
  }
});

test("a remark or a crash that names nothing comes under the step that it is about", () => {
  const steps = times(400, (n) => `Importing ${word(n)}_${n * 7}.csv`);
  const crash = ["Traceback (most recent call last):", '  File "i.py", line 5, in <module>', "KeyError: 'id'"];
  for (const count of [60, 400]) {
    const lines = [...steps.slice(0, count).toSpliced(20, 0, "Datei ist leer"), ...crash];
    const body = bodyFor(lines, { ms: 9000, exitCode: 1 });
    for (const part of [`${steps[19]}\nDatei ist leer`, `${steps[count - 1]}\n${crash[0]}`])
      assert.ok(body.includes(part), body);
  }
});

test("where headings and results take turns, each error comes under its heading", () => {
  const result = (n) => ([57, 133, 171].includes(n) ? "  ERROR: no text layer" : "  extracted 3 pages");
  const body = bodyFor(times(200, (n) => [`Processing invoice ${n}`, result(n)]).flat(), { ms: 9000 });
  for (const n of [57, 133, 171]) assert.ok(body.includes(`invoice ${n}\n${result(n)}\n`), body);
  assert.doesNotMatch(body, /omitted|like it/);
  const build = times(200, (n) => [`Building object ${n}`, n === 57 ? "f57.c:1:16: error: no type" : "  done"]);
  assert.doesNotMatch(bodyFor(build.flat(), { ms: 9000 }), /object 57/);
  const rounds = times(30, (n) => [
    `=== run ${n} ===`,
    "collected 12 items",
    n === 17 ? "FAILED test_race" : "all passed",
  ]);
  assert.match(bodyFor(rounds.flat(), { ms: 9000 }), /run 17 ===\ncollected 12 items\nFAILED/);
});

test("a spike within a series' range is odd, and so is a number that a count lacks", () => {
  const series = times(600, (n) => `step ${n}/600 accuracy ${(n === 455 ? 0.3 : n / 650).toFixed(3)}`);
  assert.match(bodyFor(series, { ms: 9000 }), /alike\]\nstep 455\/600 accuracy 0.300\n\[lines 456-599 alike/);
  const counted = times(500, (n) => `[${n}/500] imported ${word(n)}`).toSpliced(332, 1);
  assert.match(bodyFor(counted, { ms: 9000 }), /^\[332\/500\] .*\n\[334\/500\] /m);
});

test("where a command fails without a word of why, every step that went otherwise is named", () => {
  const lines = times(100, (n) => `[${n}/100] ${word(n)} ${n % 4 ? "ok" : "abweichend"}`);
  assert.equal(bodyFor(lines, { exitCode: 1 }).match(/abweichend/g).length, 25);
});

test("records are data, though a field of each says ok", () => {
  const lines = times(30, (n) => [`  - name: ${word(n)}`, `    port: ${8000 + n * 7}`, "    health: ok"]).flat();
  assert.equal(bodyFor(lines), lines.join("\n"));
  assert.ok(bodyFor(times(300, (n) => [`Checking pkg/${word(n)}.py`, "  result: ok"]).flat()).length < 200);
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
  assert.match(outage, /^\[81\/200\] GET \/health 503 21ms\n\[38 more like it\]\n\[lines 82-119 alike\]$/m);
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

test("numbered things that come at once are a list, unless more speaks for a log", () => {
  for (const lines of [
    times(80, (n) => `user${n}@example.com`),
    times(60, (n) => `Customer ${n} is active`),
    times(60, (n) => `- [x] Task ${n} done`),
    ["Changes to be committed:", ...times(60, (n) => `\tmodified:   part_${n}.py`)],
    ["import os", ...times(100, (n) => [`def handler_${n}(request):`, `    return ${n}`]).flat(), "main()"],
    times(60, (n) => [`def step_${n}`, `  run_step ${n}`, "end", ""]).flat(),
  ])
    assert.equal(bodyFor(lines), lines.join("\n"));
  const tables = times(60, (n) => `Tabelle ${n} migriert`);
  assert.match(bodyFor([...tables, "Fertig"]), /alike/);
  assert.match(bodyFor(tables, { ms: 3000 }), /alike/);
  assert.match(bodyFor(times(60, (n) => `Compiling module${n}.c`)), /alike/);
});

test("progress in the syntax of rows is routine if it comes bit by bit", () => {
  for (const lineOf of [
    (n) => `step ${n}/200 | loss ${(3 / Math.sqrt(n)).toFixed(4)} | lr 3e-4`,
    (n) => `Epoch ${n}/200: loss = ${(3 / Math.sqrt(n)).toFixed(4)}`,
    (n) => `batch ${String(n).padStart(4)}/200   ok   ${10 + (n % 9)}ms`,
    (n) => `worker-1 | processed job ${n}`,
    (n) => `ts=12:00:01 level=info msg=sent n=${n}`,
  ]) {
    const lines = times(200, (n) => (n === 150 ? "disk is nearly full" : lineOf(n)));
    assert.match(bodyFor(lines, { ms: 5000 }), /^(.+\n){1,3}\[lines \d-149 alike\]\ndisk is nearly full\n/, lineOf(1));
    assert.doesNotMatch(bodyFor(lines), /alike/);
  }
  assert.match(
    bodyFor(
      times(200, (n) => `processed ${n},000 of 6,000,000 rows`),
      { ms: 5000 },
    ),
    /alike/,
  );
});

test("totals after a page of data are shown, and those that it only speaks of are not", () => {
  const json = times(500, (n) => `{"id":${n},"name":"${word(n)} ${word(n + 7)}"}`);
  const counts = ["tests 3", "suites 0", "pass 3", "fail 0", "cancelled 0", "skipped 0", "todo 0", "duration_ms 9"];
  assert.match(
    bodyFor([...json, ...counts.map((count) => `ℹ ${count}`)]),
    /omitted\]\nℹ tests 3\n.*ℹ pass 3\nℹ fail 0\n/s,
  );
  assert.match(bodyFor([...times(900, (n) => ` ${n} | ${word(n)} | x`), "(900 rows)"]), /omitted\]\n\(900 rows\)$/);
  const covered = times(300, (n) => `src/${word(n)}.py        ${100 + n}     ${n % 30}    ${70 + (n % 30)}%`);
  assert.match(bodyFor([...covered, "TOTAL      5000   400   92%"]), /omitted\]\nTOTAL .*92%$/);
  assert.match(bodyFor([...json, 'log("3 tests passed");']), /-501 omitted\]$/);
});

test("source and diffs keep their first page where the command fails", () => {
  const source = times(400, (n) => `const ${word(n)} = load(${n}, "${word(n + 3)}");`);
  const missing = "cat: b.js: No such file or directory";
  assert.ok(failure([...source, missing]).startsWith(source.slice(0, 100).join("\n")));
  assert.ok(failure([...source, missing]).endsWith(missing));
  const sides = (mark) => source.map((line) => mark + line);
  for (const diff of [
    ["1,400c1,400", ...sides("< "), "---", ...sides("> ")],
    ["--- a", "+++ b", "@@ -1,400 +1,400 @@", ...sides("-"), ...sides("+")],
  ])
    assert.ok(failure(diff).startsWith(diff.slice(0, 100).join("\n")), diff[0]);
});

test("a warning that differs is not crowded out by one that names each file", () => {
  const warning = (n) => (n === 390 ? "the key is committed" : `${word(n / 10)}.js uses a deprecated call`);
  assert.match(
    bodyFor(BUILD.flatMap((line, n) => (n % 10 ? line : [line, `warning: ${warning(n)}`]))),
    /key is committed/,
  );
});

test("among numbered files, one from another folder is odd", () => {
  const lines = times(200, (n) => (n === 141 ? "deleted /var/lib/app/data.bin" : `deleted /var/cache/app/tmp${n}.bin`));
  assert.match(bodyFor(lines, { ms: 5000 }), /alike\]\ndeleted \/var\/lib\/app\/data\.bin\n/);
});

test("a warning that keeps coming does not fill a failure's reply", () => {
  const warned = times(120, (n) => [`m${n}.c:3:7: warning: unused variable 'v${n}'`, `    3 |   int v${n};`]);
  const body = failure([...warned.flat(), "m7.c: undefined reference to `limt'", "make: *** [app] Error 1"]);
  assert.ok(body.match(/warning: /g).length <= 3, body);
  assert.match(body, /`limt'\n.*\n\[120 warnings: /);
});

test("a linter's warnings are found among the source that they quote", () => {
  const report = (n, says) => [
    `src/a${n}.ts:3:1 lint/x`,
    "",
    `  ${says}`,
    "",
    ...times(9, (row) => `    let v${row} = f(${n});`),
  ];
  const says = (n) => (n === 70 ? "⚠ Unexpected any." : "ℹ Prefer a template.");
  const body = bodyFor([...times(80, (n) => report(n, says(n))).flat(), "Found 1 warning."]);
  assert.ok(body.includes("src/a70.ts:3:1 lint/x\n\n  ⚠ Unexpected any."), body);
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

test("a diff ends where its hunk does, so that what follows it is judged by itself", () => {
  const hunk = (count) => [
    "diff --git a/a.js b/a.js",
    `@@ -0,0 +1,${count} @@`,
    ...times(count, (n) => `+let ${word(n)} = load(${n}, ${n});`),
  ];
  const jest = [
    " FAIL  a.test.js",
    "  ● tax",
    "",
    "    Expected: 3",
    "    Received: 4",
    "",
    "Tests: 1 failed, 1 total",
  ];
  assert.match(failure([...hunk(600), ...jest]), /^diff --git.* omitted\]\n.*● tax\n.*Received: 4\n/s);
  assert.match(
    failure([...hunk(600), "--- FAIL: TestTax (0.00s)", "    a_test.go:3: got 4", "FAIL"]),
    /TestTax.*\n.*got 4/,
  );
  const passes = [...times(600, (n) => `  ✓ adds ${word(n)} (${n % 9}ms)`), "", "  600 passing"];
  assert.match(bodyFor([...hunk(3), ...passes]), /load\(3, 3\);\n.*✓.*\n\[lines .* alike\]\n+ {2}600 passing$/);
});

test("rows of results that come slowly are whole, and a quick log is routine", () => {
  for (const lines of [
    times(40, (n) => `trial ${n}/40 | lr=5e-3 | acc=0.${60 + ((n * 7) % 25)}`),
    times(40, (n) => `[${n}/40] ${word(n)} => 10.0.3.${n}`),
    times(160, (n) => `id ${n} | balance ${100 + ((n * 37) % 91)}`),
  ])
    assert.equal(bodyFor(lines, { ms: 3000 }), lines.join("\n"));
  for (const lineOf of [
    (n) => `INFO processing item ${n}`,
    (n) => `wrote chunk ${n} to disk`,
    (n) => `Tabelle ${n} migriert`,
  ])
    assert.match(bodyFor(times(400, lineOf)), /^.+\n\[lines 2-399 alike\]\n.+$/);
  assert.doesNotMatch(bodyFor([...times(400, (n) => `This is line ${n} of the file`), "400 a.txt"]), /alike/);
});

test("data after routine lines has its first page, and a warning after data is shown", () => {
  const rows = times(900, (n) => `${n},${word(n)},${(n * 37) % 91}`);
  const fetched = bodyFor([...times(400, (n) => `fetched page ${n}/400`), ...rows]);
  assert.ok(fetched.includes(`alike]\n${rows.slice(0, 300).join("\n")}`));
  const warning = "/app/a.py:3: UserWarning: cut at 900 rows";
  assert.ok(bodyFor([...rows, warning, "  warn(text)"]).includes(`omitted]\n${warning}\n`));
});

test("an error or a question at the end of a long last line is shown", () => {
  const json = JSON.stringify(times(5000, String));
  assert.match(failure([`${json}Error: upload failed`]), /cut at column .*\n\[column \d+\].*Error: upload failed$/);
  assert.match(bodyFor([`${json}Upload it?`], { facts: { endsIn: "question" } }), /\n\[column \d+\].*Upload it\?$/);
});

test("a failure keeps its end after data, and its digest after a small diff", () => {
  const json = times(1200, (n) => `    "${word(n)}${n}": true,`);
  const report = failure(["{", ...json, '    "reason": "quota used up"', "}"]);
  assert.ok(report.includes(json.slice(0, 200).join("\n")) && report.endsWith('quota used up"\n}'), report);
  assert.match(failure(["{", ...json, "}", "Kontingent erschöpft"]), /^.{0,3000}erschöpft$/s);
  const reports = times(60, (n) => [`FAIL test_${word(n)}`, ...times(8, (m) => `    total = add(${n}, ${m});`)]).flat();
  for (const above of [["330d834"], ["--- a", "+++ b", "@@ -1 +1 @@", "-x", "+y"]])
    assert.ok(failure([...above, ...reports]).length < 6000, above[0]);
});

test("a few other outcomes in a long count are shown, whether or not it is taken for a log", () => {
  for (const [usual, other] of [
    ["chunk # uploaded (4 MB)", "chunk # skipped (4 MB)"],
    ["service # is up", "service # is down"],
    ["- Paket # installiert", "- Paket # übersprungen"],
  ]) {
    const lines = times(900, (n) => (n === 750 || n === 780 ? other : usual).replace("#", n));
    const body = bodyFor([...lines, "Finished"]);
    assert.ok(body.includes(lines[749]) && body.includes(lines[779]), usual);
    assert.equal(body.includes("alike"), !usual.startsWith("-"), usual);
  }
});

test("a few rows that each give a time or a date are results", () => {
  for (const lineOf of [
    (n) => `${n}/40 | shard-${n} | p99=${40 + ((n * 7) % 50)}ms`,
    (n) => `${n}/40 | web-${n} | last_backup=2026-03-${10 + ((n * 7) % 19)}`,
  ])
    assert.doesNotMatch(bodyFor(times(40, lineOf), { ms: 3000 }), /alike/);
});

test("all that is said after a page of rows is shown", () => {
  const rows = times(900, (n) => `${n},${word(n)},${(n * 37) % 91}`);
  const closing = ["Applied: 3 added, 12 destroyed.", "Next steps", "run the checks", "tag it", "see the dashboard"];
  for (const above of [[], times(400, (n) => `fetched page ${n}/400`)])
    assert.ok(bodyFor([...above, ...rows, ...closing]).endsWith(`omitted]\n${closing.join("\n")}`));
  for (const question of [
    ["These users will be deleted.", "target=prod backup=none", "Continue? [y/N]"],
    ["The accounts above will be deleted,", "and this cannot be undone.", "Type yes:"],
    ["About to delete from:", "host = prod", "database = shop", "table = users", "Proceed? [y/N]"],
    ["What is to be done?", ...times(9, (n) => `  ${n}) ${word(n)}`), "Choice:"],
  ]) {
    const body = bodyFor([...rows, ...question], { facts: { endsIn: "question" } });
    assert.ok(body.endsWith(`omitted]\n${question.join("\n")}`), question[0]);
  }
});

test("a diff keeps its first page under a list of files", () => {
  const added = times(400, (n) => `+const ${word(n)} = load(${n}, "${word(n + 3)}");`);
  const diff = [...times(5, (n) => `Only in b: ${word(n)}.js`), "--- a", "+++ b", "@@ -0,0 +1,400 @@", ...added];
  assert.ok(failure(diff).startsWith(diff.slice(0, 100).join("\n")));
});

test("a failure's odd line is shown among rows that are not routine", () => {
  const steps = times(400, (n) => `  ${["CC", "CC", "AR", "LD"][n % 4]}      drivers/${word(n)}/${word(n + 5)}.o`);
  assert.match(failure(steps.toSpliced(110, 0, "Konfiguration fehlt")), /^Konfiguration fehlt$/m);
});

test("long records that stand out are shown, and beyond a few counted", () => {
  const record = (n, more) =>
    JSON.stringify({ id: n, method: "POST", path: "/pay", status: 200, coin: "USD", cached: false, ok: true, ...more });
  const changes = [
    { coin: "JPY" },
    { method: "PUT" },
    { cached: true },
    { ok: null },
    { status: 302 },
    { status: 500 },
  ];
  const recordsWith = (odd) => times(2000, (n) => record(n, n % 50 ? {} : odd[n / 50 - 5]));
  assert.ok(bodyFor(recordsWith(changes)).includes(record(500, { status: 500 })));
  const many = times(25, (n) => ({ [`${word(n)}`]: [n], ...changes[n % 6] }));
  assert.match(bodyFor(recordsWith(many)), /^\[\d+ more odd lines from line \d+\]$/m);
});

test("of a long table after a test run comes a short first page", () => {
  const passes = times(300, (n) => `  ✓ adds ${word(n)} (${n % 9}ms)`);
  const covered = times(300, (n) => `src/${word(n)}.js   |  ${70 + (n % 30)} |  ${n % 30} |  ${100 + n}`);
  const body = bodyFor([...passes, "300 passed", ...covered]);
  assert.ok(body.includes(`300 passed\n${covered.slice(0, 20).join("\n")}`) && body.length < 2500, body);
});

test("a last record that is unlike the others is shown after their first page", () => {
  const records = times(400, (n) => `{"level":30,"pid":71,"msg":"migrated table ${n}"}`);
  const last = '{"level":50,"pid":71,"msg":"audit_log is locked, skipped"}';
  assert.ok(bodyFor([...records, last]).endsWith(`omitted]\n${last}`));
});

test("the suites around passing tests are routine too, however few beside them", () => {
  const name = (n) => ["keeps a cart", "finds the user's order", "sums"][n % 3];
  const run = (suiteOf) => [...times(12, suiteOf).flat(), "# tests 120", "# pass 120"];
  const spec = (suite) => [`▶ ${name(suite)} ${suite}`, ...times(10, (n) => `  ✔ ${name(n)} (0.${n}ms)`)];
  const tap = (suite) => [...times(10, (n) => `    ok ${n} - ${name(n)}`), "    1..10", `ok ${suite} - ${name(suite)}`];
  for (const suiteOf of [spec, tap]) {
    const body = bodyFor(run(suiteOf));
    assert.ok(body.split("\n").length <= 8 && !body.includes("omitted"), body);
  }
});

test("what a test prints is no suite's heading, though it is indented like one", () => {
  const suite = (n) => [
    "",
    `  suite ${word(n)}`,
    ...times(14, (m) => `    ✔ keeps ${word(m)} ${"in order ".repeat(m % 3)}`),
  ];
  const lines = [...times(9, suite).flat(), "", "  126 passing"];
  assert.ok(bodyFor(lines).split("\n").length <= 9, bodyFor(lines));
  assert.match(bodyFor(lines.toSpliced(40, 0, "  total: 41")), /total: 41/);
});

test("TAP's passing tests need no dash where there is a plan", () => {
  const names = ["rejects a missing address", "formats the sku", "merges refunds", "sorts by date and name"];
  const lines = times(120, (n) => `ok ${n} ${names[n % 4]} ${"abcdefghijk"[n % 11]}x`).with(55, "ok 56 parses # skip");
  const body = bodyFor(["1..120", ...lines]);
  assert.match(body, /alike\]\n(.*\n)?ok 56 parses # skip\n/);
  assert.ok(body.length < 400, body);
});

test("a chore that is announced for many names is routine however fast it went, and a removal is not", () => {
  const of = (opening, count) => times(count, (n) => `${opening} src/${word(n)}.c`);
  for (const opening of ["Compiling", "  inflating:"]) {
    const body = bodyFor(of(opening, 100).with(40, "skipping src/bad.c: name too long"));
    assert.match(body, /alike\]\n(.*\n)?skipping src\/bad.c/);
    assert.ok(body.length < 300, body);
  }
  for (const lines of [of("Removing", 100), of("Compiling", 40)]) assert.equal(bodyFor(lines), lines.join("\n"));
});
