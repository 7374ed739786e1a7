// Log text, paging and search, as a client sees them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bodyOf, connected } from "../support/sandbox.js";
import { gate, needs } from "../support/system.js";

/** Runs a command to its end however slow the machine is, and returns a way to read its log. */
async function finished(t, command, env) {
  const tool = await connected(t, env);
  const reply = await tool.start(command, { name: "a", until: "^never$", timeout: 55 });
  const read = async (more) => bodyOf(await tool.call({ action: "stream", id: "a", ...more }));
  return { ...tool, body: bodyOf(reply), read };
}

test("20,000 redraws of a line leave its last state", async (t) => {
  const { body } = await finished(t, "printf '\\rstep %s' $(seq 20000)");
  assert.equal(body, "step 20000");
});

test("progress on several lines, and a spinner, leave their last state", async (t) => {
  const layers = "printf 'a 0\\nb 0\\n'; for n in $(seq 500); do printf '\\033[2Aa %s\\nb %s\\n' $n $n; done";
  const { body } = await finished(t, `${layers}; printf 'wait |\\b/\\b-\\b\\033[Kdone\\n'`);
  assert.equal(body, "a 500\nb 500\nwait done");
});

test("repeats fold, and spaces stay", async (t) => {
  const { body } = await finished(t, "yes same | head -5000; printf '  a   b\\tc\\n----------------------------\\n'");
  assert.equal(body, "same [x5000]\n  a   b\tc\n----------------------------");
});

test("an error between two floods comes with the gaps and the exit code", async (t) => {
  const { start, call } = await connected(t);
  assert.equal(
    await start("seq 5000; echo 'ERROR x'; seq 5000; exit 1"),
    "1\n2\n[lines 3-5000 omitted]\nERROR x\n[lines 5002-9998 omitted]\n4998\n4999\n5000\n[t1 exit 1]",
  );
  assert.equal(await call({ action: "stream", id: "t1", from: 5000, lines: 3 }), "5000\nERROR x\n1\n[exit 1]");
});

test("output comes whole up to 6,000 bytes", async (t) => {
  const { body, start } = await finished(t, "seq -f %059g 100");
  assert.equal(body.split("\n").length, 100);
  assert.match(await start("seq -f %059g 101"), /\[lines 3-98 omitted\]/);
});

test("what was printed before vim took over comes in that reply", needs("vim"), async (t) => {
  const { start, type } = await connected(t);
  await start("bash --norc");
  const reply = await type("t1", "echo warning; vim\r", { until: "Vi IMproved" });
  assert.match(reply, /^warning\n[\s\S]*Vi IMproved/);
  assert.doesNotMatch(await type("t1", ":q\r"), /warning/);
});

test("the echo and an unchanged prompt are left out, and a new prompt is not", needs("python3"), async (t) => {
  const { start, type } = await connected(t, { PYTHON_BASIC_REPL: "1" });
  await start("python3 -q");
  assert.equal(bodyOf(await type("t1", "6*7\r")), "42");
  assert.equal(bodyOf(await type("t1", "if 1:\r")), "...");
});

test("following the marks pages through every line once", async (t) => {
  const { read } = await finished(t, "seq -f 'línea %g 🚀' 3000");
  const seen = [];
  for (let from = 1; from; ) {
    const lines = (await read({ from })).split("\n");
    from = Number(/^\[lines (\d+)-3000 omitted\]$/.exec(lines.at(-1))?.[1]);
    seen.push(...(from ? lines.slice(0, -1) : lines));
  }
  assert.deepEqual(
    seen,
    Array.from({ length: 3000 }, (_, n) => `línea ${n + 1} 🚀`),
  );
  assert.match(await read({ lines: 3000 }), /^\[lines 1-\d+ omitted\]\n[\s\S]*línea 3000 🚀$/);
  assert.equal(await read({ lines: 2 }), "línea 2999 🚀\nlínea 3000 🚀");
});

test("a long line says where it was cut, and can be read on or searched", async (t) => {
  const { body, read } = await finished(t, "echo first; seq -s € 6000");
  const line = Array.from({ length: 6000 }, (_, n) => n + 1).join("€");
  assert.match(body, new RegExp(`^first\\n1€2€.*\\[line 2 cut at column \\d+ of ${line.length}\\]$`));
  let text = "";
  for (let column = 1; column; ) {
    const [, piece, next] = /^(.*?)(?:\[line 2 cut at column (\d+) of \d+\])?$/.exec(await read({ from: 2, column }));
    text += piece;
    column = Number(next);
  }
  assert.equal(text, line);
  const [, column, window] = /^2:\[column (\d+)\](.*)\[line 2 cut/.exec(await read({ grep: "€4000€" }));
  assert.ok(window.includes("€3999€4000€4001€") && line.startsWith(window, column - 1));
});

test("grep numbers its matches, pages them, and gives context", async (t) => {
  const { read, call } = await finished(t, "seq 101 9000");
  assert.equal(await read({ grep: "^(150|152)$", context: 1 }), "49-149\n50:150\n51-151\n52:152\n53-153");
  assert.equal(await read({ grep: "000", lines: 2 }), "[7 earlier matches]\n7900:8000\n8900:9000");
  assert.equal(await read({ grep: "000", from: 2000, lines: 1000 }), "2900:3000");
  assert.equal(await call({ action: "stream", id: "a", grep: "x" }), "[exit 0, no match]");
  const lines = (await read({ grep: "." })).split("\n");
  assert.equal(lines.pop(), `[${8900 - lines.length} more matches from line ${lines.length + 1}]`);
});

test("looking back leaves the reader's place alone", async (t) => {
  const { start, call, write } = await connected(t);
  await start(`echo old 1; ${gate("go")}; echo new 2; echo new 3; sleep 99`, { until: "old" });
  write("go", "");
  const read = async (more) => bodyOf(await call({ action: "stream", id: "t1", ...more }));
  assert.equal(await read({ since_last: false, until: "new 3" }), "old 1\nnew 2\nnew 3");
  assert.equal(await read({ grep: "1|2" }), "1:old 1\n2:new 2");
  assert.equal(await read({ grep: "1|2", since_last: true }), "2:new 2");
  assert.equal(await read(), "");
});

test("dropped output is said to be gone, and line numbers hold", async (t) => {
  const { body, read } = await finished(t, "seq 200000", { TERSETERM_BUFFER: "0.25" });
  const [, last, next] = /^\[lines 1-(\d+) gone\]\n(\d+)\n/.exec(body);
  assert.equal(Number(next), Number(last) + 1);
  assert.equal(await read({ from: 199_999 }), "199999\n200000");
  assert.equal(await read({ from: 5, lines: 3 }), "[lines 5-7 gone]");
  assert.equal(await read({ grep: "^(7|199990)$" }), `[lines 1-${last} gone]\n199990:199990`);
});

test("raw output keeps its escapes, and comes a page at a time", async (t) => {
  const { mcp, read } = await finished(t, "seq -f $'\\033[1m€%g' 2000");
  assert.equal(await read({ strip_ansi: false, lines: 1 }), "\x1b[1m€2000\r\n");
  const { call } = await mcp();
  let text = "";
  for (let more = true; more; ) {
    const page = bodyOf(await call({ action: "stream", id: "a", strip_ansi: false }));
    const piece = page.replace(/\n\[\d+ more bytes: read again\]$/, "");
    more = piece !== page;
    text += piece;
  }
  assert.equal(text, Array.from({ length: 2000 }, (_, n) => `\x1b[1m€${n + 1}\r\n`).join(""));
});

test("grep without an id searches every session, and a flood in one hides no other", async (t) => {
  const { start, call } = await finished(t, "echo boot; echo 'port 80 in use'");
  await start("seq -f 'port %g' 5000; sleep 99", { name: "b", until: "port 5000" });
  assert.equal(
    await call({ action: "stream", grep: "port 80\\b" }),
    "b:80:port 80\na:2:port 80 in use\n[2 found, 2 searched]",
  );
  assert.match(
    await call({ action: "stream", grep: "port" }),
    /more matches in b from line \d+\]\na:2:port 80 in use\n\[5001 found/,
  );
  assert.equal(await call({ action: "stream", grep: "nowhere" }), "[no match, 2 searched]");
});

test("a result that Node's REPL had previewed is still given", async (t) => {
  const { start, type, press } = await connected(t);
  await start("node", { until: "^>", timeout: 55 });
  await type("t1", "6*");
  await type("t1", "7", { until: "42" });
  assert.match(await press("t1", "Enter"), /^42\n/);
});
