import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { History } from "../../../src/terminal/log/history.ts";

const SIZE = { cols: 80, rows: 24 };
const textOf = (events) => [...events].map(({ text = "" }) => text).join("");

test("output close together shares a time, and a resize splits it", () => {
  const history = new History(1024, SIZE);
  history.append(Buffer.from("a"), 0);
  history.append(Buffer.from("b"), 4);
  history.resized({ cols: 100, rows: 30 }, 5);
  history.append(Buffer.from("c"), 6);
  history.append(Buffer.from("d"), 500);
  history.resized(SIZE, 600);
  assert.deepEqual(
    [...history.replay().events],
    [
      { time: 0, text: "ab" },
      { time: 5, cols: 100, rows: 30 },
      { time: 6, text: "c" },
      { time: 500, text: "d" },
      { time: 600, ...SIZE },
    ],
  );
});

test("a replay is not changed by later output", () => {
  const history = new History(8, SIZE);
  history.append(Buffer.from("12345678"), 0);
  const { events } = history.replay();
  history.append(Buffer.from("abcdefgh"), 100);
  assert.equal(textOf(events), "12345678");
});

test("a replay has each whole character that is kept, at the size in force when it came", () => {
  const step = fc.oneof(fc.string({ unit: fc.constantFrom("a", "é", "日", "😀"), minLength: 1 }), fc.nat(200));
  const property = fc.property(fc.array(step), fc.integer({ min: 1, max: 80 }), fc.nat(20), (steps, capacity, gap) => {
    const history = new History(capacity, SIZE);
    const written = [];
    let { cols } = SIZE;
    let time = 0;
    for (const each of steps) {
      if (typeof each === "number") {
        cols = each + 2;
        history.resized({ cols, rows: 24 }, time);
        continue;
      }
      let offset = history.ring.end;
      for (const char of each) {
        written.push({ char, cols, offset });
        offset += Buffer.byteLength(char);
      }
      for (const byte of Buffer.from(each)) {
        time += gap;
        history.append(Buffer.of(byte), time);
      }
    }
    const replay = history.replay();
    const seen = [];
    let size = replay.cols;
    let last = 0;
    for (const event of replay.events) {
      assert.ok(event.time >= last);
      last = event.time;
      size = event.cols ?? size;
      for (const char of event.text ?? "") seen.push([char, size]);
    }
    const kept = written.filter(({ offset }) => offset >= replay.goneBytes);
    assert.deepEqual(
      seen,
      kept.map((each) => [each.char, each.cols]),
    );
    assert.equal(size, cols);
  });
  fc.assert(property, { seed: 6, numRuns: 500 });
});

test("timestamps stay bounded in a long session, and no byte goes with them", () => {
  const history = new History(1024 * 1024, SIZE);
  let all = "";
  for (let n = 0; n < 300_000; n++) {
    all += n % 10;
    history.append(Buffer.from(String(n % 10)), n * 10);
  }
  const events = [...history.replay().events];
  assert.ok(events.length <= 100_000);
  assert.equal(textOf(events), all);
  assert.deepEqual(events.at(-1), { time: 2_999_990, text: "9" });
});

test("a flood under one timestamp comes in pieces", () => {
  const history = new History(1024 * 1024, SIZE);
  history.append(Buffer.from("日".repeat(200_000)), 0);
  const events = [...history.replay().events];
  assert.ok(events.length > 5);
  assert.equal(textOf(events), "日".repeat(200_000));
});
