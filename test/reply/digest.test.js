// Real failures, buried in noise. Those of programs that the suite does not install were captured into failures/.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { bodyOf, connected, ROOT } from "../support/sandbox.js";
import { needs } from "../support/system.js";

const NOISE = "seq -f '[%g/400] Compiling src/error_handler.c' 400";
const captured = (name) => `cat ${join(ROOT, "test/reply/failures", name)}.txt; false`;
const NODE_TESTS = `import test from "node:test"; import assert from "node:assert/strict";
for (let n = 0; n < 200; n++) test("reports an error for case " + n, () => {
  if (n === 60) assert.deepEqual({ size: 12 }, { size: 13 });
  if (n === 120) null.x;
});`;

const FAILURES = {
  gcc: {
    needs: ["gcc"],
    files: { "a.h": "static int f(void) { return missing; }", "a.c": '#include "a.h"\nint main(void) { return f() }' },
    run: "gcc -c a.c",
    shows: [
      /included from a\.c:1/,
      /a\.h:1:\d+: error: .missing. undeclared.*\n.*return missing.*\n.*\^~/,
      /expected .;/,
    ],
  },
  ld: {
    needs: ["gcc"],
    files: { "a.c": "int f(void); int main(void) { return f(); }" },
    run: "gcc a.c",
    shows: [/in function .main/, /undefined reference to .f/],
  },
  "a C++ template": {
    needs: ["g++"],
    files: { "a.cpp": "#include <algorithm>\nstruct P {} v[2];\nint main() { std::sort(v, v + 2); }" },
    run: "g++ -fsyntax-only a.cpp",
    shows: [/a\.cpp:3:\d+: +required from here/, /error: no match for .operator</],
    bytes: 4000,
  },
  tsc: {
    files: { "a.ts": 'const w = { tags: [{ id: "x" }] };\nconst u: { tags: { id: number }[] } = w;\nu.tgas;' },
    run: `${join(ROOT, "node_modules/.bin/tsc")} --noEmit --lib es5 a.ts`,
    shows: [/a\.ts:2:7 - error TS2322/, /Type 'string' is not assignable to type 'number'/, /u\.tgas;\n +~~~~/],
  },
  pytest: {
    needs: ["pytest"],
    run: `cp ${join(ROOT, "bench/workloads/test_cart.py")} . && pytest -v`,
    shows: [/_ test_discount _/, /cart = \{'prices'/, /E +KeyError: 'discount'/, /> +assert cost == 1000/],
    hides: /PASSED/,
    bytes: 2500,
  },
  "node:test": {
    files: { "a.test.mjs": NODE_TESTS },
    run: "node --test --test-reporter=spec a.test.mjs",
    shows: [/✖ .* case 60/, /\+ +size: 12\n *- +size: 13/, /✖ .* case 120/, /reading 'x'/, /a\.test\.mjs:4/],
    hides: /✔/,
    bytes: 2500,
  },
  TAP: {
    files: { "a.test.mjs": NODE_TESTS },
    run: "node --test --test-reporter=tap a.test.mjs",
    shows: [/not ok 61/, /size: 12/, /not ok 121/, /reading 'x'/],
    bytes: 2500,
  },
  npm: {
    needs: ["npm"],
    files: { "package.json": "{}" },
    run: "npm run nope --no-update-notifier",
    shows: [/Missing script: "nope"/, /To see a list of scripts/],
  },
  "chained Python exceptions": {
    needs: ["python3"],
    files: { "a.py": 'try: {}["port"]\nexcept KeyError as e: raise RuntimeError("bad config\\nsee app.ini") from e' },
    run: "python3 a.py",
    shows: [/Traceback.*\n.*line 1/, /KeyError: 'port'\n\nThe above/, /^RuntimeError: bad config\nsee app\.ini$/m],
  },
  "a Python syntax error": {
    needs: ["python3"],
    files: { "a.py": "x = 1\ndef f(:\n  pass" },
    run: "python3 a.py",
    shows: [/a\.py", line 2\n +def f\(:\n +\^\nSyntaxError/],
  },
  "endless recursion in Python": {
    needs: ["python3"],
    files: { "a.py": "def a(): b()\ndef b(): a()\na()" },
    run: "python3 a.py",
    shows: [/line 3, in <module>/, /RecursionError/],
    bytes: 2500,
  },
  "a Node error with a cause": {
    files: {
      "a.cjs": 'try { require("fs").readFileSync("nope") } catch (cause) {\nthrow new Error("no config", { cause }) }',
    },
    run: "node a.cjs",
    shows: [/a\.cjs:2\nthrow/, /^Error: no config\n +at .*a\.cjs:2/m, /\[cause\]: Error: ENOENT/],
  },
  bash: { run: "bash -c 'if then'", shows: [/syntax error near/, /`if then'/] },
  cargo: { run: captured("cargo-build"), shows: [/error\[E0308\].*\n --> src\/main\.rs:2:11/, /expected due to this/] },
  "cargo test": {
    run: captured("cargo-test"),
    shows: [/panicked at src\/lib\.rs:78.*\n.*sums differ\n +left: 77\n right: 0/],
  },
  Java: {
    run: captured("java"),
    shows: [/boot failed\n\tat M\.main/, /Caused by: .*NumberFormat/, /M\.a\(M\.java:1\) \[x61\]/],
  },
  javac: { run: captured("javac"), shows: [/cannot find symbol\n.*return y.*\n +\^\n +symbol: +variable y/] },
  valgrind: { run: captured("valgrind"), shows: [/Invalid read of size 4\n.*u\.c:2/, /Block was alloc'd at/] },
  CMake: { run: captured("cmake"), shows: [/CMake Error at CMakeLists\.txt:3/, /NopeConfig\.cmake/] },
  "words that no pattern knows": {
    run: "echo 'Datei fehlt: app.ini'; echo 'Abbruch in Zeile 7'; false",
    shows: [/Datei fehlt: app\.ini\nAbbruch in Zeile 7/],
  },
};

test("a digest shows the failure and what explains it", async (t) => {
  const { start, write } = await connected(t);
  for (const [name, failure] of Object.entries(FAILURES)) {
    await t.test(name, needs(...(failure.needs ?? [])), async () => {
      const cwd = name.replace(/\W/g, "");
      for (const [file, text] of Object.entries({ ".keep": "", ...failure.files })) write(join(cwd, file), `${text}\n`);
      const command = `${NOISE}; ${failure.run}; code=$?; ${NOISE}; exit $code`;
      const reply = await start(command, { cwd, until: "^never$", timeout: 55 });
      for (const pattern of failure.shows) assert.match(reply, pattern);
      if (failure.hides) assert.doesNotMatch(reply, failure.hides);
      assert.ok(reply.match(/Compiling src\/error_handler/g).length <= 5, reply);
      assert.ok(Buffer.byteLength(reply) <= (failure.bytes ?? 1600), reply);
    });
  }
});

test("a digest grows only with distinct errors", async (t) => {
  const { start } = await connected(t);
  const digestOf = async (command) => bodyOf(await start(command, { until: "^never$", timeout: 55 }));

  await t.test("counts of nothing and passing tests are no errors", async () => {
    const harmless = [
      "0 errors, 0 failures",
      "failed: 0",
      "ok 7 - throws Error: bad input",
      "a.c:1: warning: error: x",
    ];
    const digest = await digestOf(`seq 2000; printf '%s\\n' '${harmless.join("' '")}'; seq 2000`);
    assert.equal(digest, "1\n2\n[lines 3-4001 omitted]\n1998\n1999\n2000");
  });

  await t.test("an error that comes again is counted", async () => {
    const digest = await digestOf("for n in $(seq 300); do seq 20; echo ERROR job $n timed out; done; seq 9");
    assert.match(digest, /^ERROR job 1 timed out\n\[299 more like it\]$/m);
    assert.ok(digest.length < 200, digest);
  });

  await t.test("errors that do not fit are counted, with the line to go on from", async () => {
    const digest = await digestOf('for w in {g..z}{g..z}; do seq 5; echo "error: no module named $w"; done; seq 9');
    const shown = digest.match(/^error:/gm).length;
    assert.ok(shown > 30, digest);
    assert.ok(digest.endsWith(`[${400 - shown} more errors from line ${(shown + 1) * 6}]`), digest);
  });

  await t.test("where failures are all there is, each keeps its explanation", async () => {
    const digest = await digestOf(
      "for w in {g..z}{g..p}; do printf '● adds %s\\n\\n  Expected: 1\\n  Received: %s\\n\\n' $w $w; done",
    );
    assert.match(digest, /● adds gg\n\n {2}Expected: 1\n {2}Received: gg/);
  });

  await t.test("after a flood of errors the last one is still found", async () => {
    const digest = await digestOf("seq -f 'ERROR retry %g' 15000; echo 'fatal: disk full'; seq 9");
    assert.match(digest, /^fatal: disk full$/m);
    assert.match(digest, /\[lines \d{4}-14010 not searched for errors\]$/);
  });
});
