// The races that only an overloaded machine shows, with made-up samples.

import assert from "node:assert/strict";
import { test } from "node:test";
import { isUnread, withWrite } from "../../src/wait/pending-input.ts";

/** Whether `text` counts as taken `ms` after it was written, by a program that has since read so many bytes. */
function taken(text, raw, { ms, read, stirred = read > 0 }) {
  const job = (bytes, activity) => ({ listener: { pid: 1 }, bytesRead: { 1: bytes }, activity });
  const pending = withWrite(undefined, { at: 0, text, raw, job: job(100, 1) });
  return !isUnread(pending, { takenAt: ms, unsentBytes: 0, job: job(100 + read, stirred ? 2 : 1) });
}

test("input that has been read is taken at once", () => {
  assert.equal(taken("3GV", true, { ms: 0, read: 3 }), true);
});

test("keys and lines that the kernel has not handed over yet are waited for, even if a timer woke the program", () => {
  for (const stirred of [false, true]) {
    assert.equal(taken("3GV", true, { ms: 400, read: 0, stirred }), false);
    assert.equal(taken("line\r", false, { ms: 400, read: 0, stirred }), false);
  }
});

test("input that nobody will read does not hold a wait", () => {
  assert.equal(taken("unfinished", false, { ms: 60, read: 0 }), true);
  assert.equal(taken("\x03", true, { ms: 30, read: 0, stirred: true }), true);
  assert.equal(taken("\x13", true, { ms: 60, read: 0 }), true);
  assert.equal(taken("flushed", true, { ms: 1100, read: 0 }), true);
});

test("what a program has read from files does not pass for a later line", () => {
  const job = (bytes) => ({ listener: { pid: 1 }, bytesRead: { 1: bytes }, activity: bytes });
  const first = withWrite(undefined, { at: 0, text: "line\n", raw: true, job: job(100) });
  const second = withWrite(first, { at: 1, text: "E\n", raw: true, job: job(900) });
  assert.equal(isUnread(second, { takenAt: 2, unsentBytes: 0, job: job(900) }), true);
  assert.equal(isUnread(second, { takenAt: 2, unsentBytes: 0, job: job(902) }), false);
});
