// News that looks like routine or like a repeat, and must be shown all the same.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bodyFor, condensed, times } from "./support.js";

const word = (n) => `${"bcdfghklmnprstvwxzjq"[n % 20]}o${"bcdfghklmnprstvwxzjq"[Math.floor(n / 20) % 20]}`;
const value = (n) => (n * 7919) % 97;
const assertWhole = (lines, options) => assert.equal(bodyFor(lines, options), lines.join("\n"));
const rerun = (first, second, ms) =>
  bodyFor(second, { exitCode: 1, ms, told: condensed(first, { exitCode: 1, ms }).told });

test("results come whole, though they are slow, counted or say OK", () => {
  for (const lines of [
    times(20, (n) => `found ${word(n)}`),
    times(10, (n) => `query ${n} took ${value(n)} ms`),
    times(10, (n) => `Epoch ${n}/10 accuracy 0.${value(n)}`),
    times(40, (n) => `${word(n)} has ${value(n)} rows`),
    times(30, (n) => `${word(n)} ${value(n)} OK`),
    times(40, (n) => `(${n}, 'user${n}', ${value(n)})`),
    times(40, (n) => `${n};kunde;${value(n)},50`),
    times(40, (n) => `id=${n} balance=${value(n)}`),
  ])
    for (const ms of [0, 9000]) assertWhole(lines, { ms });
  assertWhole(times(20, (n) => `src/${word(n)}.js ${n * 4}%`));
  assertWhole(times(28, (n) => `${n}/12 sales ${value(n)}`));
});

test("of a long table without separators comes the first page", () => {
  const rows = times(2000, (n) => `${word(n)} ${value(n)} Main Street`);
  assert.ok(bodyFor(rows).startsWith(rows.slice(0, 200).join("\n")));
});

test("a result under each line of progress is shown", () => {
  for (const result of [(n) => `balance ${value(n)}`, (n) => `{"total": ${value(n)}}`, (n) => `a,${word(n)},${n}`]) {
    const lines = bodyFor(times(60, (n) => [`Processing account ${n}/60`, result(n)]).flat()).split("\n");
    for (const line of times(60, result)) assert.ok(lines.includes(line), line);
  }
});

test("a number far from a steady level is odd", () => {
  for (const [usual, odd] of [
    [(n) => `0.3${value(n)}`, "87.5"],
    [(n) => 950 + value(n), "0"],
    [(n) => `${38 + (value(n) % 10)}% used`, "100% used"],
    [(n) => `cpu=${10 + (value(n) % 20)}%`, "cpu=99%"],
    [(n) => `0.9${value(n) % 6}`, "0.61"],
    [(n) => `${4000 + value(n)} rows`, "2500 rows"],
  ]) {
    const lines = times(200, (n) => `step ${n}/200 gave ${n === 120 ? odd : usual(n)}`);
    assert.ok(bodyFor(lines, { ms: 9000 }).includes(`alike]\n${lines[119]}\n[lines 121-`));
  }
});

test("a pass that has more to say is shown", () => {
  assertWhole(times(20, (n) => `ok  \tpkg/${word(n)}\t0.${n}s\tcoverage: ${value(n)}.0% of statements`));
  assertWhole(times(12, (n) => `✓ ${word(n)}: ${value(n)} kB`));
  const tests = times(100, (n) => (n === 50 ? "✓ tax 4ms (retry x2)" : `✓ ${word(n)} ${"a ".repeat(n % 4)}works`));
  assert.match(bodyFor(tests), /retry x2/);
});

test("the line that ends the routine is shown, though a long text follows", () => {
  const build = times(400, (n) => `[${n}/400] Compiling src/m${n}.c`);
  const text = times(300, (n) => `cleanup ${word(n)} ${"xy ".repeat(n % 7)}${word(n * 3)} ${word(n * 7)}`);
  assert.match(bodyFor([...build, "398 bestanden, 2 fehlgeschlagen", ...text]), /2 fehlgeschlagen/);
});

test("a time that a failure compares is never as before", () => {
  const frames = times(2, (n) => `    at some long place in the file a.js:${n}`);
  for (const wrong of [(n) => `  received retry in ${n}s`, (n) => `+ ${n}:00:00`]) {
    const run = (n) => ["RUN clock", "FAIL waits", wrong(n), ...frames, "1 failed"];
    assert.ok(rerun(run(11), run(12)).includes(wrong(12)));
    assert.match(rerun(run(11), run(11)), /as before/);
  }
});

test("a rerun shows where a line has gone, and a step that has become much slower", () => {
  const steps = (seconds) => times(9, (n) => `the step called ${word(n)} took ${n === 5 ? seconds : 0.01}s`);
  const [old, kept] = ["WARNING: the key is the default one", "WARNING: the cache is switched off"];
  assert.equal(
    rerun([...steps(0.01), kept, old, "finished"], [...steps(0.4), kept, "finished"]),
    `[lines 1-9 as before]\n${kept}\nfinished`,
  );
  assert.match(rerun([...steps(0.01), kept], [...steps(3), kept]), /^\[lines 1-4 as before\]\n.* took 3s\n/);
  assert.doesNotMatch(rerun([...steps(2.1), kept], [...steps(3.2), kept]), /took 3/);
});

test("an odd line is shown again in a rerun, and the gaps around it stay alike", () => {
  const run = [...times(60, (n) => `test ${word(n)} ... ${n === 30 ? "ignored" : "ok"}`), "1 failed"];
  assert.match(rerun(run, run), /\[lines 2-29 alike\]\n.* ignored\n\[lines 31-60 alike\]/);
});

test("of a slow series of measures, the last and a sudden zero are shown", () => {
  const series = times(40, (n) => `[${n}/40] imported ${n === 17 ? 0 : 100 + 4 * value(n)} rows`);
  const shown = bodyFor([...series, "saved"], { ms: 9000 }).split("\n");
  assert.deepEqual(shown, [series[0], "[lines 2-16 alike]", series[16], "[lines 18-39 alike]", series[39], "saved"]);
});

test("numbered rows that lack a number come whole", () => {
  const rows = times(40, (n) => `order ${1000 + n} shipped`);
  assert.match(bodyFor(rows), /alike/);
  assertWhole(rows.toSpliced(20, 1));
});

test("warnings and errors come with a place that stands on another line", () => {
  const rust = (n) => [
    `warning: unused \`${word(n)}\``,
    ` --> lib.rs:${n}:9`,
    ...times(9, () => `  | ${"^".repeat(30)}`),
  ];
  const built = bodyFor([...times(30, rust).flat(), "warning: the crate generated 30 warnings"]);
  assert.match(built, /^ --> lib.rs:4:9$[\s\S]*^\[30 warnings/m);

  const source = times(12, (n) => `    ${n} │ const ${word(n)} = limit == ${value(n)};`);
  const biome = (n) => [
    `src/${word(n)}.js:3:9 lint/noDoubleEquals`,
    "",
    "  ✖ Using == may be unsafe.",
    "",
    ...source,
    "",
  ];
  const linted = bodyFor([...times(18, biome).flat(), "Found 18 errors."], { exitCode: 1 });
  for (const n of [1, 2, 3, 4, 5]) assert.ok(linted.includes(biome(n).slice(0, 3).join("\n")), linted);
  assert.match(linted, /\[\d+ more like it\]/);
});

test("an error that a count stands for does not fill the reply", () => {
  const log = times(900, (n) => (n % 3 ? `migrated table ${n} ok` : `ERROR pool exhausted conn=${n}`));
  const body = bodyFor([...log, ...times(9, (n) => `migrated table ${900 + n} ok`)]);
  assert.match(body, /^ERROR pool exhausted conn=3\n\[299 more like it\]$/m);
});

test("errors that differ only in their cause are not alike", () => {
  const failure = (n) => [`Error: job ${n} failed`, "    at run (a.js:3:9) {", `  [cause]: Error: no ${word(n)}`, "}"];
  const log = times(4, (n) => [...failure(n), ...times(200, (row) => `imported row ${row} of 200`)]).flat();
  assert.equal(bodyFor(log, { exitCode: 1 }).match(/\[cause\]/g).length, 4);
});

test("valgrind's first finding is not crowded out by its leaks", () => {
  const report = (text, n) => [`==7== ${text}`, `==7==    at 0x${n}: ${word(n)} (v.c:${n})`, "==7=="];
  const leaks = times(90, (n) => report(`${n} bytes in 1 blocks are definitely lost in loss record ${n} of 90`, n));
  const jump = report("Conditional jump or move depends on uninitialised value(s)", 400);
  const cases = times(12, (n) => `case ${word(n)}`);
  assert.match(bodyFor([...cases, ...jump, ...leaks.flat()], { exitCode: 1 }), /Conditional jump.*\n.*v.c:400/);
});

test("a failed test's second report is left out only if it is the same, and of the same run", () => {
  const report = (ms, got) => [`✖ tax (${ms}ms)`, "  AssertionError: the sums of the cart differ", `  ${got} !== 120`];
  const run = (again) => [...report(4.83905, 121), "ℹ fail 1", "✖ failing tests:", "", ...again];
  assert.match(bodyFor(run(report(4.83905, 121)), { exitCode: 1 }), /tests:\n\[lines 6-9 omitted: as above\]$/);
  assertWhole(run(report(4.83905, 122)), { exitCode: 1 });
  assertWhole(run(report(5.01207, 121)), { exitCode: 1 });
});

test("totals come each time, also in a report that is mostly source", () => {
  const source = times(12, (n) => `    ${n}| expect(${word(n)}).toBe(${n});`);
  const totals = ["      Tests  2 failed | 78 passed (80)", "ℹ skipped 3"];
  const run = [
    "RUN cart",
    " FAIL  tax",
    ...source,
    ...totals,
    "   Start at  21:19:20",
    "   Duration  298ms",
    "Watching",
  ];
  const body = rerun(run, run);
  assert.match(body, /as before/);
  for (const line of totals) assert.ok(body.includes(line), body);
});

test("a step that took far longer than its like is shown, and dots of any number lead to a pass", () => {
  for (const lineOf of [
    (n, time) =>
      `${n}/90 Test #${n}: ${word(n)
        .repeat(n % 3)
        .padEnd(24, ".")}   Passed    ${time} sec`,
    (n, time) => `✓ ${word(n)} works (${time * 1000} ms)`,
    (n, time) => `migrated table ${n} of 90 in ${time}s`,
  ]) {
    const lines = times(90, (n) => lineOf(n, n === 58 ? 6 : 0.1 + value(n) / 1000));
    const shown = `${lines[0]}\n[lines 2-57 alike]\n${lines[57]}\n[lines 59-89 alike]\n${lines[89]}`;
    assert.equal(bodyFor(lines, { ms: 9000 }), shown);
  }
});

test("a short hash that reads as a large number is not odd", () => {
  const hashOf = (n) => (n === 1 ? "2473" : n === 70 ? "9e92" : (0xa000 + n * 97).toString(16));
  const lines = times(200, (n) => `block ${n}/200 has checksum ${hashOf(n)}`);
  assert.doesNotMatch(bodyFor(lines, { ms: 9000 }), /9e92/);
});

test("passes are routine with a duration or a short leader, and in words", () => {
  for (const lineOf of [
    (name, n) => `${name} ... ok (${value(n)}µs)`,
    (name, n) => `(pass) ${name} [0.${value(n)}ms]`,
    (name, n) => `t/${word(n)}.t ${".".repeat(2 + (name.length % 3))} ok   ${value(n)} ms ( 0.01 usr = 0.01 CPU)`,
  ]) {
    const lines = times(60, (n) => lineOf(`${word(n)} ${"a ".repeat(n % 4)}works`, n));
    assert.equal(bodyFor(lines), `${lines[0]}\n[lines 2-59 alike]\n${lines[59]}`);
  }
});

test("the one message that differs is shown, among many of one kind that quote their source", () => {
  const report = (kind) =>
    times(120, (n) => [
      `${word(n)}.c:1:9: ${kind}: ${n === 90 ? "‘z’ is used uninitialized" : `unused variable ‘${word(n)}’`}`,
      `    1 | int f(void) { int ${word(n)}; return 0; }`,
      "      |                   ^~~",
    ]).flat();
  assert.match(bodyFor(report("warning")), /uninitialized.*\[120 warnings: /s);
  assert.match(bodyFor(report("error"), { exitCode: 1 }), /uninitialized/);
});

test("one line of 60 that differs in a way that its words do not show is odd", () => {
  const statuses = [200, 200, 304, 201, 302, 204];
  for (const lineOf of [
    (n, odd) => `10:00:${10 + (n % 50)} GET /api/item/${n} ${odd ? 500 : statuses[n % 6]} 5ms`,
    (n, odd) => `[${n}/60] 文件data_${n}.csv处理${odd ? "失败" : "成功"}`,
    (n, odd) => `[${n}/60] data_${n}.csv...${odd ? "missing" : "done"}`,
    (n, odd) => `[${n}/60] web-${n}:${odd ? "timeout" : "done"}`,
    (n, odd) => `✓ deployed svc-${n} to ${odd ? "production" : "staging"}`,
    (n, odd) => `✓ ${n}/60 table_${n}: ${odd ? 0 : 900 + value(n)} rows exported`,
    (n, odd) => `[${n}/60] svc-${n}: ${10 + value(n) - Number(odd)}/${10 + value(n)} checks passed`,
    (n, odd) => `[${n}/60] copied ${100 + value(n) - Number(odd)} of ${100 + value(n)} rows`,
  ]) {
    const body = bodyFor(
      times(60, (n) => lineOf(n, n === 30)),
      { ms: 9000 },
    );
    assert.ok(body.includes(`\n[lines 2-29 alike]\n${lineOf(30, true)}\n[lines 31-`), body);
  }
});

test("an outcome that is joined to a name is found far into a long log", () => {
  const lines = times(9000, (n) => `[${n}/9000] ${word(n)}_${word(n * 7)}.csv...${n === 6000 ? "missing" : "done"}`);
  assert.ok(bodyFor(lines).includes(lines[5999]));
});

test("tests with other names, and the tails of a measure, are not odd", () => {
  for (const lineOf of [
    (n) => `test ${n % 50 === 0 ? word(n) : `${word(n)}::works`} ... ok`,
    (n) => `10:00:${10 + (n % 50)} processed ${n === 90 ? 103 : 99 + (n % 3)} frames`,
  ])
    assert.match(bodyFor(times(200, lineOf), { ms: 9000 }), /^.*\n\[lines 2-199 alike\]\n.*$/);
  const cases = times(200, (n) => `✓ ${n % 20 === 0 ? "rejects" : "parses"} case ${n}`);
  assert.match(bodyFor([...cases, "200 passed"], { ms: 9000 }), /^.*\n\[lines 2-200 alike\]\n200 passed$/);
});

test("a long stretch of another outcome is counted, also where it is most of the log", () => {
  const lines = times(200, (n) => `epoch ${n}/200 loss=${n > 60 && n < 190 ? "nan" : `0.${999 - n * 3}`}`);
  assert.match(bodyFor(lines, { ms: 9000 }), /loss=nan\n\[128 more like it\]/);
});

test("rows with a column of verdicts come whole, and a check of files does not", () => {
  assertWhole(times(40, (n) => `web${n}.example.com 10.0.${value(n)}.7 OK`));
  assertWhole(times(40, (n) => `${word(n)}.lan,ok`));
  assertWhole(times(40, (n) => `${`${word(n)}.lan`.padEnd(20)}ok`));
  assertWhole(["id  event", "--  -------------", ...times(60, (n) => `${String(n).padEnd(4)}order shipped`)]);
  assert.match(bodyFor(times(40, (n) => `${word(n)}.tar: OK`)), /alike\]/);
});

test("a duration far down a failure's explanation is no mere time", () => {
  const run = (ms) => [
    "FAIL schedule test",
    "  Error: wrong plan",
    "  The plan was:",
    ...times(10, (n) => `    retry ${word(n)}_x request in ${n === 7 ? ms : 100}ms with backoff`),
    "Tests: 1 failed, 30 passed",
  ];
  assert.match(rerun(run(100), run(900)), /in 900ms/);
});

test("a running JSON log and a debugger's recursion are routine, and JSON rows and a deep stack are not", () => {
  const ticks = times(60, (n) => `{"level":30,"time":${1772359200000 + n * 1000},"msg":"heartbeat"}`);
  assert.match(bodyFor(ticks, { ms: 9000 }), /^.*\n\[lines 2-59 alike\]\n.*$/);
  assertWhole(ticks);
  assertWhole(
    times(60, (n) => `{"id":${n},"time":${1772359200000 + n * 1000}}`),
    { ms: 9000 },
  );
  const frames = (nameOf) => times(60, (n) => `#${n} 0x0000555555555153 in ${nameOf(n)} (n=${value(n)}) at a.c:1`);
  assert.match(bodyFor(frames(() => "walk")), /alike\]/);
  assertWhole(frames(word));
});

test("ticks are passing tests only in a test run, and not where each gives an amount", () => {
  const ticked = times(12, (n) => `✓ ${times(1 + (n % 4), (k) => word(n * k)).join(" ")}`);
  const rows = times(12, (n) => `${word(n)}  PASSED`);
  for (const lines of [ticked, rows]) {
    assertWhole(["Release", ...lines, "☐ Close the milestone"]);
    assert.match(bodyFor([...lines, "12 passed"]), /\[lines 2-12 alike\]/);
    assertWhole([...lines, "✗ Docker is not running"], { exitCode: 1, ms: 9000 });
    assert.match(bodyFor([...lines, ...lines, ...lines, "done"], { ms: 9000 }), /\[lines 2-36 alike\]/);
  }
  for (const ms of [0, 9000])
    assertWhole([...times(12, (n) => `✓ ${word(n)}: ${400 + value(n)} rows copied`), "0 errors"], { ms });
  for (const lineOf of [
    (n) => `✓ round-trips ${value(n)} bytes`,
    (n) => `✓ ${word(n)}.test.js (${value(n)} tests) 5ms`,
  ])
    assert.match(bodyFor([...times(12, lineOf), "12 passed"]), /\[lines 2-12 alike\]/);
});

test("a few numbered steps with a name each are a plan, unless they took time", () => {
  const steps = times(10, (n) => `Step ${n}/10: restart ${word(n)}`);
  assertWhole(steps);
  assert.match(bodyFor(steps, { ms: 9000 }), /alike/);
});

test("a schedule's times and a round duration are no times of the run", () => {
  const run = (clockOf, duration = "60s") => [
    ...times(9, (n) => `${clockOf(n)} ${times(2 + (n % 4), (k) => word(n * k)).join(" ")}`),
    `the token expires in ${duration}`,
    "WARNING: no calendar",
  ];
  const minutes = (n) => `03:0${n}:00`;
  const oneMoved = (n) => (n === 5 ? "03:45:00" : minutes(n));
  assert.match(rerun(run(minutes), run(oneMoved)), /as before\]\n03:45:00 /);
  const [hours, allMoved] = [0, 1].map((tens) => run((n) => `${tens}${n}:00:00`));
  assert.ok(rerun(hours, allMoved).startsWith(allMoved.slice(0, 9).join("\n")));
  const [elapsed, slower] = [1, 2].map((pace) => run((n) => `[00:00:${10 + pace * (n - 1)}]`));
  assert.match(rerun(elapsed, slower), /^\[lines 1-10 as before\]/);
  for (const [old, now] of [
    ["60s", "900s"],
    ["250ms", "1500ms"],
    ["2.5s", "30.0s"],
    ["11.85s", "1.32s"],
    ["250ms", "750ms"],
  ]) {
    const later = run((n) => `04:0${n}:00`, now);
    assert.equal(rerun(run(minutes, old), later, 480_000), `[lines 1-9 as before]\n${later.slice(9).join("\n")}`);
    // Times that span minutes, in lines that came at once, are places in a recording or the like.
    assert.equal(rerun(run(minutes, old), later), later.join("\n"));
  }
});

test("steps that end in ok are a checklist where nothing counts tests, and one that does something else is odd", () => {
  const steps = times(12, (n) => `${times(2 + (n % 3), (k) => word(n * k)).join(" ")} ... ok`);
  for (const ms of [0, 3000]) assertWhole(steps, { ms });
  assert.match(bodyFor([...steps, "12 passed"]), /alike/);
  assert.match(bodyFor(times(40, (n) => `Applying shop.${word(n)}... OK`)), /alike/);
  const tables = times(30, (n) => `${n === 14 ? "DROP" : "CREATE"} TABLE ${word(n)} ... ok`);
  assert.match(bodyFor(tables, { ms: 3000 }), /^CREATE.*\n\[lines 2-13 alike\]\nDROP.*\n\[lines 15-29 alike\]/);
});

test("a lone zero among amounts is odd, but not many, nor one among small numbers or at the start", () => {
  const rows = (amountOf) => times(30, (n) => `[${n}/30] ${word(n)}: ${amountOf(n)} rows migrated`);
  const bodyWith = (amountOf) => bodyFor(rows(amountOf), { ms: 9000 });
  assert.match(
    bodyWith((n) => (n === 13 ? 0 : 40 + 9 * value(n))),
    /alike\]\n.* 0 rows migrated\n\[lines 14-29 alike/,
  );
  const many = times(400, (n) => `[${n}/400] synced ${n % 13 ? 40 + 9 * value(n) : 0} rows`);
  assert.match(bodyFor(many, { ms: 9000 }), /\[lines 2-399 alike/);
  assert.match(
    bodyWith((n) => (n === 13 ? 0 : 1 + value(n))),
    /\[lines 2-29 alike/,
  );
  assert.match(
    bodyWith((n) => (n === 1 ? 0 : 40 + 9 * value(n))),
    /\[lines 2-29 alike/,
  );
});

test("where a smooth series turns round, its peak is shown; noise has none", () => {
  const bodyWith = (scoreOf) =>
    bodyFor(
      times(40, (n) => `epoch ${n}/40 accuracy ${scoreOf(n).toFixed(3)}`),
      { ms: 9000 },
    );
  assert.match(
    bodyWith((n) => 0.9 - Math.abs(n - 15) / 100),
    /alike\]\nepoch 15\/40 accuracy 0.900\n\[lines 16-39 alike/,
  );
  for (const scoreOf of [(n) => 0.5 + n / 100, (n) => 0.5 + value(n) / 300, (n) => 0.5 + (n % 15) / 100])
    assert.match(bodyWith(scoreOf), /\[lines 2-39 alike/);
});

test("a second level of numbers is news, however many lines have it", () => {
  for (const [usual, other] of [
    [
      (n) => `[${n}/400] imported ${400 + (n % 97)} rows, 0 rejected`,
      (n) => `[${n}/400] imported 420 rows, ${20 + n} rejected`,
    ],
    [
      (n) => `12:00:00 GET /items/${n} 200 in ${10 + (n % 31)}ms`,
      (n) => `12:00:00 GET /items/${n} 200 in ${8000 + n}ms`,
    ],
    [(n) => `12:00:00 heap used ${100 + (n % 41)} MB`, (n) => `12:00:00 heap used ${3000 + ((n * 37) % 900)} MB`],
  ]) {
    for (const [count, every] of [
      [400, 31],
      [400, 7],
      [400, 3],
      [7000, 3],
    ]) {
      const lines = times(count, (n) => (n % every ? usual(n) : other(n)));
      const body = bodyFor(lines, { ms: 9000 });
      const shown = body.split("\n").filter((line) => lines.indexOf(line) % every === every - 1).length;
      const counted = Number(/\[(\d+) more like it/.exec(body.slice(body.indexOf(other(every))))?.[1] ?? 0);
      assert.equal(shown + counted, Math.floor(count / every), body);
      assert.match(body, /alike/);
    }
  }
});

test("neither a running total that starts from zero nor two usual sizes undo a short log's folding", () => {
  for (const lineOf of [
    (n) => `[${n}/40] processed, ${Math.max(0, n - 22)} skipped`,
    (n) => `12:00:${10 + n} GET /items 200 ${n % 3 ? 100 + n : 50_000 + n * 37} in 3ms`,
  ])
    assert.ok(bodyFor(times(40, lineOf), { ms: 3000 }).split("\n").length <= 8);
});

test("a stray path and a jump in a count are shown", () => {
  const removed = times(60, (n) => (n === 32 ? "Removing src/secrets.env" : `Removing build/m${n * 37}.o`));
  assert.match(bodyFor(removed, { ms: 3000 }), /alike\]\nRemoving src\/secrets.env\n\[lines 33-59 alike/);
  const pings = times(60, (n) => `64 bytes from 10.0.0.1: icmp_seq=${n > 30 ? n + 10 : n} ttl=64 time=1.${n} ms`);
  assert.match(bodyFor(pings, { ms: 60_000 }), /alike\]\n.*seq=30 .*\n.*seq=41 .*\n\[lines 32-59 alike/);
});

test("what a checker lists before it fails comes whole, and a build's steps before an error do not", () => {
  const names = (verb) => times(40, (n) => `${verb} src/${"abcdefg"[n % 7]}_${"hijklm"[n % 6]}.py`);
  for (const end of ["40 files would be reformatted", "make: *** [Makefile:2: lint] Error 1"]) {
    const lines = [...names("would reformat"), end];
    assert.equal(bodyFor(lines, { ms: 3000, exitCode: 1 }), lines.join("\n"));
  }
  assert.match(bodyFor([...names("Now compiling"), "error: no a_h"], { ms: 3000, exitCode: 1 }), /alike/);
});

test("an outcome that names nothing comes under its heading", () => {
  const tasks = times(40, (n) => [`TASK [step_${n * 7}] ****`, `${n % 4 ? "ok" : "changed"}: [web1]`, ""]).flat();
  const body = bodyFor(tasks, { ms: 9000 });
  for (let n = 4; n <= 40; n += 4) assert.ok(body.includes(`TASK [step_${n * 7}] ****\nchanged: [web1]`), body);
  assert.match(body, /alike/);
});

const pass = (text) => `${text} ... ok`;
const statusOf = (n) => [200, 200, 201, 304, 204, 302][value(n) % 6];
/** A usual line, and one that stands out from those. */
const STANDING_OUT = [
  [(n) => pass(`migrating table t${n}`), (n) => pass(`dropping table t${n}`)],
  [(n) => pass(`checking host-${n}`), (n) => pass(`checking host-${n} (using a stale copy)`)],
  [(n) => `batch ${n} wrote ${400 + value(n)} rows`, (n) => `batch ${n} wrote 0 rows`],
  [(n) => `step ${n}/9000 loss 1.0${value(n)}`, (n) => `step ${n}/9000 loss 913.2`],
  [(n) => `✓ deployed svc-${n} to eu-staging`, (n) => `✓ deployed svc-${n} to eu-production`],
  [(n) => `step ${n}/9000 reward -2${value(n) % 10}.5`, (n) => `step ${n}/9000 reward -98123.5`],
  [(n) => `step ${n}/9000 heap ${200 + (n >> 6)} MB`, (n) => `step ${n}/9000 heap 98123 MB`],
  [(n) => `✓ bucket-${n}:unchanged`, (n) => `✓ bucket-${n}:overwritten`],
  [(n) => `step ${n}/9000 loss ${(9 / (1 + (n % 3000) / 200)).toFixed(3)}`, (n) => `step ${n}/9000 loss 250.123`],
  [(n) => `[${n}/9000] removed build/${word(n)}/m.o`, (n) => `[${n}/9000] removed src/key${n}.env`],
  [(n) => `step ${n} done in ${value(n)}ms`, (n) => `step ${n} done in 48211ms`],
  [(n) => `step ${n} done in 0.${value(n)} s`, (n) => `step ${n} done in 48.2 s`],
  [(n) => `12:00:00 GET /a/${n} ${statusOf(n)} 3ms`, (n) => `12:00:00 GET /a/${n} 500 3ms`],
  [(n) => `shard ${n} verified ${10 + value(n)}/${10 + value(n)} blocks`, (n) => `shard ${n} verified 70/90 blocks`],
  [(n) => `[${n}/9000] removed build/${word(n)}.o`, (n) => `[${n}/9000] removed src/key${n}.env`],
];

test("what stands out early in a long log does so anywhere in it, alone or a dozen times", () => {
  for (const [usual, other] of STANDING_OUT)
    for (const places of [[700], [5000], [8500], times(12, (n) => n * 100), times(12, (n) => 4000 + n * 100)]) {
      const lines = times(9000, (n) => (places.includes(n) ? other(n) : usual(n)));
      const shown = bodyFor(lines, { ms: 20_000 }).split("\n");
      for (const n of places) assert.ok(shown.includes(other(n)), `${other(n)} is not in\n${shown.join("\n")}`);
      assert.ok(shown.length <= places.length * 2 + 5, shown.join("\n"));
    }
});

test("a number that drifts out of its first range costs a long log a few lines at most", () => {
  for (const lineOf of [
    (n) => `step ${n}/40000 loss ${(((100 + value(n)) * 50) / n).toFixed(4)}`,
    (n) => `copied part ${n}, ${n * n + value(n) * 1000} bytes so far`,
  ]) {
    const body = bodyFor(times(40_000, lineOf), { ms: 90_000 });
    assert.ok(body.split("\n").length <= 20, body);
  }
});

test("a late 500 is not lost among late slow requests", () => {
  for (const slow of [12, 22, 26]) {
    const isSlow = (n) => n > 3500 && n <= 3500 + slow * 100 && n % 100 === 0;
    const status = (n) => (n === 5050 ? 500 : [200, 201, 204, 304][(n + Math.floor(n / 100)) % 4]);
    const lineOf = (n) =>
      `2024-05-06 12:00:00.${100 + value(n)} GET /${word(n)}/${value(n)} ${status(n)} ${isSlow(n) ? n : 5 + value(n * 3)}ms`;
    for (const ms of [0, 20_000]) assert.match(bodyFor(times(9000, lineOf), { ms }), / 500 /);
  }
});

test("in a long test run other names are routine, and a skip and a slow test are not", () => {
  const nameOf = (n) =>
    n % 15 ? `test_${n} (a.T.test_${n})` : `Keeps ${times(1 + (n % 5), (k) => word(n * k)).join(" ")}.`;
  const lines = times(9000, (n) => `✓ ${nameOf(n)} (${n === 6000 ? 48_000 : value(n)}ms)`).with(
    7000,
    "- test_7001 skipped",
  );
  for (const end of [[], ["8999 passed"]]) {
    const body = bodyFor([...lines, ...end], { ms: 20_000 });
    assert.match(body, /48000ms.*skipped/s);
    assert.ok(body.length < 600, body);
  }
});

test("bare names are a listing, however many or slow", () => {
  const paths = times(2000, (n) => `/usr/lib/${word(n)}/${word(n * 7)}.py`);
  assert.ok(bodyFor(paths).startsWith(paths.slice(0, 200).join("\n")));
  assert.doesNotMatch(bodyFor(paths, { ms: 9000 }), /alike/);
});

test("a text that speaks of errors comes whole a second time, but not a wordy test run", () => {
  const text = [
    ...times(
      30,
      (n) => `The ${word(n)} may ${times(1 + (n % 7), word).join(" ")} be copied by ${word(n * 3)} at no cost.`,
    ),
    "Error: an example",
  ];
  assertWhole(text, { told: condensed(text).told });
  const run = ["✖ copies", ...text.slice(0, 9).map((line) => `    ${line}`), "1 failed"];
  assert.match(bodyFor(run, { told: condensed(run).told }), /as before/);
});

test("one message from many files is counted, and the one that differs is shown", () => {
  const log = times(60, (n) => [
    `src/${word(n)}.cpp:3:17: error: no member named '${n === 33 ? "qtty" : "qty"}'`,
    `    3 |   double ${word(n)} = it.qty * it.price;`,
    `make[2]: *** [build.make:${70 + n}: src/${word(n)}.cpp.o] Error 1`,
  ]).flat();
  const body = bodyFor([...log, "make: *** [Makefile:91: all] Error 2"], { exitCode: 2 });
  assert.match(body, /named 'qtty'/);
  assert.equal(body.match(/named 'qty'/g).length + Number(/(\d+) more like it/.exec(body)[1]), 59);
  assert.ok(body.length < 1500, body);
});

test("one cause in many tests is counted, and the tests that fail in another way are explained", () => {
  const failed = (name, ...why) => [
    `  ● ${name}`,
    "",
    ...why.map((text) => `    ${text}`),
    `      at t (test/${name}.js:3:9)`,
    "",
  ];
  const usual = (n) => failed(word(n), "expect(received).toBe(expected)", "Expected: 10", "Received: 20");
  const log = times(120, (n) => (n === 99 ? failed("payout", "TypeError: xs is not iterable") : usual(n))).flat();
  const body = bodyFor([...log, "Tests: 120 failed"], { exitCode: 1 });
  assert.match(body, /● payout\n\n +TypeError: xs is not iterable/);
  assert.match(body, /^\[1\d\d more like it\]$/m);
  assert.ok(body.length < 1500, body);
});

test("where one failed request after another stands above a gap, a good one shows what the gaps hold", () => {
  const log = times(300, (n) => `09:34:10 GET /order/${n} ${n % 40 ? 200 : 502} ${n % 9}ms`);
  const after = [...bodyFor(log, { ms: 9000 }).matchAll(/ 502 .*\n(.)/g)].map(([, first]) => first);
  assert.equal(after.join(""), "[[0[[[[");
});

test("errors that open alike are told apart by the path or the symbol that they lack, and warnings by their words", () => {
  const lacksHeader = (n) => [
    `src/${word(n)}.c:1:10: fatal error: ${n === 40 ? "net/sokcet" : "util/old"}.h: not there`,
  ];
  const lacksSymbol = (n) => [
    `src/${word(n)}.java:3: error: cannot find symbol`,
    `    int ${word(n)} = call();`,
    "              ^",
    `  symbol:   method ${n === 40 ? "totl" : "oldName"}()`,
  ];
  const warns = (n) => [
    n === 40 ? "⚠ The backup has not been written." : `⚠ Column legacy_${n} has no default at all.`,
  ];
  for (const [report, odd] of [
    [lacksHeader, /sokcet/],
    [lacksSymbol, /totl/],
    [warns, /backup/],
  ])
    assert.match(bodyFor([...times(200, report).flat(), "error: stopped"], { exitCode: 1 }), odd);
});

test("tests that fail in the same words are each explained, if those were raised in different places", () => {
  const failed = (n) => [
    `  ● ${word(n)} works`,
    "",
    "    TypeError: Cannot read properties of undefined (reading 'id')",
    `      at ${word(n)} (lib.js:${n}:9)`,
    "",
    ...times(100, (row) => `  ✓ ${word(row)} ${word(n)} (2 ms)`),
  ];
  assert.equal(bodyFor([...times(8, failed).flat(), "Tests: 8 failed"], { exitCode: 1 }).match(/lib\.js/g).length, 8);
});

test("a traceback from another function is shown among many in the same words", () => {
  const failed = (n) => [
    "=".repeat(70),
    `ERROR: test_${n} (test_a.T.test_${n})`,
    "-".repeat(70),
    "Traceback (most recent call last):",
    `  File "/app/test_a.py", line ${n}, in test_${n}`,
    "    check(None)",
    n === 14 ? '  File "/app/lib.py", line 9, in refund' : '  File "/app/lib.py", line 2, in charge',
    "    return x.name",
    "AttributeError: 'NoneType' object has no attribute 'name'",
    "",
  ];
  assert.match(bodyFor([...times(30, failed).flat(), "FAILED (errors=30)"], { exitCode: 1 }), /in refund/);
});

test("a failed job's JSON log has what stands at its error, and not its first page", () => {
  const time = (n) => new Date(Date.UTC(2026, 0, 1) + n * 100).toISOString();
  const steps = ["fetched batch", "wrote rows", "checkpoint saved"];
  const record = (n) => JSON.stringify({ level: "info", time: time(n), msg: steps[value(n) % 3], rows: value(n) });
  const event = (n, Output = `--- PASS: Test${"abcdefghij"[n % 10]}${n} (0.00s)\n`) =>
    JSON.stringify({ Time: time(n), Action: "output", Output });
  const rejected = (level, msg) => JSON.stringify({ level, time: time(170), msg });
  for (const [usual, cause, error] of [
    [record, rejected("warn", "column price has type text"), rejected("error", "batch rejected")],
    [event, event(170, "m_test.go:20: total = 3, want 4\n"), event(170, "--- FAIL: TestTotal (0.00s)\n")],
  ]) {
    const lines = times(300, (n) => usual(n)).toSpliced(170, 0, cause, error);
    const body = bodyFor(lines, { exitCode: 1 });
    assert.ok(body.includes(`${cause}\n${error}`) && body.length < 3000, body);
  }
});

test("a missing value is shown, and so is another domain, host, version or date than all have", () => {
  for (const [usual, odd] of [
    [(n) => `wrote out/report_${n}.csv`, "wrote out/report_None.csv"],
    [(n) => `updated account ${word(n % 10)}${n}@example.com`, "updated account bob30@exmaple.com"],
    [(n) => `uploaded ${word(n)}/${word(n + 3)}.jpg`, "uploaded search/undefined.jpg"],
    [(n) => `replicated chunk ${n} to 10.0.1.14:5432`, "replicated chunk 30 to 127.0.0.1:5432"],
  ])
    for (const count of [100, 5000]) {
      const body = bodyFor(times(count, usual).with(count - 70, odd), { ms: 9000 });
      assert.ok(body.includes(odd) && body.length < 500, body);
    }
  for (const [usual, odd] of [
    [(n) => `pulled acme.io/${word(n)}:2.14.1`, "pulled acme.io/auth:1.9.0"],
    [(n) => `restored ${word(n)}.db from 2026-03-04`, "restored auth.db from 2024-11-19"],
  ]) {
    const body = bodyFor(times(200, usual).with(130, odd), { ms: 9000 });
    assert.ok(body.includes(odd) && body.length < 500, body);
  }
  const mixed = (n) => `sent to user${n}@${["a.com", "b.com", "c.org"][Number(value(n) > 60) + Number(value(n) > 90)]}`;
  assert.ok(bodyFor(times(400, mixed), { ms: 9000 }).length < 500);
});

test("a line that only some of the steps bring is counted", () => {
  const answers = times(300, (n) => (n % 5 ? "(integer) 1" : "no such key there"));
  assert.match(bodyFor(answers, { ms: 3000 }), /^no such key there\n\[5\d more like it\]$/m);
});
