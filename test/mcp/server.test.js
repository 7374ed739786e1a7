import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { ON_LINUX } from "../support/load.js";
import { BUNDLE, connected, sandbox, statusOf } from "../support/sandbox.js";
import { eventually, gate, isAlive } from "../support/system.js";

/** A server driven line by line, for what a well-behaved client never does. */
function rawServer(box, args = ["mcp"]) {
  const child = spawn(process.execPath, [BUNDLE, ...args], { cwd: box.dir, env: box.env });
  box.onEnd(() => child.kill());
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  let id = 0;
  const request = async (method, params) => {
    send({ id: ++id, method, params });
    const message = JSON.parse((await lines.next()).value);
    assert.deepEqual([message.jsonrpc, message.id], ["2.0", id]);
    return message.result;
  };
  const call = async (args) => (await request("tools/call", { name: "terminal", arguments: args })).content[0].text;
  const cancelLast = (but = 0) => send({ method: "notifications/cancelled", params: { requestId: id - but } });
  return { child, lines, request, call, cancelLast };
}

test("publishes one tool with a flat schema, in at most 300 tokens", async (t) => {
  const { client } = await connected(t);
  const { tools } = await client.listTools();
  assert.deepEqual(
    tools.map(({ name }) => name),
    ["terminal"],
  );
  const { type, properties, required, ...others } = tools[0].inputSchema;
  const { action, ...plain } = properties;
  assert.deepEqual({ type, required, others }, { type: "object", required: ["action"], others: {} });
  assert.deepEqual(action.enum, ["start", "stdin", "stdout", "stream", "list", "stop", "resize"]);
  assert.equal(
    Object.keys(plain).sort().join(" "),
    "cols command cwd data from grep id keys lines name rows since_last timeout until",
  );
  for (const schema of Object.values(plain))
    assert.match(JSON.stringify(schema), /^{"type":"(string|number|boolean)"}$/);
  assert.ok(countTokens(JSON.stringify(tools)) <= 300);
  assert.match(client.getInstructions(), /instead of your shell/);
  assert.ok(countTokens(client.getInstructions()) <= 50);
});

test("a wrong call gets one line with the cause and the next step, and changes nothing", async (t) => {
  const { client, call, start, type, refused } = await connected(t);
  await start("bash --norc", { name: "dev" });
  const cases = [
    [{}, /^action is missing; use: start stdin stdout stream list stop resize$/],
    [{ action: "run" }, /^no action "run"; use: start/],
    [{ action: "stream", id: "dve" }, /^no session "dve"; running: dev$/],
    [{ action: "stdin", data: "x" }, /^id is missing; running: dev$/],
    [{ action: "stdin", id: "dev" }, /^nothing to type/],
    [{ action: "stdin", id: "dev", data: "echo typed\r", keys: "Enter Hyper" }, /^no key "Hyper"/],
    [{ action: "start", name: "dev" }, /"dev" is running/],
    [{ action: "start", name: "t7" }, /reserved/],
    [{ action: "start", name: "a]\n[ready" }, /^name cannot hold/],
    [{ action: "start", cwd: "nowhere" }, /nowhere" is no folder/],
    [{ action: "start", args: ["no-such-program"] }, /^no program "no-such-program"/],
    [{ action: "start", timeout: "soon" }, /^timeout must be/],
    [{ action: "stop", name: "dev" }, /^stop takes id, not "name"; nothing was stopped$/],
    [{ action: "resize", id: "dev" }, /^give cols, rows or both/],
  ];
  for (const [args, message] of cases) assert.match(await refused(args), message);
  await assert.rejects(client.callTool({ name: "shell", arguments: {} }), {
    code: -32602,
    message: 'MCP error -32602: no tool "shell"; use terminal',
  });
  assert.equal(await call({ action: "list" }), "dev ready bash --norc\n[1 running]");
  assert.equal(await type("dev", "echo clean\r"), "clean\n[ready]");
  assert.equal(await start("true"), "[t1 exit 0]");
});

test("each limit refuses by name", async (t) => {
  const { client, start, refused } = await connected(t);
  await start("sleep 99", { name: "s", timeout: 0 });
  const huge = { name: "terminal", arguments: { action: "stdin", id: "s", data: "x".repeat(33 * 1024 * 1024) } };
  await assert.rejects(client.callTool(huge), /a request is over the limit of 32 MiB/);
  const cases = [
    [{ action: "stdin", id: "s", data: "x".repeat(11 * 1024 * 1024) }, /^data is over the limit of 1 MiB/],
    [{ action: "stdin", id: "s", data: "x".repeat(1024 * 1024 + 1) }, /^data is over the limit of 1 MiB/],
    [{ action: "start", command: "x".repeat(100 * 1024 + 1) }, /^command is over the limit of 100 KiB/],
    [{ action: "stream", id: "s", grep: "x".repeat(1001) }, /^grep is over the limit of 1000 characters/],
    [{ action: "stream", id: "s", until: "x".repeat(1001) }, /^until is over the limit of 1000 characters/],
    [{ action: "stdin", id: "s", keys: "Down*1001" }, /^keys is over the limit of 1000/],
    [{ action: "start", cols: 1001 }, /^cols must be a whole number 2-1000$/],
    [{ action: "start", cols: 1 }, /^cols must be a whole number 2-1000$/],
    [{ action: "resize", id: "s", rows: 501 }, /^rows must be a whole number 1-500$/],
  ];
  for (const [args, message] of cases) assert.match(await refused(args), message);
});

test("a wait is cut to what clients put up with", async (t) => {
  const { start } = await connected(t, { TERSETERM_MAX_WAIT: "1" });
  assert.equal(await start("sleep 999", { timeout: 900 }, { timeout: 30_000 }), "[t1 running, timeout cut to 1s]");
  assert.equal(await start("sleep 3", { until: "never" }), "[t2 running, no match]");
  assert.equal(await start("true", { timeout: 900 }), "[t3 exit 0]");
});

test("takes terminalcp's forms", async (t) => {
  const box = sandbox(t);
  const [mine, theirs] = [await box.mcp(), await box.mcp()];
  assert.match(await mine.call({ args: { action: "start", command: "bash --norc", name: "a" } }), /\[a ready\]$/);
  assert.equal(await mine.call({ args: { action: "term-size", id: "a" } }), "[ready, 80x24]");
  assert.match(await theirs.refused({ action: "kill-server" }), /other clients have live sessions \(a\)/);
  assert.equal(await mine.call({ action: "kill-server" }), "[stopped 1, a]");
  assert.equal(await mine.start("echo again"), "again\n[t1 exit 0]");
});

for (const args of [["mcp"], ["--mcp"], []]) {
  test(`${JSON.stringify(args)} writes only JSON-RPC, and ends with its client`, async (t) => {
    const { child, lines, request, call } = rawServer(sandbox(t), args);
    const clientInfo = { name: "raw", version: "1" };
    const { serverInfo } = await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
    assert.equal(serverInfo.name, "terseterm");
    child.stdin.write("not json\n");
    assert.equal(
      await call({ action: "start", command: "printf '\\033[?9999z\\033Pjunk\\033\\\\ok'" }),
      "ok\n[t1 exit 0]",
    );
    child.stdin.end();
    assert.deepEqual(await once(child, "exit"), [0, null]);
    assert.equal((await lines.next()).done, true);
  });
}

test("in-process, it says so once, and a closed stdout ends it and its sessions", async (t) => {
  const { child, call } = rawServer(sandbox(t, { TERSETERM_DAEMON: "off" }));
  const reply = await call({ action: "start", command: "echo $$; exec sleep 99", until: "\\d\\n" });
  assert.equal(statusOf(reply), "[t1 matched, no daemon: sessions end with this server]");
  assert.equal(statusOf(await call({ action: "list" })), "[1 running]");
  child.stdout.destroy();
  child.stdin.write('{"jsonrpc":"2.0","id":99,"method":"tools/list"}\n');
  assert.deepEqual(await once(child, "exit"), [0, null]);
  await eventually("the session ends", () => !isAlive(Number.parseInt(reply, 10)));
});

test("a wait cancelled after output arrived leaves that output for the next call", async (t) => {
  const { call, start } = await connected(t);
  await start("read x; echo early; sleep 99", { timeout: 0 });
  const cancel = new AbortController();
  const waiting = call(
    { action: "stdin", id: "t1", data: "\r", until: "never", timeout: 50 },
    { signal: cancel.signal },
  );
  await eventually("the output", async () => /early/.test(await call({ action: "stream", id: "t1", lines: 5 })));
  cancel.abort();
  await assert.rejects(waiting);
  assert.match(await call({ action: "stream", id: "t1" }), /^early\n\[/m);
});

test("a cancellation that crosses its reply takes the reply back, unless the client cancels every call", async (t) => {
  const { call, cancelLast } = rawServer(sandbox(t));
  const read = { action: "stream", id: "t1" };
  assert.equal(await call({ action: "start", command: "echo once" }), "once\n[t1 exit 0]");
  const replies = [];
  for (let n = 0; n < 4; n++) {
    cancelLast();
    replies.push(await call(read));
  }
  assert.deepEqual(replies, ["once\n[exit 0]", "once\n[exit 0]", "[exit 0]", "[exit 0]"]);
});

test("a long wait sends progress to a client that asks", async (t) => {
  const { call, write } = await connected(t);
  const seen = [];
  const onprogress = ({ progress }) => {
    if (seen.push(progress) === 2) write("go", "");
  };
  const command = `${gate("go")}; echo over`;
  assert.equal(await call({ action: "start", command, timeout: 50 }, { onprogress }), "over\n[t1 exit 0]");
  assert.deepEqual(seen.slice(0, 2), [1, 2]);
});

test("opencode, which cancels every call that it has the answer to, gets each reply once", async (t) => {
  const { request, call, cancelLast } = rawServer(sandbox(t));
  const clientInfo = { name: "opencode", version: "1" };
  await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  assert.equal(await call({ action: "start", command: "echo once" }), "once\n[t1 exit 0]");
  cancelLast();
  assert.equal(await call({ action: "stream", id: "t1" }), "[exit 0]");
});

test("Claude Code is told to load the tool at once, and a server started in / works in the home folder", async (t) => {
  const box = sandbox(t);
  const { client, start } = await box.mcp({ name: "claude-code", cwd: "/" });
  assert.deepEqual((await client.listTools()).tools[0]._meta, { "anthropic/alwaysLoad": true });
  assert.equal(await start("pwd"), `${box.dir}\n[t1 exit 0]`);
});

test(
  "the daemon is no descendant of the server, so a client that ends those leaves sessions alone",
  ON_LINUX,
  async (t) => {
    const { start, serverPid } = await connected(t);
    const daemon = Number.parseInt(await start("echo $PPID"), 10);
    const parent = Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${daemon}/status`, "utf8"))[1]);
    assert.match(readFileSync(`/proc/${daemon}/cmdline`, "utf8"), /--server/);
    assert.notEqual(parent, serverPid);
    assert.doesNotMatch(readFileSync(`/proc/${parent}/cmdline`, "utf8"), /--server/);
  },
);

test("two calls that are answered and then both cancelled both come again", async (t) => {
  const { call, cancelLast } = rawServer(sandbox(t));
  await call({ action: "start" });
  assert.equal(await call({ action: "stdin", id: "t1", data: "echo $((1 + 1))\r" }), "2\n[ready]");
  assert.equal(await call({ action: "stdin", id: "t1", data: "echo $((2 + 2))\r" }), "4\n[ready]");
  cancelLast(1);
  cancelLast();
  assert.deepEqual((await call({ action: "stream", id: "t1" })).match(/^\d$/gm), ["2", "4"]);
});
