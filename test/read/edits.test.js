// Telling an edit that a run lacks from what other programs write.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Edits } from "../../src/read/edits.ts";

/** A run from second `n` to a second later, with files changed so many milliseconds after its start. */
function look(n, files) {
  const began = n * 1000;
  const changes = Object.entries(files).map(([path, after]) => ({ path, at: began + after }));
  const runs = { rests: [{ from: began - 5000, to: began }], beganAt: began };
  return { changes, runs, outputAt: began + 1000, calledAt: began + 3000 };
}

test("a file that a server writes beside the edits is not taken for a source", () => {
  const edits = new Edits();
  edits.learn(look(10, { "src/a.ts": -100 }), 14_000);
  edits.learn(look(20, { "data.json": -300, "src/a.ts": -100 }), 24_000);
  assert.equal(edits.missed(look(30, { "src/a.ts": -100, "data.json": 500 })), undefined);
  assert.equal(edits.missed(look(30, { "data.json": 500 })), undefined);
  assert.deepEqual(edits.missed(look(30, { "src/b.ts": 500 })), { path: "src/b.ts", at: 30_500, during: true });
  assert.deepEqual(edits.missed(look(30, { "README.md": 2000 })), { path: "README.md", at: 32_000, during: false });
});

test("a source's missed edit is told until the next run begins", () => {
  const edits = new Edits();
  edits.learn(look(10, { "a.ts": -100, "b.ts": 500 }), 14_000);
  assert.equal(edits.missed(look(10, {}))?.path, "b.ts");
  assert.equal(edits.missed(look(20, {})), undefined);
});

/** Edits that know `src/a.js` for a source. The first run wrote the given files during a wait. */
function knowing(...written) {
  const edits = new Edits();
  edits.learn({ ...look(5, Object.fromEntries(written.map((path) => [path, 500]))), calledAt: 0 }, 7000);
  edits.learn(look(10, { "src/a.js": -100 }), 14_000);
  return edits;
}

test("a source that was once saved during a wait, or reported, is still a source", () => {
  const edits = knowing("src/b.js");
  assert.equal(edits.missed(look(20, { "src/a.js": -100, "src/b.js": 2000 }))?.during, false);
  for (const n of [30, 40, 50]) {
    const savedTwice = look(n, { "src/b.js": 500 });
    assert.equal(edits.missed(savedTwice)?.path, "src/b.js");
    edits.learn(savedTwice, n * 1000 + 4000);
  }
  edits.learn(look(60, { "src/b.js": -100 }), 64_000);
  assert.equal(edits.missed(look(70, { "src/a.js": -100, "src/b.js": 500 }))?.path, "src/b.js");
});

test("a file that each run generates among the sources is no edit", () => {
  const edits = knowing("src/routes.js");
  assert.equal(edits.missed(look(20, { "src/a.js": -100, "src/routes.js": 500 })), undefined);
  assert.equal(edits.missed(look(20, { "src/a.js": 300, "src/routes.js": 500 }))?.path, "src/a.js");
});

test("a test that is edited after its source is an edit, and what is built from the source is not", () => {
  const edits = knowing("build/index.js");
  const after = (path) => edits.missed(look(20, { "src/a.js": -100, [path]: 500 }))?.path;
  assert.equal(after("test/a.test.js"), "test/a.test.js");
  edits.learn(look(15, { "src/a.js": -100, "test/a.test.js": 500 }), 19_000);
  assert.equal(after("test/a.test.js"), "test/a.test.js");
  for (const path of ["build/chunk.js", "lib/a.js", "report.xml"]) assert.equal(after(path), undefined, path);
});

test("a source that is saved while the call waits is an edit, and any other file is not", () => {
  const during = (path) => ({ ...look(20, { [path]: 500 }), calledAt: 20_200 });
  const edits = knowing();
  assert.equal(edits.missed(during("src/a.js"))?.path, "src/a.js");
  assert.equal(edits.missed(during("src/chunk-7f3a.js")), undefined);
});

test("a test that was once saved during a wait is known again when it sets a run off", () => {
  const edits = knowing("test/a.test.js");
  assert.equal(edits.missed(look(20, { "test/a.test.js": 500 }))?.path, "test/a.test.js");
  edits.learn(look(20, { "test/a.test.js": -100 }), 24_000);
  assert.equal(edits.missed(look(30, { "src/a.js": -100, "test/a.test.js": 500 }))?.path, "test/a.test.js");
});

test("a file that a server keeps saving among the sources is reported once", () => {
  const edits = knowing("src/state.js");
  const saved = (n) => look(n, { "src/a.js": -100, "src/state.js": 2000 });
  edits.learn(saved(20), 24_000);
  assert.equal(edits.missed(saved(30)), undefined);
});

test("what a compiler writes before its first word has not set the run off", () => {
  const edits = new Edits();
  edits.learn(look(10, { "a.js": -20, "a.ts": -300 }), 14_000);
  assert.equal(edits.missed(look(20, { "a.ts": -300, "a.js": 500, "lib/a.d.ts": 500 })), undefined);
});

test("a file that is always saved twice is told of each time, though it is never seen to set a run off", () => {
  const edits = new Edits();
  for (const n of [10, 20, 30]) {
    assert.equal(edits.missed(look(n, { "a.js": 500 }))?.path, "a.js");
    edits.learn(look(n, { "a.js": 500 }), n * 1000 + 4000);
  }
});

const inWait = (n) => ({ ...look(n, { "src/b.js": -100, "src/a.js": 500 }), calledAt: n * 1000 });
const dropped = look(40, { "src/b.js": -100, "src/a.js": 500 });

test("a file that has set a run off alone stays a source, however often it is saved during a wait", () => {
  const edits = knowing();
  for (const n of [20, 25, 30]) edits.learn(inWait(n), n * 1000 + 4000);
  assert.equal(edits.missed(dropped)?.path, "src/a.js");
});

test("a file that was only saved beside a source is output after it is written during two waits", () => {
  const edits = new Edits();
  edits.learn(look(10, { "src/b.js": -110, "src/a.js": -100 }), 14_000);
  edits.learn(inWait(20), 24_000);
  assert.equal(edits.missed(dropped)?.path, "src/a.js");
  edits.learn(inWait(30), 34_000);
  assert.equal(edits.missed(dropped), undefined);
});

test("each file of one edit is a source", () => {
  const edits = new Edits();
  edits.learn(look(10, { "README.md": -110, "src/a.js": -100 }), 14_000);
  assert.equal(edits.missed(look(20, { "README.md": -100, "src/a.js": 500 }))?.path, "src/a.js");
});

test("a folder that the watcher is seen to ignore is reported once", () => {
  const edits = knowing();
  const both = (n) => look(n, { "src/a.js": -100, "test/a.test.js": 2000 });
  assert.equal(edits.missed(both(20))?.path, "test/a.test.js");
  edits.learn(both(20), 24_000);
  assert.equal(edits.missed(both(30)), undefined);
});

test("nothing is learned of a run that is over within a tick of the files' clock", () => {
  const edits = new Edits();
  edits.learn({ ...look(10, { "a.js": -2, "a.ts": -2 }), outputAt: 10_004 }, 14_000);
  assert.equal(edits.missed(look(20, { "a.ts": -100, "a.js": 500 })), undefined);
});

/** A look at a run that a save of `a.js` has set off. The file was last read so many milliseconds after that save. */
function savedAndRead(n, afterMs) {
  const seen = look(n, { "a.js": -5 });
  return { ...seen, changes: seen.changes.map((change) => ({ ...change, readAt: change.at + afterMs })) };
}

test("a save that the run has not read is missed, though it came before the run's first words", () => {
  const edits = new Edits();
  edits.learn(savedAndRead(10, 3), 14_000);
  assert.equal(edits.missed(savedAndRead(20, 3)), undefined);
  assert.equal(edits.missed(savedAndRead(20, -4))?.during, true);
  edits.learn(savedAndRead(20, 0), 24_000);
  assert.equal(edits.missed(look(20, {}))?.path, "a.js");
  assert.equal(edits.missed(savedAndRead(30, 3)), undefined);
});

test("reads count only while the runs are seen to read the file", () => {
  for (const earlier of [[-60_000], [2000], [3, -4]]) {
    const edits = new Edits();
    for (const [n, afterMs] of earlier.entries()) edits.learn(savedAndRead(10 * n + 10, afterMs), 10_000 * n + 14_000);
    assert.equal(edits.missed(savedAndRead(30, -4)), undefined, `${earlier}`);
  }
});

test("a file that is only read on request is not missed for being unread", () => {
  const edits = new Edits();
  edits.learn(savedAndRead(10, 500), 14_000);
  assert.equal(edits.missed(savedAndRead(20, -9500)), undefined);
  const replaced = savedAndRead(20, 0);
  replaced.changes[0].madeAt = replaced.changes[0].readAt;
  assert.equal(edits.missed(replaced), undefined);
});
