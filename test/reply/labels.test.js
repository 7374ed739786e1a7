// Output that another program has passed on, with a label before each line.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bodyFor, condensed, times } from "./support.js";

const WORDS = "cart tax fee user order price stock mail item rate".split(" ");
const LABELS = [
  "packages/api test:",
  "@shop/api:test:",
  "[api]",
  "api-1  |",
  "#12 3.141",
  "test\tRun tests\t2026-03-01T10:00:00.1234567Z",
];
const passes = (count) => times(count, (n) => `  ✓ ${WORDS[n % 10]} keeps its ${WORDS[Math.floor(n / 10) % 10]}`);
const failure = (got) => [
  "  ● refunds are rounded",
  "",
  ...times(4, (n) => `    the column ${"wxyz"[n - 1]} should hold ${n === 3 ? got : 7} cents`),
  "",
];
const run = (got) => [...passes(150), ...failure(got), ...passes(150), "Tests: 1 failed, 300 passed"];
const labelled = (label, lines) => lines.map((line) => `${label} ${line}`.trimEnd());

test("a label changes nothing about which lines are shown, and stays on them", () => {
  const plain = bodyFor(run(8), { exitCode: 1 }).split("\n");
  assert.ok(plain.length < 15 && plain.includes("  ● refunds are rounded"), plain.join("\n"));
  for (const label of LABELS) {
    const wanted = plain.map((line) => (/^\[lines /.test(line) ? line : labelled(label, [line])[0]));
    assert.equal(bodyFor(labelled(label, run(8)), { exitCode: 1 }), wanted.join("\n"));
  }
});

test("each source has its own example, also thousands of lines into a log", () => {
  const lines = ["api", "web", "cli"].flatMap((name) => labelled(`[${name}]`, passes(name === "cli" ? 100 : 3500)));
  const body = bodyFor([...lines, "7100 passed"]);
  assert.deepEqual(body.match(/^\[(\w+)\]/gm), ["[api]", "[web]", "[cli]"]);
});

test("one package's report is neither a repeat of another's, nor as before", () => {
  const of = (...names) => names.flatMap((name) => labelled(`${name} test:`, run(8)));
  const both = bodyFor(of("api", "web"), { exitCode: 1 });
  for (const name of ["api", "web"]) assert.ok(both.includes(`${name} test:   ● refunds`), both);
  const { told } = condensed(["start", ...of("api")], { exitCode: 1 });
  assert.match(bodyFor(["start", ...of("api")], { exitCode: 1, told }), /as before/);
  assert.doesNotMatch(bodyFor(["start", ...of("web")], { exitCode: 1, told }), /as before/);
});

test("a logger's word for an error is no label", () => {
  const errors = labelled("[ERROR]", ["the build has stopped", "", ...times(10, (n) => `  module ${WORDS[n - 1]}`)]);
  const lines = [...labelled("[INFO]", passes(200)), ...errors, ...labelled("[INFO]", passes(200))];
  assert.match(bodyFor(lines, { replyBytes: 2000 }), /^\[ERROR\] the build has stopped$/m);
});

test("nor is a status, a host or a field's name, though padded or once left empty", () => {
  for (const [usual, odd] of [
    [(n) => `200:  fetched /items/${n}`, "503:  fetched /items/77"],
    [(n) => `host${n} nginx: is running`, "host77 nginx:"],
    [(n) => `job progress: ${String(n).padStart(4)}/200`, "job progress:"],
  ]) {
    const body = bodyFor(
      times(200, (n) => (n === 77 ? odd : usual(n))),
      { ms: 9000 },
    ).split("\n");
    assert.ok(body.includes(odd) && body.length < 10, body.join("\n"));
  }
});
