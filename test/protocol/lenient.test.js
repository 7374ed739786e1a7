import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as v from "valibot";
import { CallError } from "../../src/protocol/errors.ts";
import { readToolCall } from "../../src/protocol/lenient.ts";
import { ToolRequest } from "../../src/protocol/requests.ts";
import { seeded } from "../support/terminal-text.js";

const read = (input) => JSON.parse(JSON.stringify(readToolCall(input).request));

test("arguments are read as models send them", () => {
  const cases = [
    [
      { action: "stream", id: 7, lines: "30", since_last: "False", from: 0, grep: "", until: null },
      { action: "stream", id: "7", since_last: false, lines: 30 },
    ],
    [
      { action: " START ", timeout: 30_000, cols: "0", keys: "Enter", id: "x" },
      { action: "start", timeout: 30, keys: "Enter" },
    ],
    [
      { action: "stdin", id: "a", timeout: "0", keys: ["Down", 1], data: 42 },
      { action: "stdin", id: "a", data: "42", keys: ["Down", "1"], timeout: 0 },
    ],
    [
      { action: "stdin", id: "a", keys: "1", timeout: 999.5 },
      { action: "stdin", id: "a", keys: "1", timeout: 999.5 },
    ],
    [{ args: { action: "list" } }, { action: "list" }],
    [{ args: '{"action":"stop","id":"a"}' }, { action: "stop", id: "a" }],
    [
      { action: "start", args: '["ls","-l"]', env: '{"A":1}' },
      { action: "start", env: { A: "1" }, args: ["ls", "-l"] },
    ],
  ];
  for (const [input, expected] of cases) assert.deepEqual(read(input), expected);
});

test("an unknown argument gets a note only where it looks like a slip", () => {
  const notes = (extra) => readToolCall({ action: "stream", id: "a", ...extra }).notes;
  assert.deepEqual(notes({ sinceLast: true, untill: "x", lnies: 3 }), [
    "ignored sinceLast: use since_last",
    "ignored untill: use until",
    "ignored lnies: use lines",
  ]);
  assert.deepEqual(notes({ wait_for_previous: true, description: "x", command: "of another action" }), []);
});

test("any arguments give a valid request or a one-line refusal", () => {
  const names = [
    ...new Set(ToolRequest.options.flatMap(({ entries }) => Object.keys(entries))),
    "constructor",
    "__proto__",
    "cmd",
  ];
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.json({ maxDepth: 1 }),
    fc.constantFrom("", "0", "1e999", "true", "a\nb", -1, 0.5),
  );
  const action = fc.constantFrom(...ToolRequest.options.map(({ entries }) => entries.action.literal));
  const input = fc.tuple(
    action,
    fc.dictionary(fc.oneof(fc.constantFrom(...names), fc.string()), value, { maxKeys: 4 }),
  );
  fc.assert(
    fc.property(
      fc.oneof({ arbitrary: input.map(([name, rest]) => ({ action: name, ...rest })), weight: 9 }, fc.jsonValue()),
      (given) => {
        try {
          const { request, notes } = readToolCall(given);
          assert.ok(v.is(ToolRequest, JSON.parse(JSON.stringify(request))));
          for (const note of notes) assert.match(note, /^[\w ?:-]+$/);
        } catch (error) {
          assert.ok(error instanceof CallError && !error.message.includes("\n"), error);
        }
      },
    ),
    seeded(3000),
  );
});

test("another action's argument gets a note where the caller may believe that it worked", () => {
  const notes = (input) => readToolCall(input).notes;
  assert.deepEqual(notes({ action: "stream", id: "a", data: "y", keys: [] }), ["ignored data: use stdin"]);
  assert.deepEqual(notes({ action: "stream", name: "dev", grep: "x" }), ["ignored name: use id"]);
  assert.deepEqual(notes({ action: "start", command: "seq 50", from: 40 }), ["ignored from: use stream"]);
  assert.deepEqual(notes({ action: "start", command: "seq 50", from: 0 }), []);
  assert.deepEqual(readToolCall({ action: "stdin", id: "t1", data: "rm a", cwd: "sub" }).notes, [
    "ignored cwd: use cd",
  ]);
});
