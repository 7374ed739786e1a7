// Data that one command of a line lists, beside another's failure.

import assert from "node:assert/strict";
import { test } from "node:test";
import { listersIn } from "../../src/input/command-line.ts";
import { connected } from "../support/sandbox.js";
import { needs } from "../support/system.js";
import { bodyFor, times } from "./support.js";

const source = (count) =>
  times(count, (n) => [`def price_${n}(cart):`, `    # cannot be below ${n}`, `    return cart.total * ${n}`]).flat();
const passes = times(150, (n) => `test_a.py::test_${"abcdefg"[n % 7]}${n} PASSED`);
const failure = ["FAILED test_a.py::test_sum - assert 3 == 4", "1 failed, 150 passed in 0.20s"];

test("a command line says where it lists data", () => {
  const where = (...lines) => Object.entries(listersIn(lines) ?? {}).flatMap(([key, is]) => (is ? key : []));
  assert.deepEqual(where("cd app && sed -n '1,5p;9p' a.py; echo ---; pytest | tail -30"), ["first"]);
  assert.deepEqual(where("make", "git diff | head -50"), ["last"]);
  assert.deepEqual(where("cat a.py; grep -n 'exit|x' b.py 2>/dev/null"), ["first", "last", "only"]);
  assert.deepEqual(where("set -e; for f in a b; do cat $f; done; tsc --pretty false"), ["first"]);
  assert.deepEqual(where("cat > a.py <<'E'\nreturn 1\nE\npytest; (git --no-pager show) || true"), ["last"]);
  assert.deepEqual(where("ls src; cat a.py; pytest; git status; ls"), ["first", "last"]);
  assert.deepEqual(where("ls -l; ls nope"), ["only"]);
  for (const line of [
    "make && ls",
    "echo y | sh run && ls",
    "find . -exec sh {} +",
    "cat in | ./solve",
    "sed -i s/a/b/ a.c; make",
    "cat a >b; make",
    "cat build.log; exit 1",
  ])
    assert.deepEqual(where(line), [], line);
});

test("source before or after a failure comes whole, with the failure", () => {
  for (const [lines, command, exitCode] of [
    [[...source(60), ...passes, ...failure], "cat a.py; pytest", 1],
    [[...source(60), ...passes, ...failure], "cat a.py; pytest | cat", 0],
    [[...passes, ...failure, ...source(60)], "pytest; cat a.py", 0],
  ]) {
    const body = bodyFor(lines, { exitCode, facts: { lists: listersIn([command]) } });
    for (const part of [source(60), failure]) assert.ok(body.includes(part.join("\n")), body);
    assert.match(body, /alike\]/);
  }
});

test("so does a list of changed files after it", () => {
  const lists = listersIn(["pytest; git status"]);
  for (const lead of ["\t", "\tmodified:   ", "?? "]) {
    const files = times(60, (n) => `${lead}${"abcdefg"[n % 7]}${n * 13}.py`);
    assert.ok(bodyFor([...passes, ...failure, ...files], { facts: { lists } }).endsWith(files.join("\n")), lead);
  }
});

test("of a long source the first page comes, and the failure still does", () => {
  const lines = [...source(300), ...passes, ...failure];
  const body = bodyFor(lines, { exitCode: 1, facts: { lists: listersIn(["cat a.py; pytest"]) } });
  assert.ok(body.startsWith(source(60).join("\n")) && body.endsWith(failure.join("\n")), body);
});

test("neither a build's warnings nor its rows are the file of a command beside it", () => {
  const warning = (n) => [
    `w.c:${n}:9: warning: unused variable 'v${n}'`,
    `   ${n} |     int v${n};`,
    "      |         ^~",
  ];
  const rows = times(400, (n) => `${n},cart,${(n * 37) % 101}`);
  const bodyOf = (lines, command, exitCode) => bodyFor(lines, { exitCode, facts: { lists: listersIn([command]) } });
  const built = bodyOf([...times(120, warning).flat(), ...source(20)], "make; cat a.py", 0);
  assert.ok(
    built.endsWith(`${source(20).join("\n")}\n[120 warnings: 117 more from line 10]`) && built.length < 3000,
    built,
  );
  assert.ok(bodyOf([...rows, ...rows, "kein Platz"], "./report && cat out", 1).length < 3000);
});

test("prose is told from the next program's output by the pause between them", () => {
  const prose = times(80, (n) => `${"So the cart keeps its items".slice(n % 9)} until ${"they are paid".slice(n % 7)}`);
  const arrivals = [1, 81].map((line, n) => ({ line, at: n * 300 }));
  const facts = { lists: listersIn(["cat README; pytest"]), arrivals };
  assert.ok(bodyFor([...prose, ...passes, ...failure], { exitCode: 1, facts }).startsWith(prose.join("\n")));
});

test(
  "a search that finds nothing, or a failed run, does not cut up the file before it",
  needs("python3"),
  async (t) => {
    const { start, type, write } = await connected(t, { TERSETERM_CONDENSE: "on" });
    const text = source(90).join("\n");
    write("a.py", `${text}\n${text}\n`);
    const reply = await start("cat a.py; grep -n discount a.py", { timeout: 50 });
    assert.ok(reply.startsWith(text), reply);
    assert.match(reply, /^[^[]*\[lines \d+-540 omitted\]\n\[t1 exit 1\]$/);
    await start("bash --norc", { name: "sh", timeout: 50 });
    for (const _ of ["first run", "rerun"]) {
      const failed = await type("sh", "head -270 a.py; python3 -c 'print(1 / 0)'\r", { timeout: 50 });
      assert.ok(failed.startsWith(text), failed);
      assert.match(failed, /ZeroDivisionError: division by zero\n\[ready, status 1\]$/);
    }
  },
);
