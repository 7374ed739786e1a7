import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { longestWaitSeconds, traitsOf } from "../../src/mcp/clients.ts";
import { LateCancels } from "../../src/mcp/late-cancels.ts";
import { WaitLimit } from "../../src/mcp/wait-limit.ts";
import { wholeLines } from "../../src/mcp/whole-lines.ts";
import { seeded } from "../support/terminal-text.js";

test("each client gets the wait that it allows, and only agents get condensed replies", () => {
  const facts = (name) => {
    const client = traitsOf(name);
    return [client.agent, longestWaitSeconds(client, false), longestWaitSeconds(client, true)];
  };
  assert.deepEqual(facts("claude-code"), [true, 695, 695]);
  assert.deepEqual(facts("codex-mcp-client"), [true, 295, 295]);
  assert.deepEqual(facts("gemini-cli-mcp-client"), [true, 595, 595]);
  assert.deepEqual(facts("opencode"), [true, 55, 455]);
  for (const name of ["claude-ai", "cursor-vscode", "Visual Studio Code - Insiders", "Cline", "Zed", "goose-cli"])
    assert.deepEqual(facts(name), [true, 55, 55], name);
  for (const name of ["mcp-inspector", "zedekiah", "constructor", "", undefined])
    assert.deepEqual(facts(name), [false, 55, 55], name);
});

test("a timeout that was cut or read as milliseconds is noted only if it ended the wait", () => {
  const note = (timeout, inMs, elapsedMs, session) =>
    new WaitLimit({ action: "stdin", timeout }, 55, inMs).noteAfter(elapsedMs, { kind: "session", session });
  assert.equal(note(180, false, 55_001, { state: "running" }), "timeout cut to 55s");
  assert.equal(note(180, true, 55_001, { state: "ready", noMatch: true }), "timeout cut to 55s");
  assert.equal(note(1.2, true, 1201, { state: "running" }), "timeout read as 1.2s");
  assert.equal(note(1.2, true, 1500, { state: "exit" }), undefined);
  assert.equal(note(1.2, true, 1500, { state: "ready" }), undefined);
  assert.equal(note(180, false, 3000, { state: "quiet" }), undefined);
  assert.equal(note(30, false, 30_001, { state: "running" }), undefined);
});

test("late cancellations take back any number of replies at once, until they prove to be a habit", () => {
  const late = new LateCancels();
  let id = 0;
  const turn = (calls) => {
    const answered = Array.from({ length: calls }, () => ({ id: ++id, controller: new AbortController() }));
    for (const call of answered) late.answered(call.id, call.controller);
    for (const call of answered) late.cancelled(call.id);
    return answered.filter(({ controller }) => controller.signal.aborted).length;
  };
  assert.deepEqual([turn(5), turn(2), turn(1), turn(2)], [5, 2, 0, 0]);
  late.answered("kept", new AbortController());
  assert.deepEqual([turn(1), turn(1)], [0, 1]);
});

test("however messages are split, each comes whole or is refused by its id", () => {
  const message = fc.record({ size: fc.integer({ min: 0, max: 4000 }), idFirst: fc.boolean(), text: fc.boolean() });
  fc.assert(
    fc.property(fc.array(message, { maxLength: 6 }), fc.integer({ min: 1, max: 3000 }), (messages, step) => {
      const sent = messages.map(({ size, idFirst, text }, n) => {
        const id = text ? `call-${n}` : n;
        const params = { arguments: { id: 99, data: "é".repeat(size / 2), more: { id: 98 } } };
        return {
          id,
          line: `${JSON.stringify(idFirst ? { jsonrpc: "2.0", id, params } : { params, id, jsonrpc: "2.0" })}\n`,
        };
      });
      const refused = [];
      const lines = [];
      const feed = wholeLines(
        (line) => lines.push(String(line)),
        (id) => refused.push(id),
        2000,
      );
      const bytes = Buffer.from(sent.map(({ line }) => line).join(""));
      for (let at = 0; at < bytes.length; at += step) feed(bytes.subarray(at, at + step));
      const fits = ({ line }) => Buffer.byteLength(line) <= 2000;
      const passed = sent.filter(fits).map(({ line }) => line);
      assert.deepEqual(lines, passed);
      assert.deepEqual(
        refused,
        sent.filter((one) => !fits(one)).map(({ id }) => id),
      );
    }),
    seeded(100),
  );
});
