// One test that fails for another reason than many around it, as each kind of runner reports that.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bodyFor, condensed, times } from "./support.js";

const name = (n) => `keeps ${"bcdfghklmnprstvwxzjq"[n % 20]}o${"bcdfghklmnprstvwxzjq"[Math.floor(n / 20)]}`;
const timed = (n) => `✖ ${name(n)} (0.${200_000 + n * 37}ms)`;
const frames = (n) => times(4, (depth) => `      at step${depth} (/app/test/cart.test.js:${n + depth}:30)`);

const RUNNERS = {
  "explains each under its name": {
    report: (n, message) => [`  ● ${name(n)}`, "", `    ${message}`, ...frames(n), ""],
  },
  "names all, and explains them at the end": {
    list: timed,
    report: (n, message) => [`test at cart.test.js:${n}:1`, timed(n), `  ${message}`, ...frames(n), ""],
  },
  "lists all, and heads each error with its test": {
    list: (n) => `${name(n)} ... FAILED (1ms)`,
    report: (n, message) => [
      `${name(n)} => ./cart_test.ts:${n}:6`,
      `error: ${message}`,
      `Deno.test("${name(n)}", check);`,
      "   ^",
      ...frames(n),
      "",
    ],
  },
};

for (const [manner, { list, report }] of Object.entries(RUNNERS))
  test(`the other cause is explained where a runner ${manner}`, () => {
    for (const count of [30, 130]) {
      const odd = count * 0.6;
      const messageOf = (n) =>
        n === odd ? "RangeError: bad input" : `AssertionError: ${n + 1} == ${n} in '${name(n + 200)}'`;
      const reports = times(count, (n) => report(n, messageOf(n))).flat();
      const body = bodyFor([...(list ? times(count, list) : []), "", ...reports, `${count} failed`], { exitCode: 1 });
      for (const text of ["RangeError: bad input", name(odd), "AssertionError: 2 == 1", name(12)])
        assert.ok(body.includes(text), `${text} in ${body}`);
    }
  });

test("another value is another cause, where nearly all tests have the same", () => {
  const { list, report } = RUNNERS["names all, and explains them at the end"];
  const reports = times(130, (n) => report(n, `Error: HTTP status ${n === 78 ? 500 : 401} from '/cart'`)).flat();
  assert.match(bodyFor([...times(130, list), "", ...reports, "130 failed"], { exitCode: 1 }), /status 500/);
});

const route = (n, status) => [
  `  ● route ${n}`,
  "",
  "    expect(received).toBe(expected)",
  "",
  "    Expected: 200",
  `    Received: ${status}`,
  "",
  ...frames(1),
  "",
];
const routes = (count, statusOf) => [...times(count, (n) => route(n, statusOf(n))).flat(), `Tests: ${count} failed`];

test("so it is among tests whose names differ only in a number, and where the values stand at the margin", () => {
  for (const [count, odd] of [
    [40, [23]],
    [24, [8, 12, 15]],
  ]) {
    const statusOf = (n) => (odd.includes(n) ? 403 : 500);
    assert.match(bodyFor(routes(count, statusOf), { exitCode: 1 }), /Received: 403/);
    const atMargin = (n) => [
      "error: expect(received).toBe(expected)",
      "",
      "Expected: 200",
      `Received: ${statusOf(n)}`,
      "",
      ...frames(1),
      `(fail) route ${n} [0.2ms]`,
    ];
    assert.match(bodyFor(times(count, atMargin).flat(), { exitCode: 1 }), /Received: 403/);
  }
});

test("a test's report is not as before for being the same as another test's was", () => {
  const { told } = condensed([...route(1, 500), "Tests: 1 failed"], { exitCode: 1 });
  const second = bodyFor([...route(1, 500), ...route(2, 500), "Tests: 2 failed"], { exitCode: 1, told });
  assert.match(second, /route 1\n\[lines \d+-\d+ as before\]\n.*route 2\n.*Received: 500/s);
});

test("a sanitizer's report comes with its frames and its summary, and without its map of memory", () => {
  const report = (n) => [
    ...times(200, (step) => `ok ${step} - case`),
    `==${n}==ERROR: AddressSanitizer: ${["heap-use-after-free", "stack-buffer-overflow"][n - 1]} on address 0x602000000014`,
    "READ of size 4 at 0x602000000014 thread T0",
    `    #0 0x5624964ac32a in main /app/m${n}.c:5`,
    "",
    `SUMMARY: AddressSanitizer: error /app/m${n}.c:5 in main`,
    "Shadow bytes around the buggy address:",
    ...times(10, (row) => `  0x100019f58d${row}0: 00 00 fa fa`),
    "Shadow byte legend (one shadow byte represents 8 application bytes):",
    ...times(15, (row) => `  ${name(row)} redzone:   f${row}`),
    `==${n}==ABORTING`,
  ];
  const body = bodyFor([...report(1), ...report(2), "make: *** [check] Error 1"], { exitCode: 2 });
  assert.equal(body.match(/#0 .* in main|^SUMMARY/gm).length, 4);
  assert.doesNotMatch(body, /legend|00 00 fa/);
});

test("numbered tests that each have their own value do not hide another error, and a few values get one report each", () => {
  const thrown = (line) => line.replace("expect(received).toBe(expected)", "TypeError: db is locked");
  const mixed = times(40, (n) => (n === 23 ? route(n, n).map(thrown) : route(n, n))).flat();
  assert.match(bodyFor(mixed, { exitCode: 1 }), /route 23\n\n.*db is locked/);
  const body = bodyFor(
    routes(40, (n) => [401, 404, 500][n % 3]),
    { exitCode: 1 },
  );
  assert.equal(new Set(body.match(/Received: \d+/g)).size, 3);
  assert.ok(body.match(/Received/g).length <= 6, body);
});

test("a rare value is shown among a few usual ones in pytest's assertions", () => {
  const failed = (n) => [
    `________ test_case_${n} ________`,
    "",
    `    def test_case_${n}():`,
    `>       assert fetch(${n}) == 200`,
    `E       assert ${n === 47 ? 503 : [401, 404, 500][n % 3]} == 200`,
    "",
    `test_a.py:${n * 2}: AssertionError`,
  ];
  assert.match(bodyFor([...times(80, failed).flat(), "80 failed"], { exitCode: 1 }), /assert 503 == 200/);
});

test("unittest's rare message comes under its test's name, and no test is counted twice", () => {
  const failed = (n) => [
    "=".repeat(70),
    `FAIL: test_${name(n).slice(6)} (test_a.T)`,
    "-".repeat(70),
    "Traceback (most recent call last):",
    `  File "/app/test_a.py", line ${n}, in test_${name(n).slice(6)}`,
    "    self.check()",
    `AssertionError: ${n === 50 ? "password was stored in clear" : `${n} != ${n + 1}`}`,
    "",
  ];
  const body = bodyFor([...times(80, failed).flat(), "FAILED (failures=80)"], { exitCode: 1 });
  assert.match(body, new RegExp(`FAIL: test_${name(50).slice(6)} (.*\\n){5}AssertionError: password was stored`));
  assert.ok(Number(/\[(\d+) more errors/.exec(body)[1]) < 80, body);
});
