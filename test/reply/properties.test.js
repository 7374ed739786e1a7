import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { runOf, sliceRuns } from "../../src/protocol/runs.ts";
import { diff } from "../../src/reply/diff.ts";
import { render } from "../../src/reply/render.ts";
import { rowText } from "../../src/reply/rows.ts";

const check = (numRuns, ...property) => fc.assert(fc.property(...property), { seed: 4, numRuns });
const SESSION = { id: "t1", state: "exit", exitCode: 1, pid: 1, command: "x", cwd: "/", cols: 80, rows: 24 };
const replyTo = (parts, session = SESSION) => render({ kind: "session", session, parts }, { uncut: false, notes: [] });
const bodyLines = (parts) => replyTo(parts).body.split("\n");

const piece = fc.constantFrom("a", "word ", "  ", "é", "€", "漢", "🚀", "e\u0301", "7");
const short = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join("").trimEnd());
const long = fc.tuple(short, fc.nat(1500)).map(([text, times]) => text.repeat(times));
const failing = fc
  .tuple(
    fc.constantFrom("error: ", "a.c:1: error: ", "Traceback (most recent call last):", "  at ", "E   ", "failed "),
    short,
  )
  .map((words) => words.join(""));
const logLine = fc.oneof({ arbitrary: short, weight: 20 }, { arbitrary: failing, weight: 6 }, long);
/** Lines with repeats among them, in runs as the log's store holds them. */
const logs = fc
  .tuple(
    fc.array(fc.tuple(logLine, fc.constantFrom(1, 1, 1, 2, 9)), { minLength: 1, maxLength: 400, size: "max" }),
    fc.nat(1e9),
    fc.constantFrom(3, 97),
  )
  .map(([groups, dropped, size]) => {
    const texts = groups.flatMap(([text, times]) => Array(times).fill(text));
    const runs = [];
    for (let at = 0; at < texts.length; at += size) runs.push(runOf(dropped + 1 + at, texts.slice(at, at + size)));
    return { texts, runs, first: dropped + 1 };
  });

function unfolded(line) {
  const [, blanks] = /^\[blank x(\d+)\]$/.exec(line) ?? [];
  const [, text, count] = /^(.*) \[x(\d+)\]$/.exec(line) ?? [line, line, 1];
  return blanks ? Array(Number(blanks)).fill("") : Array(Number(count)).fill(text);
}

const CUT = /^(.*)\[line (\d+) cut at column (\d+) of \d+\]$/;
const GAP = /^\[lines (\d+)-(\d+) omitted\]$/;

test("paging yields every kept line exactly once", () => {
  check(40, logs, ({ texts, runs, first }) => {
    const pageAt = (from, to, column) =>
      bodyLines([{ kind: "page", runs: sliceRuns(runs, from, to), keep: "start", column }]);
    const finish = (line) => {
      const [, head, number, column] = CUT.exec(line) ?? [];
      return head === undefined ? line : head + finish(pageAt(Number(number), Number(number), Number(column))[0]);
    };
    const seen = [];
    for (let from = first; from; ) {
      const lines = pageAt(from);
      from = Number(GAP.exec(lines.at(-1))?.[1]);
      seen.push(...(from ? lines.slice(0, -1) : lines).flatMap(unfolded).map(finish));
    }
    assert.deepEqual(seen, texts);
  });
});

test("a digest accounts for every line: it is shown as it is, cut with a mark, or in a marked gap", () => {
  check(150, logs, ({ texts, runs, first }) => {
    let next = first;
    for (const line of bodyLines([{ kind: "log", runs }]).flatMap(unfolded)) {
      if (/^\[\d+ more (like it|errors)/.test(line)) continue;
      const [, from, to] = GAP.exec(line) ?? [];
      const [, head, number, column] = CUT.exec(line) ?? [];
      if (from) assert.equal(Number(from), next);
      else if (number) assert.deepEqual([head, Number(number)], [texts[next - first].slice(0, column - 1), next]);
      else assert.equal(line, texts[next - first]);
      next = (to ? Number(to) : next) + 1;
    }
    assert.equal(next, first + texts.length);
  });
});

const rowOf = (text, marked) => ({
  text,
  wrapped: false,
  highlights: marked && text ? [{ start: 0, end: text.length }] : [],
});
const screenOf = (rows) => ({ cols: 80, alternate: true, rows, cursor: { row: 1, col: 1, visible: true } });
const rowTexts = fc.oneof(
  short,
  fc.constantFrom("", "", "~", "3|x", "│ box │", "────────"),
  fc.nat(99).map((n) => `a longer row, number ${n}`),
);
const row = fc.tuple(rowTexts, fc.constantFrom(false, false, false, true)).map((made) => rowOf(...made));
/** A screen, and what becomes of it when part of it scrolls and some rows are written anew. */
const screenPairs = fc.integer({ min: 1, max: 30 }).chain((height) => {
  const y = fc.nat(height - 1);
  const edits = fc.array(fc.tuple(y, row), { maxLength: 2 * height, size: "medium" });
  return fc
    .tuple(fc.array(row, { minLength: height, maxLength: height }), y, y, fc.integer({ min: -5, max: 5 }), edits)
    .map(([old, a, b, by, changes]) => {
      const inside = (n) => n >= Math.min(a, b) && n <= Math.max(a, b);
      const rows = old.map((each, n) => (!inside(n) ? each : inside(n + by) ? old[n + by] : rowOf("")));
      for (const [n, each] of changes) rows[n] = each;
      return [screenOf(old), screenOf(rows)];
    });
});

/** What a reader does with a reply, by the rules in docs/replies.md. */
function applied(old, body) {
  const lines = body ? body.split("\n") : [];
  const SCROLL = /^\[(?:rows (\d+)-(\d+) )?scrolled (up|down) (\d+)\]$/;
  const isDiff = lines.every((line) => /^\d+\|/.test(line) || SCROLL.test(line));
  let rows = isDiff ? [...old] : old.map(() => "");
  let y = 0;
  for (const line of lines) {
    const [scroll, top = 1, bottom = rows.length, way, count] = SCROLL.exec(line) ?? [];
    const inside = (n) => n + 1 >= top && n + 1 <= bottom;
    const by = way === "up" ? Number(count) : -count;
    if (scroll) rows = rows.map((text, n) => (!inside(n) ? text : inside(n + by) ? rows[n + by] : ""));
    else {
      const [, number, text] = /^(?:(\d+)\|)?(.*)$/.exec(line);
      if (number) y = number - 1;
      for (const each of unfolded(text)) rows[y++] = each;
    }
  }
  return rows;
}

test("a diff applied to the previous screen gives the current one", () => {
  const forms = new Set();
  check(3000, screenPairs, ([before, screen]) => {
    const { body } = replyTo([{ kind: "repaint", screen, before, from: 1 }]);
    assert.deepEqual(applied(before.rows.map(rowText), body), screen.rows.map(rowText), body);
    forms.add(/scrolled/.test(body) ? "scroll" : /^(\d+\|.*\n?)*$/.test(body) ? "rows" : "whole");
  });
  assert.equal(forms.size, 3);
});

test("another dialog in the same frame is not told as a scroll", () => {
  const dialog = (text) => ["Settings of the outgoing mail relay", "-".repeat(40), text, "=".repeat(40)];
  const lines = diff([...dialog("Host"), "", ""], ["", "", ...dialog("Port")]);
  assert.deepEqual(lines, ["1|", "2|", ...dialog("Port").map((text, n) => `${n + 3}|${text}`)]);
});

test("compaction never touches a letter or a digit", () => {
  const parts = fc.constantFrom(
    "│",
    "┌",
    "┐",
    "─────",
    " ",
    "a",
    "aaaaaa",
    "0000",
    "=".repeat(30),
    "_".repeat(30),
    "漢",
  );
  check(1000, fc.array(parts), (pieces) => {
    const words = (text) => text.match(/[\p{L}\p{N}]+/gu);
    assert.deepEqual(words(rowText(rowOf(pieces.join("")))), words(pieces.join("")));
  });
});

const wideRows = fc.array(
  fc.oneof(
    row,
    long.map((text) => rowOf([...text].slice(0, 1000).join(""))),
  ),
  { minLength: 1, maxLength: 120, size: "max" },
);
const keep = fc.constantFrom("start", "end");
const matchesIn = ({ texts, first }) =>
  texts.map((text, n) => ({ line: first + n, text, index: [...text].slice(0, text.length / 3).join("").length }));
const bodies = fc.oneof(
  logs.map(({ runs, first }) => [
    { kind: "gone", first: 1, last: first - 1 },
    { kind: "log", runs },
  ]),
  fc
    .tuple(logs, keep, fc.nat(3000))
    .map(([{ runs }, keep, column]) => [{ kind: "page", runs, keep, column: column + 1 }]),
  fc.tuple(logs, keep, fc.integer({ min: 1, max: 20 })).map(([log, keep, sessions]) => {
    const matches = matchesIn(log);
    return Array.from({ length: sessions }, (_, n) => ({
      kind: "matches",
      matches: matches.map((match) => ({ id: `${"n".repeat(60)}${n}`, ...match })),
      keep,
      more: 9,
    }));
  }),
  fc
    .tuple(wideRows, fc.option(fc.integer({ min: 1, max: 200 }), { nil: undefined }))
    .map(([rows, last]) => [{ kind: "screen", screen: screenOf(rows), last }]),
  fc.tuple(logs, wideRows, fc.boolean()).map(([{ runs }, rows, again]) => [
    { kind: "log", runs },
    { kind: "repaint", screen: screenOf(rows), before: again ? screenOf(rows.toReversed()) : undefined, from: 1 },
  ]),
  wideRows.map((rows) => [
    { kind: "screen-matches", matches: rows.map(({ text }, n) => ({ row: n + 1, col: 1, text })) },
  ]),
  fc
    .tuple(long, long)
    .map((texts) => [{ kind: "raw", text: texts.join(""), goneBytes: 1e9, earlierBytes: 1e7, laterBytes: 1e7 }]),
);

test("no reply passes the cap or splits a character", () => {
  const session = { ...SESSION, id: "n".repeat(64), ports: [3000, 3001], noMatch: true, stillRunning: 12 };
  check(400, bodies, (parts) => {
    const { body, status } = replyTo(parts, session);
    assert.ok(Buffer.byteLength(`${body}\n${status}`) <= 8000);
    assert.ok(body.isWellFormed() && !body.includes("\ufffd"));
  });
});
