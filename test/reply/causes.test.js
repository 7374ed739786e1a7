// One test that fails for another reason than many around it, as each kind of runner reports that.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bodyFor, times } from "./support.js";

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
