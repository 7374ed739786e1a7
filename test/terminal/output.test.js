// Bytes from a real pty to a reply.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bodyOf, connected, statusOf, WAITING } from "../support/sandbox.js";
import { gate } from "../support/system.js";

async function twentyAtOnce(times, job) {
  await Promise.all(
    Array.from({ length: 20 }, async () => {
      for (let n = 0; n < times / 20; n++) await job();
    }),
  );
}

test("no byte is lost at exit: 200 runs, 20 at once", async (t) => {
  const { start } = await connected(t);
  await twentyAtOnce(200, async () => {
    assert.match(await start("seq 20000; printf END", { timeout: 50 }), /\n20000\nEND\n\[t\d+ exit 0\]$/);
  });
});

test("an ended session keeps its output and its exit code", async (t) => {
  const { call, start } = await connected(t);
  assert.equal(await start("echo boom >&2; exit 3"), "boom\n[t1 exit 3]");
  assert.equal(await start("sleep 2"), "[t2 exit 0]");
  assert.equal(await call({ action: "stream", id: "t1", since_last: false }), "boom\n[exit 3]");
  assert.equal(await call({ action: "stdout", id: "t1" }), "boom\n[exit 3, 80x24]");
});

test("death by a signal is named", async (t) => {
  const { start } = await connected(t);
  assert.equal(await start("kill -SEGV $$"), "[t1 killed SIGSEGV]");
});

test("a character split between writes is never shown broken", async (t) => {
  const { call, start, write } = await connected(t);
  const command = `printf 'a\\342\\202'; ${gate("go")}; printf '\\254\\n'`;
  assert.equal(await start(command, { until: "a" }), "a\n[t1 matched]");
  for (const read of [
    { action: "stdout" },
    { action: "stream", lines: 1 },
    { action: "stream", lines: 1, strip_ansi: false },
  ]) {
    assert.equal(bodyOf(await call({ ...read, id: "t1" })), "a");
  }
  write("go", "");
  assert.equal(await call({ action: "stream", id: "t1", timeout: 30 }), "a€\n[exit 0]");
});

test("emoji take two cells, on the screen and in the log", async (t) => {
  const { call, start } = await connected(t);
  assert.equal(bodyOf(await start("printf '🚀🚀ab\\033[5GX'")), "🚀🚀Xb");
  assert.equal(bodyOf(await call({ action: "stdout", id: "t1" })), "🚀🚀Xb");
});

test("a line that wraps is one line", async (t) => {
  const { call, start } = await connected(t);
  assert.equal(bodyOf(await start(`echo ${"x".repeat(500)}`)), "x".repeat(500));
  assert.equal(bodyOf(await call({ action: "stream", id: "t1", since_last: false })), "x".repeat(500));
  assert.equal(bodyOf(await call({ action: "stdout", id: "t1" })), "x".repeat(500));
});

test("queries are answered once each, in order", async (t) => {
  const { start } = await connected(t);
  const command = "stty raw -echo min 0 time 10; printf '\\033[6n\\033[c\\033]11;?\\007'; cat -v";
  assert.equal(bodyOf(await start(command, { until: "never" })), "^[[1;1R^[[?1;2c^[]11;rgb:0000/0000/0000^G");
  const more = "stty raw -echo min 0 time 10; printf '\\033[>q\\033]10;?\\033\\\\\\033[18t\\033[5n'; cat -v";
  assert.match(
    bodyOf(await start(more, { until: "never" })),
    /^\^\[P>\|terseterm\(.*\)\^\[\\\^\[\]10;rgb:e5e5\/e5e5\/e5e5\^\[\\\^\[\[8;24;80t\^\[\[0n$/,
  );
});

test("an unterminated OSC swallows no text", async (t) => {
  const { call, start } = await connected(t);
  assert.equal(bodyOf(await start("printf '\\033]0;lost\\nnext\\n\\033]0;last'")), "0;lost\nnext\n0;last");
  assert.equal(bodyOf(await call({ action: "stdout", id: "t1" })), "0;lost\nnext\n0;last");
});

test("clearing the screen loses no output", async (t) => {
  const { call, start } = await connected(t);
  assert.equal(bodyOf(await start("echo before; printf '\\033[H\\033[2J\\033[3J'; echo after")), "before\nafter");
  assert.equal(bodyOf(await call({ action: "stdout", id: "t1" })), "after");
});

test("a program that closes its descriptors and works on is not hung up on", async (t) => {
  const { start } = await connected(t);
  assert.equal(await start("exec <&- >&- 2>&-; sleep 0.3; echo back >/dev/tty"), "back\n[t1 exit 0]");
});

test("erasing in canonical mode takes back a whole character", async (t) => {
  const { start, type } = await connected(t);
  await start("printf 'text: '; head -1 | wc -c");
  assert.match(await type("t1", "é\x7fa\r"), /^ *2$/m);
});

test("a full-screen program that dies does not take the shell's later output with it", async (t) => {
  const { start, type } = await connected(t);
  await start("bash --norc");
  await type("t1", "printf '\\033[?1049h\\033[?25l'\r");
  assert.equal(await type("t1", "seq 30\r"), `${Array.from({ length: 30 }, (_, n) => n + 1).join("\n")}\n[ready]`);
});

test("resize takes strings, and the program sees the size", async (t) => {
  const { call, start, type } = await connected(t);
  await start("bash --norc");
  assert.equal(await call({ action: "resize", id: "t1", cols: "100", rows: "30" }), "[ready, 100x30]");
  assert.equal(await type("t1", "stty size\r"), "30 100\n[ready]");
});

test("resizing sessions as they exit harms no other: 200 runs", async (t) => {
  const { call, start, type } = await connected(t);
  await start("bash --norc", { name: "other" });
  await twentyAtOnce(200, async () => {
    const id = /^\[(t\d+) /.exec(await start("true", { timeout: 0 }))[1];
    const neighbour = start("sleep 0.05; stty size", { timeout: 50 });
    const resized = await call({ action: "resize", id, cols: 33, rows: 11 });
    assert.match(resized.replace(/, t\d+: exit 0/g, ""), /, 33x11\]$/);
    assert.equal(bodyOf(await neighbour), "24 80");
  });
  assert.equal(await type("other", "stty size\r"), "24 80\n[ready]");
});

test("unused arguments, as models send them, are ignored", async (t) => {
  const { call, type } = await connected(t);
  const reply = await call({ action: "start", id: "", cwd: null, cols: 0, data: "", wait_for_previous: true });
  assert.equal(statusOf(reply), "[t1 ready]");
  assert.equal(await type("t1", "stty size\r", { timout: 3 }), "24 80\n[ready, ignored timout: use timeout]");
});

test("a client that passes no LANG gets UTF-8", async (t) => {
  const { start } = await connected(t);
  assert.equal(await start("locale charmap"), "UTF-8\n[t1 exit 0]");
});

test("list gives live sessions, then ended ones, and a folder that is not the caller's", async (t) => {
  const { call, start } = await connected(t);
  await start("exit 4", { name: "job" });
  await start("printf 'name? '; read x", { cwd: "/" });
  assert.equal(
    await call({ action: "list" }),
    `t1 ${WAITING} printf 'name? '; read x (in /)\njob exit 4 exit 4\n[1 running]`,
  );
  assert.equal(await start("echo again", { name: "job" }), "again\n[job exit 0, the last job is now t2]");
  for (let n = 0; n < 6; n++) await start("true");
  assert.match(await call({ action: "list" }), /^t1 .*\n(t\d exit 0 true\n){5}\[1 running, 3 more ended\]$/);
});
