// What the marks of a condensed reply promise, on random runs and reruns.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { condensed, times } from "./support.js";

const check = (numRuns, ...property) => fc.assert(fc.property(...property), { seed: 7, numRuns });

/** Each kind of line has one form, which its first word or its last names. `run` changes only times. */
const KINDS = {
  step: (n) => `step ${n} of 900 ok`,
  late: (n) => `step ${n} of 900 late`,
  pass: (n, run) => `✓ handles ${"the case ".repeat(n % 4)}number ${n} (${(n * run) % 9}ms)`,
  tick: (n, run) => `12:0${run}:00 served job ${n} in ${(n + run) % 7}ms`,
  note: (n) => `note: the table called ${"abcdefg"[n % 7]} is locked`,
  code: (n) => `const value${n} = compute(${n});`,
  warn: (n) => `a.c:${n}: warning: unused variable`,
  blank: () => "",
};
const failing = (name, value) => [
  `✖ ${name} adds up`,
  ...times(4, (n) => `    the column ${"wxyz"[n - 1]} of ${name} should hold ${n === 3 ? value : 7} cents`),
];
const stretch = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({ kind: fc.constantFrom(...Object.keys(KINDS)), count: fc.constantFrom(1, 2, 9, 60) }),
  },
  fc.record({
    name: fc.constantFrom("tax", "fee", "cap"),
    values: fc.tuple(fc.nat(2), fc.nat(2)),
    mended: fc.boolean(),
  }),
);
const occasions = fc.record({
  stretches: fc.array(stretch, { minLength: 1, maxLength: 14, size: "max" }),
  exitCode: fc.nat(1),
  ms: fc.constantFrom(0, 9000),
  replyBytes: fc.constantFrom(undefined, 3000),
  size: fc.constantFrom(7, 500),
  label: fc.constantFrom("", "", "api test: "),
});

function outputOf(stretches, run) {
  let n = 0;
  return stretches.flatMap(({ kind, count, name, values, mended }) => {
    if (kind) return times(count, () => ({ kind, text: KINDS[kind](++n, run) }));
    return run === 2 && mended ? [] : failing(name, values[run - 1]).map((text) => ({ text }));
  });
}

/** Each line's fate in a reply. Fails unless shown lines and gaps together are exactly the output. */
function fatesOf(output, body) {
  const fates = [];
  for (const line of output.length > 0 ? body.split("\n") : []) {
    if (/^\[\d+ (more|warnings)/.test(line)) continue;
    const [, first, last, promise] = /^\[lines (\d+)-(\d+) (.*)\]$/.exec(line) ?? [];
    const [, text = "", count = 1] = /^(?:(.*) \[x|\[blank x)(\d+)\]$/.exec(line) ?? [line, line];
    if (first) assert.equal(Number(first), fates.length + 1, body);
    else for (let n = 0; n < count; n++) assert.equal(output[fates.length + n].printed, text, body);
    fates.push(...Array(first ? last - first + 1 : Number(count)).fill(promise ?? "shown"));
  }
  assert.equal(fates.length, output.length, body);
  return output.map((line, n) => ({ ...line, fate: fates[n] }));
}

function runTwice({ stretches, label, ...options }) {
  let told;
  return [1, 2].map((run) => {
    const output = outputOf(stretches, run).map((line) => ({ ...line, printed: (label + line.text).trimEnd() }));
    const reply = condensed(
      output.map(({ printed }) => printed),
      { ...options, told },
    );
    told = reply.told ?? told;
    assert.ok(Buffer.byteLength(`${reply.body}\n${reply.status}`) <= (options.replyBytes ?? 8000));
    return fatesOf(output, reply.body);
  });
}

const withFate = (lines, fate) => lines.filter((line) => line.fate === fate);

test("shown lines and gaps together are exactly the output", () => {
  const fates = new Set();
  check(100, occasions, (occasion) => {
    for (const { fate } of runTwice(occasion).flat()) fates.add(fate);
  });
  assert.deepEqual([...fates].sort(), ["alike", "as before", "omitted", "shown"]);
});

test("every line of an alike gap has the form of one that was shown, and is no data, warning or failure", () => {
  check(100, occasions, (occasion) => {
    for (const lines of runTwice(occasion)) {
      const shown = new Set(withFate(lines, "shown").map(({ kind }) => kind));
      for (const { kind, text } of withFate(lines, "alike"))
        assert.ok(kind === "blank" || (shown.has(kind) && ![undefined, "code", "warn"].includes(kind)), text);
    }
  });
});

test("every line as before was shown to this reader but for its times, and names no failure", () => {
  const timeless = ({ text }) => text.replace(/^[\d:]{8}|\d+ms/g, "");
  check(100, occasions, (occasion) => {
    const [first, second] = runTwice(occasion);
    const known = new Set(withFate(first, "shown").map(timeless));
    assert.deepEqual(withFate(first, "as before"), []);
    for (const line of withFate(second, "as before"))
      assert.ok(known.has(timeless(line)) && !line.text.startsWith("✖") && line.kind !== "code", line.text);
  });
});

test("an explanation is as before only under the same failure, in the last run, with the same values", () => {
  const why = (value) =>
    times(5, (n) => `    the column ${"vwxyz"[n - 1]} should hold ${n === 1 ? value : "7s"} in all`);
  const lastOf = (...runs) =>
    runs.reduce(({ told }, lines) => condensed(["RUN cart", ...lines, "Tests: 1 failed"], { exitCode: 1, told }), {})
      .body;
  const tax = ["✖ tax", ...why("5s")];
  assert.equal(lastOf(tax, tax), "RUN cart\n✖ tax\n[lines 3-7 as before]\nTests: 1 failed");
  assert.match(lastOf(tax, ["✖ tax", ...why("6s")]), /6s/);
  assert.match(lastOf(tax, ["✖ fee", ...why("5s")]), /5s/);
  assert.match(lastOf(tax, ["✖ tax", ...why("6s")], tax), /5s/);
});

test("what a reader was told takes bounded room", () => {
  let told;
  for (let run = 0; run < 20; run++)
    ({ told } = condensed(
      times(300, (n) => `${"x".repeat(run)} = ${n};`.repeat(3)),
      { told },
    ));
  assert.equal(told.replies.length, 4);
  assert.ok(told.replies.join("").length <= 4 * 11_000);
});

test("a banner that a failing run left out is left out of the passing one, unless it changed", () => {
  const banner = [
    "session starts",
    ...times(5, (n) => `the plugin called ${"abcde"[n - 1]} is loaded from its folder`),
  ];
  const tests = times(300, (n) => `test_cart.py::test_${n} PASSED`);
  const { told, body } = condensed([...banner, ...tests, "FAILED test_tax", "1 failed"], { exitCode: 1 });
  assert.doesNotMatch(body, /plugin/);
  const passing = condensed([...banner, "using another config", ...tests, "301 passed"], { told }).body;
  assert.match(passing, /^session starts\n\[lines 2-6 omitted\]\nusing another config\n/);
});
