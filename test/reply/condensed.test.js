// Condensed replies from real programs, as a client sees them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { bodyOf, connected, WAITING } from "../support/sandbox.js";
import { gate, needs } from "../support/system.js";
import { times } from "./support.js";

const TO_THE_END = { until: "^never$", timeout: 55 };
const WHY = times(6, (n) => `    column ${"uvwxyz"[n - 1]} of the invoice is off by a cent`).join("\n");
const FAILS = `echo '✖ tax'; echo '${WHY}'; echo '1 failed'; exit 1`;

test("condensed replies", async (t) => {
  const { start, type, press, call, write, mcp, client } = await connected(t, { TERSETERM_CONDENSE: "on" });

  await t.test("lines that come over time are routine, and the same at once are data", async () => {
    const script = (ms) =>
      `let n = 0; const say = () => { console.log("heard " + n * 37 % 163); if (++n < 160) ${ms ? `setTimeout(say, ${ms})` : "say()"} }; say()`;
    write("slow.js", script(5));
    write("fast.js", script(0));
    const slow = await start("node slow.js", TO_THE_END);
    assert.equal(bodyOf(slow), "heard 0\n[lines 2-159 alike]\nheard 15");
    assert.ok(countTokens(slow) < 80);
    assert.equal(bodyOf(await start("node fast.js | sort", TO_THE_END)).split("\n").length, 160);
  });

  await t.test("green lines are passing tests if the totals count as many, and data if not", async () => {
    const names = ["is valid", "raises an error for bad input", "sends a mail", "rounds to cents", "keeps its order"];
    const suite = (name) => ["", name, ...names.map((text) => `\x1b[32m  ${text}\x1b[0m`)];
    const lines = ["Cart", "Invoice", "Order", "Payment", "Stock", "User", "Report", "Mailer", "Tax"].flatMap(suite);
    lines.splice(25, 0, "cache is cold", "\x1b[33m  refunds (PENDING: later)\x1b[0m");
    lines.splice(40, 0, "\x1b[32m  WARNING: the key expires\x1b[0m");
    const replyWith = async (totals) => {
      write("specs", `${[...lines, "", totals].join("\n")}\n`);
      return bodyOf(await start("perl -pe 1 specs", TO_THE_END));
    };
    const reply = await replyWith("46 examples, 0 failures, 1 pending");
    assert.match(
      reply,
      /alike\]\n(.*\n)*cache is cold\n {2}refunds \(PENDING: later\)\n(.*\n)*.*alike\]\n+46 examples/,
    );
    assert.match(reply, /WARNING: the key/);
    assert.doesNotMatch(reply, /Mailer/);
    for (const totals of ["3 examples, 0 failures", "200 passing", "done"])
      assert.equal((await replyWith(totals)).split("\n").length, lines.length + 2);
  });

  await t.test("a search of a failure has the one odd line that its pattern did not foresee", async () => {
    const lines = times(200, (n) => `[${n}/200] stored part ${n}`).with(
      102,
      "row 23 has 4 fields; leaving out the rest",
    );
    write("seeded", `${[...lines, "Tests: 80, Failures: 10"].join("\n")}\n`);
    const search = (status) => start(`perl -pe 1 seeded; exit ${status}`, { grep: "Tests", ...TO_THE_END });
    assert.equal(bodyOf(await search(1)), `103-${lines[102]}\n201:Tests: 80, Failures: 10`);
    assert.equal(bodyOf(await search(0)), "201:Tests: 80, Failures: 10");
  });

  await t.test("the matches that start gave are only counted by a later search that waits", async () => {
    const command = "echo hit 1; echo hit 2; echo up; read a; echo hit 3; read b";
    await start(command, { name: "hits", grep: "hit", until: "up", timeout: 55 });
    const later = call({ action: "stream", id: "hits", grep: "hit", until: "hit 3", timeout: 55 });
    await (await mcp()).type("hits", "\r");
    assert.match(bodyOf(await later), /^\[2 earlier matches\]\n\d+:hit 3$/);
  });

  await t.test("16 KB of source, and 25 KB on one line, are read in two calls", async () => {
    const source = times(400, (n) => `export const value${n} = compute(${n}, "x");`);
    write("a.js", `${source.join("\n")}\n`);
    const first = bodyOf(await start("cat a.js", { name: "a" })).split("\n");
    const from = Number(/^\[lines (\d+)-400 omitted\]$/.exec(first.pop())[1]);
    assert.deepEqual([...first, ...bodyOf(await call({ action: "stream", id: "a", from })).split("\n")], source);

    const json = JSON.stringify(times(3600, String));
    write("a.json", json);
    assert.match(await start("cat a.json", { name: "a" }), /cut at column/);
    assert.equal(bodyOf(await call({ action: "stream", id: "a", from: 1 })), json);
  });

  await t.test("a rerun is compared with what this reader was given, and no other", async () => {
    write("run", FAILS);
    await start(undefined, { name: "sh" });
    const run = async () => bodyOf(await type("sh", "sh run\r"));
    assert.equal(await run(), `✖ tax\n${WHY}\n1 failed`);
    assert.match(await run(), /^✖ tax\n\[lines \d+-\d+ as before\]\n1 failed$/);
    assert.ok((await call({ action: "stream", id: "sh", since_last: false })).includes(WHY));
    assert.ok((await (await mcp()).type("sh", "sh run\r")).includes(WHY));
  });

  await t.test("a value that has changed back is shown, however the run between was read", async () => {
    await start(undefined, { name: "again" });
    const run = async () => bodyOf(await type("again", "sh run\r"));
    const other = "sh run | sed s/cent/euro/";
    for (const [command, read] of [
      [other, { grep: "euro" }],
      [other, { lines: 3 }],
      [other, { strip_ansi: false }],
      [`${other} | grep ' w '`, {}],
    ]) {
      await run();
      assert.match(await run(), /as before/);
      const changed = (await type("again", `${command}\r`, read)).match(/column .* euro/g);
      const back = await run();
      for (const line of changed) assert.ok(back.includes(line.replace("euro", "cent")), back);
    }
    await type("again", "echo edited\r", { lines: 1 });
    await call({ action: "stream", id: "again", from: 1, lines: 40 });
    await type("again", "sh run\r", { grep: "cent" });
    assert.match(await run(), /as before/, "the same values again outdate nothing");
  });

  await t.test("a command that is started again is a rerun only under the same name", async () => {
    const command = "seq -f 'detail %g;' 200; sh run";
    const run = (name, what = command) => start(what, { name });
    assert.doesNotMatch(await run(), /as before|reruns/);
    assert.match(await run(), /exit 1, reruns under one name show only changes\]$/);
    assert.doesNotMatch(await run(), /as before|reruns/);
    assert.ok((await run("job", "sh run")).includes(WHY));
    assert.match(bodyOf(await run("job", "sh run")), /^✖ tax\n\[lines 2-\d+ as before\]\n1 failed$/);
    write("run", FAILS.replaceAll("cent", "euro"));
    await start("sh run", { name: "job", grep: "euro" });
    write("run", FAILS);
    assert.ok((await run("job", "sh run")).includes(WHY));
    assert.ok((await run("job", "sh ./run")).includes(WHY));
    assert.ok((await run("job", "sh run")).includes(WHY));
    assert.ok((await run("other", "sh run")).includes(WHY));
  });

  await t.test("a question is shown after more than a page of data, and so is the latest step of a job", async () => {
    const plan = "seq -f '  - bucket = b%g -> null' 900";
    write("ask", `${plan}; printf 'Plan: 900 to destroy.\\n\\n  Only yes is taken.\\n\\n  Enter a value: '; read a`);
    assert.match(
      bodyOf(await start("sh ask")),
      /^ {2}- bucket = b1 .*-900 omitted\]\nPlan: 900 to destroy\.\n\n {2}Only yes is taken\.\n\n {2}Enter a value:$/s,
    );
    await start("printf 'Region\\n  Enter a value: '; read a; sh ask", { name: "asks-twice" });
    assert.match(
      bodyOf(await type("asks-twice", "eu\r")),
      /omitted\]\nPlan: 900 to destroy\.\n\n {2}Only yes is taken\./,
    );
    const choice = await start(`${plan}; printf 'Stage it [y,n,q]? '; read a`);
    assert.match(bodyOf(choice), /-900 omitted\]\nStage it \[y,n,q\]\?$/);
    const job = await start(`${plan}; sleep 60`, { until: "b900", timeout: 55 });
    assert.match(bodyOf(job), /-899 omitted\]\n {2}- bucket = b900 -> null$/);
    await start(undefined, { name: "cat" });
    assert.match(bodyOf(await type("cat", `${plan}\r`)), /^ {2}- bucket = b1 .* omitted\]$/s);
  });

  await t.test("a reply that is taken back was not told", async () => {
    await start(undefined, { name: "back" });
    let id;
    const { send } = client.transport;
    client.transport.send = (message) => {
      id = message.id ?? id;
      return send.call(client.transport, message);
    };
    await type("back", "sh run\r");
    await client.notification({ method: "notifications/cancelled", params: { requestId: id } });
    assert.ok((await call({ action: "stream", id: "back" })).includes(WHY));
  });

  await t.test("lines gives the last of what is new, after a mark", async () => {
    assert.equal(bodyOf(await start("seq 100", { lines: 2 })), "[lines 1-98 omitted]\n99\n100");
    assert.equal(bodyOf(await start("seq 100; echo", { lines: 1 })), "[lines 1-99 omitted]\n100\n");
  });

  await t.test("lines gives a failed command's cause too, unless the last lines have one", async () => {
    const passes = (from) => times(20, (n) => `ok ${from + n} disk`);
    const log = [...passes(0), "not ok 21 net", "  # sent 7, got 5", ...passes(21), "make: *** [check] Error 1"];
    write("check", `${log.join("\n")}\n`);
    const last = async (command, lines) => bodyOf(await start(command, { lines }));
    const cause = "[lines 1-20 omitted]\nnot ok 21 net\n  # sent 7, got 5";
    assert.equal(await last("cat check; exit 2", 1), `${cause}\n[lines 23-42 omitted]\n${log.at(-1)}`);
    assert.equal(await last("cat check", 1), `[lines 1-42 omitted]\n${log.at(-1)}`);
    assert.equal(await last("cat check; exit 2", 23), ["[lines 1-20 omitted]", ...log.slice(20)].join("\n"));
    const trace = ["java.lang.IllegalStateException: no start", ...times(90, (n) => `\tat J.f${n}(J.java:${n})`)];
    write(
      "trace",
      `${[...trace, "Caused by: java.lang.Error: no port", ...trace.slice(1), "FAILED (errors=1)"].join("\n")}\n`,
    );
    assert.match(await last("cat trace; exit 1", 1), /no start\n.*\nCaused by: java.lang.Error: no port\n/s);

    await start("cat check; exec bash --norc", { name: "older", timeout: 0 });
    await call({ action: "stdout", id: "older", until: "Error 1" });
    assert.doesNotMatch(await type("older", "seq 9; exit 1\r", { lines: 1, until: "^never$" }), /not ok/);
  });

  await t.test("a search of a screen shows what is selected, and can look for that", async () => {
    const draw = String.raw`\033[?1049h\033[H  term 15\n  \033[7mkill\033[0m \033[7;31m9\033[0m\n  stop 19\n`;
    await start(`printf '${draw}'; read x`, { name: "menu", until: "stop" });
    const search = async (grep) => bodyOf(await call({ action: "stdout", id: "menu", grep }));
    assert.equal(await search("kill 9"), "2:3:  «kill 9»");
    assert.equal(await search("«"), "2:3:  «kill 9»");
    await call({ action: "stop", id: "menu" });
  });

  await t.test("grep hides no new prompt, and the last lines say when they are old", needs("python3"), async () => {
    write("ask.py", 'print("a 1\\nb 2"); input("Go on? "); print("a 3"); input("Go on? "); input("Erase a disk? ")');
    assert.equal(bodyOf(await start("python3 ask.py", { name: "ask", grep: "^a" })), "1:a 1\nGo on?");
    assert.equal(bodyOf(await type("ask", "y\r", { grep: "^a" })), "4:a 3");
    assert.equal(bodyOf(await type("ask", "y\r", { grep: "disk" })), "6:Erase a disk?");
    const last = await call({ action: "stream", id: "ask", lines: 1, timeout: 0.1 });
    assert.equal(last, `Erase a disk?\n[${WAITING}, nothing new]`);
  });

  await t.test("output that has stopped coming says for how long", async () => {
    await start("echo step 1; exec sleep 600", { name: "stalls", until: "step" });
    const reply = await call({ action: "stream", id: "stalls", lines: 1, timeout: 3.1 });
    assert.match(reply, /^step 1\n\[running, silent \d+s, nothing new\]$/);
    await call({ action: "stop", id: "stalls" });
  });

  await t.test("grep gives a failed test with its reason", async () => {
    write("tap", "ok 1 net a\n  # slow\nnot ok 2 net b\n  # sent 7, got 5\nok 3 disk\n");
    assert.equal(
      bodyOf(await start("cat tap", { grep: "net" })),
      "1:ok 1 net a\n3:not ok 2 net b\n4-  # sent 7, got 5",
    );
    assert.equal(bodyOf(await start("cat tap", { grep: "(?i)fail|error" })), "3:not ok 2 net b\n4-  # sent 7, got 5");
    assert.match(await start("cat tap", { grep: "fail|disk", lines: 9 }), /^3:not ok 2 net b\n.*\n5:ok 3 disk\n/);
    assert.equal(bodyOf(await start("cat tap", { grep: "failed" })), "");
    write("ruled", `${"⎯".repeat(30)} Tests ${"⎯".repeat(30)}\n`);
    assert.equal(bodyOf(await start("cat ruled", { grep: "Tests" })), "1:⎯… Tests ⎯…");
    assert.equal(bodyOf(await start("cat tap", { name: "tap", grep: "disk" })), "5:ok 3 disk");
  });

  await t.test("routine matches of new output are counted, and a look back gives them all", async () => {
    const lines = times(60, (n) => (n === 30 ? "✖ case tax" : `✔ case ${n}`));
    write("cases", `${lines.join("\n")}\n`);
    const reply = await start("cat cases", { name: "cases", grep: "case" });
    assert.equal(bodyOf(reply), "1:✔ case 1\n[58 more like it]\n30:✖ case tax");
    assert.equal(bodyOf(await call({ action: "stream", id: "cases", grep: "case" })).split("\n").length, 60);
    assert.equal(bodyOf(await start("cat cases", { grep: "case 1" })).split("\n").length, 11);
  });

  await t.test("the line that until matched is shown, where lines would cut it off", async () => {
    const wait = { name: "token", until: "token is", lines: 2 };
    const reply = await start("seq 9 | sed '3s/.*/token is abc/'", wait);
    assert.equal(bodyOf(reply), "3:token is abc\n[lines 1-7 omitted]\n8\n9");
    assert.equal(bodyOf(await start("seq 9", { until: "^8", lines: 2 })), "[lines 1-7 omitted]\n8\n9");
  });

  await t.test("the echo of a later line is not taken for the one that until matched", async () => {
    await start("bash --norc", { name: "echoed" });
    const lines = "echo tok''en=abc; seq 9\r: token=echo\r";
    const reply = await type("echoed", lines, { until: "token=", lines: 2, timeout: 55 });
    assert.match(reply, /^\d+:token=abc\n/);
  });

  await t.test("a command that has failed in plain words is not excused by an older error", async () => {
    await start(undefined, { name: "twice" });
    await type("twice", `${gate("twice")}; echo 'Err''or: old'\r`, { timeout: 0 });
    write("twice", "");
    await call({ action: "stdout", id: "twice", until: "Error: old\n.", timeout: 55 });
    assert.match(await type("twice", "mkdir twice\r", { timeout: 55 }), /^Error: old\n.*exists\n\[ready, status 1\]$/);
  });

  await t.test("what was unread before an input does not pass for its effect", async () => {
    for (const [name, search, note] of [
      ["older", {}, "the error is older than the input"],
      ["searched", { grep: "Error|got" }, "typed at line 2"],
    ]) {
      await start(`${gate(name)}; echo 'Error: old'; read a; echo got $a; read a`, { name, timeout: 0 });
      write(name, "");
      await call({ action: "stdout", id: name, until: "Error", timeout: 55 });
      const reply = await type(name, "new\r", { ...search, until: "got new", timeout: 55 });
      assert.match(reply, new RegExp(`Error: old\\n.*got new\\n\\[matched, ${note}\\]$`));
    }
  });

  await t.test("the last lines of a program that goes on do not hide an unread error above them", async () => {
    await start(`${gate("worker")}; echo 'KeyError: 7'; seq 5; sleep 99`, { name: "worker", timeout: 0 });
    write("worker", "");
    const look = (more) => call({ action: "stream", id: "worker", lines: 2, ...more });
    assert.equal(await look({ until: "^5$", timeout: 55 }), "4\n5\n[matched, unread error at line 1]");
    assert.equal(await look(), "4\n5\n[running]");
  });

  await t.test("nor does a search of what is new", async () => {
    const work = (grep) => start("echo 'KeyError: 7'; echo job done; sleep 99", { until: "done", grep });
    assert.match(await work("done"), /^2:job done\n\[t\d+ matched, unread error at line 1\]$/);
    assert.match(await work("done|Error"), /^1:KeyError: 7\n2:job done\n\[t\d+ matched\]$/);
  });

  await t.test("a search that finds nothing in vitest's passing run is told once what that hides", async () => {
    const passes = "echo ' Test Files  1 passed (1)'";
    assert.match(await start(passes, { name: "hides", grep: "outbox" }), /no match, .* need --reporter=default\]$/);
    assert.equal(await call({ action: "stream", id: "hides", grep: "outbox" }), "[exit 0, no match]");
    for (const [command, grep] of [
      [passes, "passed"],
      [passes, "FAIL"],
      [`${passes} # --reporter`, "outbox"],
    ])
      assert.doesNotMatch(await start(command, { grep }), /reporter/);
  });

  await t.test("matches with one text are counted, as long as no other comes between", async () => {
    const reply = await start("printf 'E a\\n-\\nE a\\n-\\nE a\\nE b\\nE a\\n'", { grep: "^E" });
    assert.equal(bodyOf(reply), "1:E a [x3]\n6:E b\n7:E a");
  });

  await t.test("where a failed command's matches do not fit, a frequent form gives way to a rare one", async () => {
    const rare = "block 0 is missing";
    write(
      "blocks",
      `${[...times(149, (n) => `block ${n} of the second volume of the backup has ${(n * 37) % 163}`), rare].join("\n")}\n`,
    );
    assert.match(
      await start("cat blocks; exit 1", { grep: "block" }),
      /^1:block 1 .*\n\[148 more like it\]\n150:block 0 is/,
    );
    assert.match(await start("cat blocks", { grep: "block" }), /^1:block 1 .*\n2:block 2 .*more matches from line/s);
  });

  await t.test("an earlier list of commands that failed is named by its last one too", async () => {
    await start(undefined, { name: "list" });
    const reply = await type("list", "echo a rather long first command >/dev/null; (exit 3)\rtrue\r");
    assert.equal(reply, "[ready, status 3 from echo a rather l… (exit 3)]");
  });

  await t.test("a search that finds nothing in a failed command gives its last lines", async () => {
    const reply = await start("seq 50; echo no toolchain; exit 1", { grep: "passed" });
    assert.match(reply, /^\[lines 1-47 omitted\]\n48\n49\n50\nno toolchain\n\[t\d+ exit 1, no match\]$/);
    assert.equal(bodyOf(await start("seq 50", { grep: "passed" })), "");
  });

  await t.test("after a search of a screen, changes are against the last one shown", needs("vim"), async () => {
    write("three", "one\ntwo\nthree\n");
    await start("vim -u NONE three", { name: "three", until: "two" });
    assert.equal(bodyOf(await type("three", "rX", { grep: "w|two|o$" })), "2|two");
    assert.equal(bodyOf(await type("three", "jrY")), "1|Xne\n2|Ywo");
    assert.equal(bodyOf(await type("three", "rZ", { grep: "wo" })), "2|Zwo");
    assert.equal(bodyOf(await type("three", "rY")), "2|Ywo");
    await type("three", "rZ", { grep: "absent" });
    await call({ action: "stdout", id: "three", grep: "Zwo" });
    assert.equal(bodyOf(await type("three", "rY")), "2|Ywo");
    await call({ action: "stop", id: "three" });
  });

  await t.test("a search of a range says that it left the rest", async () => {
    const search = (lines) => call({ action: "stream", id: "tap", from: 1, lines, grep: "absent" });
    assert.equal(await search(2), "[exit 0, no match, searched lines 1-2 only: omit from for all]");
    assert.equal(await search(9), "[exit 0, no match]");
  });

  await t.test("lines leaves a first screen whole, and gives the last rows that change", needs("vim"), async () => {
    write("rows", `${times(99, (n) => `row ${n}`).join("\n")}\n`);
    assert.match(await start("vim -u NONE rows", { name: "rows", until: "row 23", lines: 2 }), /^row 1\nrow 2\n/);
    const reply = await type("rows", "G", { lines: 2 });
    assert.match(reply, /^\[rows 1-21 omitted\]\n22\|row 98\n23\|row 99\n/);
    await call({ action: "stop", id: "rows" });
  });

  await t.test(
    "the comments under a text in an editor are marked, until the cursor goes there",
    needs("vim"),
    async () => {
      write("todo", `pick a\npick b\n\n# Commands:\n${times(12, (n) => `# c${n} = does this`).join("\n")}\n`);
      const screen = await start("vim -u NONE todo", { name: "vim", until: "pick b" });
      assert.match(screen, /^pick a\npick b\n\n# Commands:\n\[rows 5-16 omitted: comments\]\n~/);
      assert.match(await call({ action: "stdout", id: "vim" }), /# c12/);
      assert.doesNotMatch(await press("vim", "x"), /comments/);
    },
  );

  await t.test("TERSETERM_REPLY bounds pages and other replies", async () => {
    const small = await mcp({ env: { TERSETERM_REPLY: "3000" } });
    const replies = [
      await small.start("cat a.js", { name: "a" }),
      await small.call({ action: "stream", id: "a", from: 1 }),
    ];
    for (const reply of replies) assert.ok(reply.length > 2000 && reply.length <= 3000, reply);
  });
});
