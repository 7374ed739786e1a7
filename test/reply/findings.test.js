// Failures whose reports have no word for an error, or do not name their test.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bodyFor, condensed, times } from "./support.js";

const NAMES = times(26, (n) => String.fromCharCode(96 + n).repeat(4));

test("a linter's one other finding comes with its place, however many it has of the usual kind", () => {
  const finding = (message, file) => [message, ` --> ${file}.py:1:8`, "  |", "1 | import os", "  |        ^^", ""];
  const usual = times(100, (n) => finding("F401 `os` imported but unused", `${NAMES[n % 26]}/${NAMES[n >> 3]}`));
  const lines = [...usual.toSpliced(40, 0, finding("F821 Undefined name `conn`", "geo")).flat(), "Found 101 errors."];
  const body = bodyFor(lines, { exitCode: 1 });
  assert.match(body, /^F821 Undefined name `conn`\n --> geo.py:1:8$/m);
  assert.match(body, /^\[9\d more like it\]$/m);
});

test("what a test has printed comes under the line that opened it", () => {
  const printed = { kkkk: "got 2 fields, want 3", llll: "fallback used", tttt: "got 1 field, want 2" };
  const runs = NAMES.flatMap((name) => [
    `=== RUN   TestParse/${name}`,
    ...(printed[name] ? [`    parse_test.go:3: ${printed[name]}`] : []),
  ]);
  const lines = [
    ...runs,
    ...NAMES.map((name) => `--- ${name === "tttt" ? "FAIL" : "PASS"}: TestParse/${name} (0.00s)`),
  ];
  const body = bodyFor(lines, { exitCode: 1 });
  assert.match(body, /alike/);
  for (const [name, text] of Object.entries(printed))
    assert.ok(body.includes(`${name}\n    parse_test.go:3: ${text}`), body);
});

test("among many stacks that are the same, the one that differs is shown", () => {
  const stack = (n, state, call) => [
    `goroutine ${n} [${state}]:`,
    `pool.${call}(...)`,
    `\t/srv/pool/${call}.go:3 +0xdb`,
    "",
  ];
  const stacks = times(150, (n) =>
    n === 70 ? stack(n, "sync.Mutex.Lock", "flush") : stack(n, "chan receive", "worker"),
  );
  const body = bodyFor(["panic: test timed out after 2s", "", ...stacks.flat(), "FAIL"], { exitCode: 1 });
  assert.match(body, /pool\.flush/);
});

test("a warning that keeps coming fills no digest, and is counted as repeats only if no other is left out", () => {
  const log = (warningOf) => [
    ...times(900, (n) => (n % 15 === 0 ? `warning: ${warningOf(n / 15)}` : `${n}/900 wrote part ${n}`)),
    "1 of 4 exports did not finish",
  ];
  const same = bodyFor(
    log(() => "option legacy_dates is deprecated"),
    { exitCode: 1 },
  );
  assert.ok(same.match(/legacy_dates/g).length <= 4, same);
  assert.match(same, /^\[60 warnings: \d+ more from line \d+, all repeats\]$/m);
  const varied = log(
    (n) => `${NAMES[n % 26]} of ${NAMES[n >> 2]} has been left out of the export, as it has no currency`,
  );
  assert.match(bodyFor(varied, { exitCode: 1 }), /^\[60 warnings: \d+ more from line \d+(, other kinds too)?\]$/m);
});

test("a finding that gives only its line never comes without its file", () => {
  const run = (fresh) =>
    times(26, (n) => [
      `/srv/src/${NAMES[n - 1]}.js`,
      ...times(3, (k) => `  ${k}:7  error  'v${k}' is assigned a value but never used, and can go  no-unused-vars`),
      ...(n === fresh ? ["  4:9  error  'fresh' is assigned a value but never used  no-unused-vars"] : []),
      "",
    ]).flat();
  const first = condensed([...run(), "✖ 78 problems"], { exitCode: 1 });
  const second = bodyFor([...run(20), "✖ 79 problems"], { exitCode: 1, told: first.told });
  assert.match(second, /tttt\.js\n(.*\d:7.*\n|\[.*\n)*.*'fresh'/);
  for (const body of [first.body, second]) assert.doesNotMatch(body, /^\[lines .*\n +1:7 /m);
});

test("nor is one finding taken for the explanation of the one above", () => {
  const finding = (message, n) => [message, ` --> ${NAMES[n % 26]}.py:${n}:8`, "  |", "help: Remove it", ""];
  const usual = times(100, (n) => finding("F841 Local variable `d` is never used", n));
  const lines = usual.toSpliced(40, 0, finding("F821 Undefined name `conn`", 7)).flat();
  assert.match(bodyFor([...lines, "Found 101 errors."], { exitCode: 1 }), /^\[9\d more like it\]$(?<!`conn`\n.*)/m);
});

test("a watcher's many findings come as a digest, each with its place, at any pace", () => {
  const finding = (n) => ["F841 Local variable `d` is never used", ` --> m${n}.py:5:5`, "  |", "help: Remove it", ""];
  for (const ms of [undefined, 9000]) {
    const body = bodyFor(times(150, finding).flat(), { ms });
    assert.ok(body.length < 3000, body);
    assert.doesNotMatch(body, /never used\n(?! -->)/);
  }
});

test("a finding under a heading with its place never comes without that, and a flood of one is counted", () => {
  const finding = (file, source, message) => ["", `In ${file}.sh line 4:`, source, `   ^--^ ${message}`, ""];
  const usual = times(90, (n) => finding(`job${n}`, "mkdir $dir", "SC2086 (info): Double quote to prevent globbing."));
  const lines = usual
    .with(30, finding("wipe", "rm -rf $dir/*", "SC2115 (warning): This may expand to /* ."))
    .with(60, finding("test", "if true; then", "SC1046 (error): Couldn't find 'fi' for this 'if'."));
  const body = bodyFor(lines.flat(), { exitCode: 1 });
  assert.match(body, /^In wipe\.sh line 4:\nrm -rf .*\n.*SC2115/m);
  assert.match(body, /^In test\.sh line 4:\nif true.*\n.*SC1046/m);
  assert.match(body, /\[89 findings: \d+ more from line \d+\]$/);
});

test("errors in boxes are told apart by more than their heading", () => {
  const box = (name) => ["╷", "│ Error: Unsupported attribute", "│", `│ It has no attribute named "${name}".`, "╵"];
  const names = times(90, (n) => (n % 9 === 4 ? NAMES[n % 26] : "prot"));
  const body = bodyFor(names.flatMap(box), { exitCode: 1 });
  for (const name of names) assert.ok(body.includes(`"${name}"`), body);
  assert.match(body, /"prot"\.\n╵\n\[\d+ more like it\]/);
});

test("passing tests in padded columns are alike, and a skipped one is not", () => {
  const row = (n) => `${String(n).padStart(2)}/60 ${`calc:f${n}`.padEnd(9)}${n === 8 ? "SKIP" : "OK  "}        0.01s`;
  const body = bodyFor([...times(60, row), "", "Ok:        59", "Skipped:   1"]);
  assert.match(body, /^ 1\/60 .*\n\[lines 2-7 alike\]\n 8\/60 .*SKIP.*\n\[lines 9-6\d alike\]/);
});

test("a finding's file is found above any number of others, and above a message of two lines", () => {
  const unused = (n) => `  ${n}:7  warning  'v${n}' is never used  no-unused-vars`;
  const long = ["  2:1  warning  Unexpected use of 'event'.", "See the style guide for details  no-restricted-globals"];
  const lines = ["/p/a.js", ...times(9, unused), "", "/p/b.js", ...long, ...times(330, unused), "  400:1  error  no x"];
  const body = bodyFor([...lines, ...times(9, unused), "", "✖ 350 problems"], { exitCode: 1 }).split("\n");
  const above = body.slice(0, body.indexOf("  400:1  error  no x"));
  assert.equal(
    above.findLast((line) => line.startsWith("/p/")),
    "/p/b.js",
  );
});

test("an error among a linter's warnings comes without its neighbours, and no file's name without a finding", () => {
  const file = (n) => [
    `/p/${NAMES[n % 26]}${n}.js`,
    ...times(4, (k) => `  ${k}:3  warning  Unexpected var, use let or const instead  no-var`),
    ...(n === 30 ? ["  9:3  error    Unreachable code  no-unreachable"] : []),
    "",
  ];
  for (const label of ["", "[lint] "]) {
    const lines = [...times(60, file).flat(), "✖ 241 problems"].map((line) => (label + line).trimEnd());
    const body = bodyFor(lines, { exitCode: 1 });
    assert.match(body, /30\.js\n\[lines \d+-\d+ omitted\]\n.*Unreachable code/);
    assert.equal(body.match(/\.js$/gm).length, 2, body);
  }
});

test("warnings are called repeats only if all around them is the same too", () => {
  const noteOn = (warning) =>
    bodyFor(times(90, (n) => [...times(9, (k) => `  ✓ adds ${NAMES[k]}`), ...warning(n)]).flat());
  assert.match(
    noteOn(() => ["WARNING: x is deprecated"]),
    /, all repeats\]$/,
  );
  for (const warning of [
    (n) => ["WARNING in ./vendor.js", `export '${NAMES[n % 26]}' was not found`],
    (n) => [`Converting ${NAMES[n % 26]}.csv`, "WARNING: file skipped"],
    (n) => ["Warning: x is deprecated", "", "More info: y", `${NAMES[n % 26]}.scss 1:9`],
  ])
    assert.match(noteOn(warning), /\[90 warnings: \d+ more from line \d+\]/);
});

test("what GoogleTest says of each failure is shown, though ctest wraps each in much text", () => {
  const run = (n, failure) => [
    `      Start ${n}: Shop.Case${n}`,
    `${n}/150 Test #${n}: Shop.Case${n} ......${failure ? "***Failed" : "   Passed"}    0.00 sec`,
    ...(failure ? [`[ RUN      ] Shop.Case${n}`, `/p/t.cpp:${n}: Failure`, "Value of: ok()", failure, ""] : []),
    ...(failure ? [`[  FAILED  ] Shop.Case${n} (0 ms)`, "[  PASSED  ] 0 tests.", " 1 FAILED TEST", ""] : []),
  ];
  const failureOf = (n) => (n % 20 === 7 ? `Reason: ${NAMES[n % 26]}` : undefined);
  const body = bodyFor(times(150, (n) => run(n, failureOf(n))).flat(), { exitCode: 8 });
  for (let n = 7; n < 150; n += 20) assert.ok(body.includes(`${failureOf(n)}\n\n[  FAILED  ] Shop.Case${n} `), body);
});

test("beside an error, each kind of warning comes before any repeat, and kinds that do not fit are told of", () => {
  const warning = (message, n) => [`warning: ${message}`, ` --> src/m${n}.rs:3:5`, "  |", "3 | return a;", "  |", ""];
  const log = (kinds) => [
    ...times(200, (n) => warning(n % 4 === 0 && kinds[n / 4] ? kinds[n / 4] : "unneeded return", n)).flat(),
    "error: could not compile `shop`",
  ];
  const few = ["", "length compared to zero", "useless use of a vector here", "clone of a number"];
  const body = bodyFor(log(few), { exitCode: 101 });
  for (const kind of few) assert.ok(body.includes(`warning: ${kind}`), body);
  assert.match(body, /\[200 warnings: \d+ more from line \d+\]$/);
  const many = times(49, (n) => times(2 + (n % 9), (k) => NAMES[(n * k) % 26]).join(" "));
  assert.match(bodyFor(log(many), { exitCode: 101 }), /, other kinds too\]$/);
  assert.doesNotMatch(bodyFor(log(few).slice(0, -1)), /more like it/);
});

test("pylint's errors are known by their codes, and its other findings are counted", () => {
  const ofModule = (name, n) => [
    `************* Module ${name}`,
    `${name}.py:1:0: C0114: Missing module docstring (missing-module-docstring)`,
    ...(n % 9 === 4 ? [`${name}.py:5:11: E0602: Undefined variable 'x' (undefined-variable)`] : []),
  ];
  const lines = times(90, (n) => ofModule(`${NAMES[n % 26]}/${NAMES[n >> 3]}`, n)).flat();
  const body = bodyFor(lines, { exitCode: 22 });
  for (const error of lines.filter((line) => line.includes("E0602"))) assert.ok(body.includes(error), body);
  assert.match(body, /\[90 findings: \d+ more from line \d+\]$/);
});

test("in a list of places with no word for a warning, each kind is shown, the rare ones whatever the floods cost", () => {
  const finding = (n, message) => [
    `lib/${NAMES[n % 26]}${n}.rb:${n}:1: ${message}`,
    `class ${NAMES[n % 26]}`,
    "^^^^^^",
  ];
  const usual = (n) =>
    times(14, (k) => finding(n, `C: Style/${NAMES[k]}: ${times(k + 9, () => NAMES[k + 5]).join(" ")}.`)).flat();
  const lines = times(30, usual).toSpliced(15, 0, finding(7, "W: Lint/DuplicateMethods: It is defined twice.")).flat();
  for (const exitCode of [0, 1]) {
    const body = bodyFor(lines, { exitCode });
    assert.match(body, /W: Lint\/DuplicateMethods[\s\S]*\[421 findings: \d+ more from line \d+.*\]$/);
    assert.ok(body.length < 4000, body);
  }
});

test("a failed checker's findings fill its reply, and a report that was listed is data", () => {
  const lines = times(200, (n) => `a.py:${n}:5: F821 undefined name '${NAMES[n % 26]}_${NAMES[n % 23]}'`);
  const shownOf = (options) => bodyFor(lines, options).match(/F821/g).length;
  assert.ok(shownOf({ exitCode: 1 }) > 30);
  assert.ok(shownOf({ facts: { lists: { only: true } } }) > 100);
});

test("what a program prints between its warnings is no part of them", () => {
  const step = (n) => [
    `a.py:3: DeprecationWarning: old is deprecated`,
    "  old()",
    n === 150 ? "dropped table customers" : "",
  ];
  assert.match(bodyFor(times(160, step).flat(), { exitCode: 1 }), /dropped table customers/);
});

test("the errors that did not fit are not passed off as all that are missing", () => {
  const error = (name, n) => `src/${NAMES[n - 1]}.ts(${n},1): error TS2304: Cannot find name '${name}'.`;
  const bodyWith = (count) =>
    bodyFor(times(count, (k) => times(24, (n) => error(NAMES[k % 26] + NAMES[k % 23], n))).flat(), { exitCode: 2 });
  assert.match(bodyWith(20), /more like it[\s\S]*more errors from line \d+, besides those counted\]$/);
  assert.match(bodyWith(90), /more errors from line \d+\]$/);
});

test("a few such places, or the lines that grep gives, are no findings", () => {
  const rows = times(400, (n) => `src/${NAMES[n % 26]}.js:${n}:7:  const ${NAMES[n % 26]} = read(${n});`);
  const few = [...times(9, (n) => `a.go:${n}:2: undefined: x`), ...rows];
  for (const lines of [rows, few]) assert.doesNotMatch(bodyFor(lines), /findings/);
});

test("warnings under absolute paths are the program's own, as is its error", () => {
  const missing = (n) =>
    `/p/doc/${NAMES[n % 26]}.rst:${n}: WARNING: py:class reference target not found: shop.Cart${n}`;
  const lines = times(200, missing).toSpliced(120, 0, "/p/doc/a.rst:18: WARNING: unknown document: 'instal'");
  assert.match(bodyFor(lines), /unknown document[\s\S]*\[201 warnings: /);
  const rows = times(600, (n) => `${n},${NAMES[n % 26]},${n * 7}`).toSpliced(
    500,
    0,
    "/p/a.rst:14: ERROR: no such table",
  );
  assert.match(bodyFor(rows), /ERROR: no such table/);
});

test("findings with a mark for their level are counted by their message, however their places are padded", () => {
  const finding = (place, text) => `${place.padStart(7)}  ${text}`;
  const file = (n) => [
    `${NAMES[n % 26]}${n}.css`,
    ...["12:10", "3:10", "4:10"].map((place) => finding(place, "✖  Disallowed unit  length-zero-no-unit")),
    finding("5:15", "⚠  Disallowed !important  declaration-no-important"),
    ...(n === 33 ? [finding("6:10", "✖  Unknown property  property-no-unknown")] : []),
    "",
  ];
  const body = bodyFor(times(60, file).flat(), { exitCode: 2 });
  assert.match(body, /hhhh33\.css\n(.*\n)+.*Unknown property/);
  assert.match(body, /Disallowed !important[\s\S]*\[60 warnings: /);
  assert.equal(body.match(/more like it/g).length, 1, body);
});

test("the room that a failure leaves does not go to more of one warning", () => {
  const step = (n) => (n % 9 ? `INFO  wired bean service${n} in ${n} ms` : `WARN  bean service${n} is deprecated`);
  const body = bodyFor([...times(400, step).slice(0, 140), ...times(300, (n) => `PASS  invoice${n}`), "FAIL  tax"], {
    exitCode: 1,
    ms: 3000,
  });
  assert.match(body, /^FAIL {2}tax$/m);
  assert.ok(body.match(/^WARN/gm).length <= 5, body);
});
