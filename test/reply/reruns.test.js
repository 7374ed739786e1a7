// What a later run's reply shows, given what the reader was told of the earlier ones.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bodyFor, condensed, times } from "./support.js";

const NAMES = times(26, (n) => `the ${String.fromCharCode(96 + n).repeat(3)} rule`);
const FRAMES = times(3, (n) => `      at Test.run (node:internal/test_runner/test:${n}:25)`);

/** The body of the reply to each run. */
function replies(runs, exitCode = 1) {
  let told;
  return runs.map((lines) => {
    const reply = condensed(lines, { exitCode, told });
    told = reply.told;
    return reply.body;
  });
}

function report(name, got, place) {
  const source = times(8, (n) => `      ${place + n} | expect(apply("${name}", ${n})).toEqual(wanted[${n}]);`);
  return [`  ● ${name}`, "", "    Expected: 3", `    Received: ${got}`, "", ...source, ""];
}

/** `got`: the values other than the usual 4, by the test's number; 3 passes. `shift`: lines added to the source. */
function manyFailures(got, shift = 0) {
  const reports = NAMES.flatMap((name, n) => (got[n] === 3 ? [] : report(name, got[n] ?? 4, 10 * n + shift)));
  return [" FAIL  ./rules.test.js", ...reports, "Tests: some failed, 26 total"];
}

test("among many old failures, a new or changed one is explained, and stays in sight", () => {
  for (const before of [3, 4]) {
    for (const shift of [0, 2]) {
      const later = manyFailures({ 20: 70707 }, shift);
      const [first, second, third] = replies([manyFailures({ 20: before }), later, later]);
      assert.doesNotMatch(first, /uuu rule\n\n {4}Expected/);
      assert.match(second, /uuu rule\n\n {4}Expected: 3\n {4}Received: 70707/);
      assert.match(third, /uuu rule\n\[lines \d+-\d+ as before\]/);
    }
  }
});

test("every one of many failures is named before the later ones are explained", () => {
  const [body] = replies([manyFailures({})]);
  for (const name of NAMES) assert.ok(body.includes(`● ${name}`), name);
});

test("a change comes under its own heading, though that was shown before", () => {
  const failure = (n, name, error) => [
    `  ${n}) shop`,
    `       ${name}:`,
    `     ${error}`,
    ...times(4, (depth) => `      at ${name}Step${depth} (lib/shop/prices.js:${depth}:42)`),
    "",
  ];
  const run = (error) => ["  2 failing", "", ...failure(1, "tax", "RangeError: no rate"), ...failure(2, "fee", error)];
  const [, second] = replies([run("RangeError: no fee"), run("TypeError: rate is not a function")]);
  assert.match(second, /as before\]\n {2}2\) shop\n {7}fee:\n {5}TypeError/);
});

test("an unchanged explanation with Node's frames in it is one mark, which names both", () => {
  const why = times(4, (n) => `    the column ${"wxyz"[n - 1]} of the cart should hold 7 cents`);
  const run = ["✖ tax", ...why, ...FRAMES, ...why.map((line) => line.replace("cart", "bill")), "ℹ fail 1"];
  assert.equal(replies([run, run])[1], "✖ tax\n[lines 2-12 omitted: as before, node frames]\nℹ fail 1");
});

test("a few warnings that quote their source are as before when the build passes again", () => {
  const warning = (n) => [
    `warning: unused variable: \`${"abc"[n - 1]}\``,
    ` --> src/lib.rs:${n}:9`,
    "  |",
    `${n} |     let ${"abc"[n - 1]} = total(&prices);`,
    "  |         ^ help: prefix it with an underscore",
    "  |",
    "",
  ];
  const run = [...times(3, warning).flat(), "    Finished the dev profile"];
  const [first, second] = replies([run, run], 0);
  assert.equal(first, run.join("\n"));
  assert.equal(second, "[lines 1-21 as before]\n    Finished the dev profile");
});

test("data that a program prints after its compiler's warning is not as before", () => {
  const warning = ["warning: unused variable: `a`", " --> src/main.rs:1:9", "  |", "1 |     let a = 1;", "  |", ""];
  const rows = times(20, (n) => `${n},item${n},${n * 37}`);
  assert.ok(
    replies(
      [
        [...warning, ...rows],
        [...warning, ...rows],
      ],
      0,
    )[1].endsWith(rows.join("\n")),
  );
});

test("a new failure comes first also after a run of one test", () => {
  const one = [" FAIL  ./rules.test.js", ...report(NAMES[0], 4, 0), "Tests: 1 failed, 25 skipped"];
  assert.match(replies([manyFailures({ 20: 3 }), one, manyFailures({ 20: 70707 })])[2], /70707/);
});

test("a new failure comes with its name and its values, where its own line has neither", () => {
  const unnamed = (name, got) => [
    `${name} => ./rules.ts`,
    "error: AssertionError: they differ",
    "",
    `${got} !== 3`,
    "",
  ];
  const padding = times(5, (n) => `    at step${n} (file:///project/deps/assert/mod.ts:${n}:5)`);
  const run = (got) =>
    NAMES.flatMap((name, n) => (got[n] === 3 ? [] : [...unnamed(name, got[n] ?? 4), ...padding, ""]));
  assert.match(replies([run({ 12: 3 }), run({ 12: 70707 })])[1], /mmm rule => .*\nerror: .*\n(.*\n){1,2}70707 !== 3/);
});

test("what a test printed before it failed comes under that test's heading", () => {
  const failure = (name, state) => [
    `---- ${name} ----`,
    "opening the db",
    "reading rows",
    state,
    'Error: "bad row"',
    "",
  ];
  const run = (state) => ["failures:", "", ...failure("load", "empty"), ...failure("save", state), "2 failed"];
  assert.match(replies([run("empty"), run("locked")])[1], /---- save ----\n[^-]*locked/);
});

test("among many old warnings, a new one is shown", () => {
  const warning = (name, n) => [
    `a.c:${n}:7: warning: unused variable '${name}'`,
    `  ${n} |   int ${name};`,
    "     |       ^~~",
  ];
  const old = times(90, (n) => warning(`${NAMES[n % 26].slice(4, 7)}_${"pqrs"[n % 4]}`, n));
  const [, second] = replies([old.flat(), old.toSpliced(70, 0, warning("fresh", 70)).flat()], 0);
  assert.match(second, /'fresh'/);
});

test("the values under many failures of one form are not alike", () => {
  const failure = (name, n) => ["", `#   Failed test '${name}'`, `#   at t/a.t line ${n}.`, `#          got: '${n}'`];
  assert.doesNotMatch(replies([NAMES.flatMap(failure)])[0], /alike/);
});

test("a second report is known though the first is indented in a suite", () => {
  const failure = ["✖ tax (4.83905ms)", "  AssertionError: the sums of the cart differ", "  121 !== 120"];
  const run = [...failure.map((line) => `  ${line}`), "ℹ fail 1", "✖ failing tests:", "", ...failure];
  assert.match(replies([run])[0], /omitted: as above\]$/);
});

test("a numbered failure is named by its heading, and its message reaches to its stack", () => {
  const failure = (name, n) => [
    ...[`  ${n + 1}) rules`, `       ${name}:`, "", "      AssertionError: Expected values to be strictly equal:", ""],
    ...[`${500 + n} !== 3`, "", "      + expected - actual", "", `      -${500 + n}`, "      +3", ""],
    ...[`      at Context.<anonymous> (test/rules.test.js:${3 * n}:10)`, ...FRAMES, ""],
  ];
  const run = ["  26 failing", "", ...NAMES.flatMap(failure)];
  const [first, second] = replies([run, run]);
  assert.ok(first.includes(failure(NAMES[0], 0).slice(0, 13).join("\n")));
  for (const name of NAMES) assert.ok(first.includes(name) && second.includes(name), name);
});

test("among many numbered failures of one cause, another cause is shown", () => {
  const failure = (n) => [
    ...[`  ${n}) store`, `       ${NAMES[n % 26]} ${"ab"[n % 2]}:`],
    n === 41 ? "     SyntaxError: Unexpected end of JSON input" : "     Error: connect ECONNREFUSED 127.0.0.1:5432",
    ...["      at Context.<anonymous> (test/store.test.js:3:10)", ""],
  ];
  assert.match(replies([["  60 failing", "", ...times(60, failure).flat()]])[0], /SyntaxError/);
});

test("a table after a logged warning is not as before", () => {
  const run = ["WARNING: the cache is cold", ...times(12, (n) => `| ${NAMES[n]} | ${n % 5} |`)];
  assert.ok(replies([run, run], 0)[1].endsWith(run.slice(1).join("\n")));
});

/** A report of 45 failures as mocha writes it. `messageOf` gives the lines of each one's error. */
function numberedFailures(messageOf) {
  const failure = (n) => [
    ...[`  ${n}) ${NAMES[n % 26]} ${n < 26 ? "reads" : "writes"}:`, ...`     ${messageOf(n)}`.split("\n")],
    ...[`      at Context.<anonymous> (test/store.test.js:${n}:10)`, ...FRAMES, ""],
  ];
  return ["  45 failing", "", ...times(45, failure).flat()];
}

test("a failure is not like others that differ from it further down in their message", () => {
  const run = numberedFailures((n) => `TypeError: Invalid config:\n\nfield ${n === 22 ? "host" : "port"} is required`);
  assert.match(replies([run])[0], /field port is required.*field host is required\n.*store.test.js:22:/s);
});

test("a failure is not like others that all agree in another number", () => {
  const [reply] = replies([numberedFailures((n) => `Error: Request failed with status code ${n === 22 ? 503 : 404}`)]);
  assert.match(reply, /code 404\n.*more like it.*code 503/s);
  assert.doesNotMatch(reply, /code 503.*more like it/s);
});

test("an error that a hook logs does not take the indented reports for its explanation", () => {
  const reports = numberedFailures((n) => (n === 22 ? "TypeError: save is not a function" : "Error: db down"));
  const run = ["✖ could not seed", "", ...reports];
  for (const reply of replies([run, run])) {
    assert.ok(reply.includes(`22) ${NAMES[22]} reads:\n     TypeError: save is not a function`), reply);
    assert.ok(reply.includes(`12) ${NAMES[12]} reads:`), reply);
  }
});

test("a numbered list in an error's message belongs to it", () => {
  const error = ["Error: the settings are not valid", "  1) port is missing", "  2) host is too long"];
  const routine = times(400, (n) => `[${n}/400] Compiling src/mod${n}.c`);
  assert.ok(replies([[...routine.slice(0, 200), ...error, ...routine.slice(200)]])[0].includes(error.join("\n")));
});

test("a number at the margin heads the report that is indented under it", () => {
  const failure = (n) => [
    ...[`${n}) ${NAMES[n % 26]} ${n < 26 ? "reads" : "writes"}`, "  Message:"],
    ...[`    Error: ${n === 41 ? "bad json" : "db down"}`, "  Stack:"],
    ...[`        at UserContext.<anonymous> (/srv/app/spec/store.spec.js:${n}:29)`, "        at <Jasmine>", ""],
  ];
  const run = ["Failures:", ...times(70, failure).flat(), "70 specs, 70 failures"];
  for (const reply of replies([run, run])) assert.ok(reply.includes(failure(41).slice(0, 3).join("\n")), reply);
});

test("failures that differ only further down are shown with that part, or counted", () => {
  const diff = (n) =>
    `AssertionError: the values differ:\n{\n  name: "${NAMES[n % 26]}${n < 26 ? "" : "s"}",\n+ ok: false\n- ok: true\n}`;
  const [reply] = replies([numberedFailures(diff)]);
  assert.ok(reply.match(/name: "/g).length > 10, reply);
  assert.doesNotMatch(reply, /the values differ:\n\[lines/);
  assert.match(reply, /\[\d+ more errors from line \d+\]/);
});

test("a flood of one error is not split by a number that has many values", () => {
  const run = times(3000, (n) => `ERROR upstream timed out after ${n % 20 === 0 ? 5000 + n : 5000} ms`);
  assert.doesNotMatch(replies([run])[0], /more errors/);
});

test("a failed expectation is shown among thrown errors, though it has no word for an error", () => {
  const run = numberedFailures((n) => (n === 22 ? "Expected 'draft' to be 'sent'." : "Error: db down"));
  assert.ok(replies([run])[0].includes(`22) ${NAMES[22]} reads:\n     Expected 'draft' to be 'sent'.`));
});

test("a test that comes to fail as another did is not told that its own report is as before", () => {
  const failure = (heading, status, net) => [
    ...heading,
    `AssertionError: expected { status: ${status} } to deeply equal { status: 200 }`,
    ...["", "- Expected", "+ Received", "", '      "currency": "EUR",', '      "customer": "acme-industries",'],
    ...(net === 100 ? ['      "net": 100,'] : ['-     "net": 100,', `+     "net": ${net},`]),
    ...['      "country": "the same for all of them",', '      "carrier": "the same for all of them",', ""],
  ];
  for (const headingOf of [
    (name) => [` FAIL  a.test.js > ${name}`],
    (name) => [`______ test_${name} ______`],
    (name) => [`_ test_${name}_with_a_name_that_fills_the_line _`],
    (name, n) => [`  ${n}) shop`, `       ${name}:`],
  ]) {
    const [us, de] = [headingOf("us", 1), headingOf("de", 2)];
    const first = [...failure(us, 500, 100), ...failure(de, 404, 90), "2 failed"];
    for (const rest of [failure(de, 404, 90), []]) {
      const [, second] = replies([first, [...failure(us, 404, 90), ...rest, "some failed"]]);
      assert.match(second.split(de[0])[0], /\+ {5}"net": 90/, second);
    }
  }
});

test("a test that is only named at first keeps its name over its report", () => {
  const names = ["✖ tax (4.83905ms)", "✖ fee (0.46930ms)"];
  const reports = names.flatMap((name, n) => [
    ...["", `test at a.test.js:${n + 3}:1`, name],
    ...["  AssertionError: the sums of the cart differ", `  ${121 + n} !== 120`],
  ]);
  const run = [...names, "ℹ fail 2", "✖ failing tests:", ...reports];
  assert.deepEqual(replies([run]), [run.join("\n")]);
});

test("up to 20 failed tests whose names differ in a number are each named, once", () => {
  const run = (count) => [
    ...times(400, (n) => `test_a.py::test_fee[${n}] ${n % 7 === 0 && n <= 7 * count ? "FAILED" : "PASSED"} [ 50%]`),
    ...times(count, (n) => `FAILED test_a.py::test_fee[${7 * n}] - assert 11 == 10`),
    `${count} failed`,
  ];
  const [few] = replies([run(20)]);
  assert.ok(few.endsWith(run(20).slice(400).join("\n")), few);
  assert.ok(few.match(/\] FAILED/g).length < 20, few);
  const both = [
    ...run(9).slice(400, -1),
    ...run(9)
      .slice(400)
      .map((line) => line.replace("fee", "tax")),
  ];
  assert.ok(replies([[...run(9).slice(0, 400), ...both]])[0].endsWith(both.join("\n")));
  assert.match(replies([run(50)])[0], /assert 11 == 10\n\[\d+ more like it\]/);
});

test("a traceback that differs from the rest comes under its test's name", () => {
  const failure = (n) => [
    ...["=".repeat(70), `FAIL: test_fee (test_u.T.test_fee) (i=${n})`, "-".repeat(70)],
    ...["Traceback (most recent call last):", '  File "test_u.py", line 7, in test_fee', "    self.check(fee(i))"],
    ...[n === 33 ? "KeyError: 'rate'" : "AssertionError: 11 != 10", ""],
  ];
  const [body] = replies([[...times(60, failure).flat(), "FAILED (failures=60)"]]);
  assert.ok(body.includes(failure(33).slice(1, -1).join("\n")), body);
});

/** `printed`: what the test wrote to its stdout. */
function pytestReport({ name, file = "test_a.py", got, depth = 0, printed }) {
  const frames = times(depth, (n) => [
    `lib/${NAMES[n].slice(4, 7)}.py:${n}: in step`,
    `    return follow("${NAMES[n]}", record)`,
  ]);
  return [
    `${"_".repeat(30)} ${name} ${"_".repeat(30)}`,
    "",
    `    def ${name}():`,
    ">       assert post(record) == wanted",
    ...(depth > 0 ? ["", `${file}:4:`, ...frames.flat()] : []),
    "E       AssertionError: the records differ",
    "E         Omitting 5 identical items, use -vv to show",
    `E         {'status': ${got}} != {'status': 201}`,
    "E         Use -v to get more diff",
    "",
    `${file}:4: AssertionError`,
    ...(printed ? [`${"-".repeat(20)} Captured stdout call ${"-".repeat(20)}`, printed] : []),
  ];
}

const pytestRun = (tests) => [
  `${"=".repeat(30)} FAILURES ${"=".repeat(30)}`,
  ...tests.flatMap(pytestReport),
  `${"=".repeat(20)} short test summary info ${"=".repeat(20)}`,
  ...tests.map(({ name, file = "test_a.py" }) => `FAILED ${file}::${name} - AssertionError: the rec...`),
  `${tests.length} failed in 0.22s`,
];

test("tests of one name in two files are each compared with their own report", () => {
  const create = (file, got) => ({ name: "test_create", file, got });
  const first = pytestRun([create("test_orders.py", 400), create("test_users.py", 500)]);
  assert.match(replies([first, pytestRun([create("test_users.py", 400)])])[1], /'status': 400/);
  assert.doesNotMatch(replies([first, pytestRun([create("test_users.py", 500)])])[1], /Omitting/);
});

test("what was printed to find a fault is shown under its test, and stays in sight", () => {
  const names = times(5, (n) => `test_${NAMES[n].slice(4, 7)}`);
  // With the first depth, the first run comes whole.
  for (const depth of [9, 25]) {
    const run = (prints) =>
      pytestRun(
        names.map((name, n) => ({ name, got: 400 + n, depth, printed: prints && `DEBUG ${NAMES[n].repeat(9)}` })),
      );
    const [, second, third] = replies([run(false), run(true), run(true)]);
    for (const [n, name] of names.entries())
      assert.match(second, new RegExp(`_ ${name} _((?!_ test_)[^])*DEBUG ${NAMES[n]}`), `${name} at depth ${depth}`);
    assert.doesNotMatch(third, /omitted\]\n_+ test_/);
  }
});

test("a rerun that is too long to come whole still lacks nothing, where that costs little more", () => {
  const run = (printed) => pytestRun(times(5, (n) => ({ name: `test_${n}`, got: 400, depth: 10, printed })));
  const [first, second] = replies([run(), run(`DEBUG ${"a record ".repeat(14)}`)]);
  assert.equal(first, run().join("\n"));
  assert.doesNotMatch(second, /omitted|like it/);
});

test("a duration in an assertion is its value", () => {
  const run = (ms) => [
    " FAIL  a.test.js > fast",
    `AssertionError: query took ${ms}ms: expected false to be true`,
    ...times(8, (n) => `      ${n} | expect(apply("${NAMES[n]}")).toBe(true);`),
    "Tests  1 failed (1)",
  ];
  assert.match(replies([run(317), run(412)])[1], /took 412ms/);
  assert.match(replies([run(317), run(317)])[1], /fast\n\[lines 2-10 as before\]/);
});

test("of two runs in one reply, the second shows what it has changed back", () => {
  const run = (total, rate) => [
    "Running the tests",
    "FAIL checkout",
    ...times(4, (n) => `  the cart's item ${"wxyz"[n - 1]} is in stock`),
    `  the total came to ${total}`,
    `  at a rate of ${rate}`,
    ...times(4, (n) => `  the coupon ${"wxyz"[n - 1]} was not used`),
    "1 failed",
  ];
  const { told } = condensed(run(107, 7), { exitCode: 1 });
  const { body } = condensed([...run(108, 8), ...run(107, 7)], { exitCode: 1, told });
  assert.match(body, /108\n {2}at a rate of 8\n.*107\n {2}at a rate of 7\n/s);
  const older = times(900, (n) => `noise ${n} = ${n * n};`);
  const facts = { causedFrom: older.length + 14 };
  const apart = condensed([...older, ...run(108, 8), ...run(107, 7)], { exitCode: 1, told, facts });
  assert.match(apart.body, /came to 107\n {2}at a rate of 7\n/);
});

test("a diff that another command prints after a failure is not called as before", () => {
  const diff = [
    "diff --git a/a.py b/a.py",
    "@@ -0,0 +1,20 @@",
    ...times(20, (n) => `+rate_${n} = lookup("region", ${n})`),
  ];
  const lines = ["FAILED test_a.py::test_tax - assert 3 == 4", "1 failed", ...diff];
  const { told } = condensed(lines);
  assert.equal(condensed(lines, { told }).body, lines.join("\n"));
});

test("a time that is a whole line is a value, and so is a date that is not the next run's", () => {
  const steps = times(6, (n) => `the scheduler has loaded ${NAMES[n]}`);
  const run = (line) => [...steps.toSpliced(3, 0, line), "AssertionError: the schedule is wrong"];
  const again = (first, second) => replies([run(first), run(second)])[1].includes(second);
  assert.ok(again("2026-03-01 10:00:00", "2026-03-01 11:00:00"));
  assert.ok(again("2026-03-01T10:00:00Z newest snapshot", "2025-01-01T10:00:01Z newest snapshot"));
  assert.ok(!again("2026-03-01 23:59:50 connected", "2026-03-02 00:00:10 connected"));
});

test("a failure's own line comes each time, also in words that are not known", () => {
  const run = (failing) => [
    ...NAMES.flatMap((name, n) =>
      failing.includes(n) ? [`KAPUTT: ${name}`, `  erwartet 3, erhalten ${n}`] : `gut: ${name}`,
    ),
    `${26 - failing.length}/26`,
  ];
  const [, again] = replies([run([2, 12, 22]), run([12, 22])]);
  assert.match(again, /as before\]\nKAPUTT: the mmm rule\n.*as before\]\nKAPUTT: the www rule\n/s);
});

test("the warnings of a run that passes again are as before, and a new one is not", () => {
  const warning = (name) => [
    `tests/test_${name}.py::test_show`,
    `  /app/${name}.py:5: DeprecationWarning: old_fmt is deprecated, use fmt`,
    `    return old_fmt(${name})`,
    "",
  ];
  const run = (...names) => [
    "== warnings summary ==",
    ...names.flatMap(warning),
    `268 passed, ${names.length} warnings in 0.43s`,
  ];
  const { told } = condensed(run("cart", "gift", "tax", "fee"));
  const again = run("cart", "gift", "tax", "fee", "refund");
  assert.equal(bodyFor(again, { told }), ["[lines 1-15 as before]", ...again.slice(15)].join("\n"));
});

test("a diff that has changed comes with all its differences", () => {
  const context = (from) => times(6, (n) => `        "field${from + n}": "a value that stays as it is",`);
  const run = (width) => [
    ...["  ● card", "", ...context(0), '    -   "tag": "old",', '    +   "tag": "new",', ...context(10)],
    ...['    -   "width": 100,', `    +   "width": ${width},`, ...context(20), "", "Tests: 1 failed, 1 total"],
  ];
  const atMargin = (width) => run(width).map((line) => line.replace(/^ {4}/, ""));
  const underItsName = (width) => run(width).toSpliced(1, 1);
  const withBlank = (width) => run(width).toSpliced(12, 0, "");
  for (const layout of [run, atMargin, underItsName, withBlank]) {
    const [, same, changed] = replies([["  ✖ other", ...layout(120)], ["a new line", ...layout(120)], layout(110)]);
    assert.doesNotMatch(same, /"tag"/);
    assert.match(changed, /- +"tag": "old".*\+ +"tag": "new".*- +"width": 100.*\+ +"width": 110/s);
    assert.match(changed, /as before/);
  }
});
