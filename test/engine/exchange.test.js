// Who is told what, and when: calls that are cancelled, overlap, or only look.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { bodyOf, connected, PROBING, statusOf, WAITING } from "../support/sandbox.js";
import { eventually, gate, needs } from "../support/system.js";

const patient = { timeout: 50 };

/** A shell whose last command has ended with status 7 since the last reply. */
async function withUntoldFailure(t) {
  const box = await connected(t);
  await box.start("bash --norc", patient);
  await box.type("t1", `${gate("go")}; (exit 7)\r`, { timeout: 0 });
  box.write("go", "");
  await box.cli(["wait", "t1"]);
  return box;
}

describe("an exchange", { concurrency: 4 }, () => {
  test(
    "after a program has left the line-drawing set on and reset it, the log agrees with the screen",
    needs("tput"),
    async (t) => {
      const { call, start } = await connected(t);
      assert.match(await start("tput smacs; tput init; echo hello world", patient), /^hello world$/m);
      assert.match(await call({ action: "stdout", id: "t1" }), /^hello world$/m);
    },
  );

  test("a failed command is told, also when later ones have run, and only once", async (t) => {
    const { call, start, type, write, dir } = await connected(t);
    await start("bash --norc", patient);
    write("fail", `${gate("go")}; exit 9`);
    await type("t1", "sh fail\r", { timeout: 0 });
    write("go", "");
    await eventually("the prompt is back", async () => /^t1 ready/.test(await call({ action: "list" })));
    assert.match(await type("t1", "echo hi\r"), /\bhi\n\[ready, status 9 from sh fail\]$/);
    assert.equal(await type("t1", "true\r"), "[ready]");
    assert.equal(
      await type("t1", "(exit 1)\n(exit 2)\n(exit 3)\n"),
      "[ready, status 3, status 1 from (exit 1), status 2 from (exit 2)]",
    );
    assert.ok(!existsSync(join(dir, ".terseterm/daemon.log")));
  });

  test("list and a second reader change nothing that the first is told", needs("python3"), async (t) => {
    const box = await connected(t);
    const other = await box.mcp();
    const dialogue = async (id, look) => {
      const replies = [(await box.start("bash --norc", { name: id, ...patient })).replace(id, "")];
      for (const data of ["(exit 4)\r", "python3 -q\r", "6*7\r", "if 1:\r", " 3\r\r", "exit(5)\r"]) {
        await look(id);
        replies.push(await box.type(id, data, patient));
      }
      return replies;
    };
    const looked = async (id) => {
      await box.call({ action: "list" });
      for (const action of ["list", "stream", "stdout"]) await other.call({ action, id });
    };
    assert.deepEqual(await dialogue("seen", looked), await dialogue("alone", () => {}));
  });

  test("a warning that a second reader's wait has had is still the first one's", async (t) => {
    const box = await connected(t);
    // A file that is made just before a run's last words passes for its result.
    box.write("app/a.src", "a");
    const other = await box.mcp();
    const watcher = `console.log("Watching for file changes."); fs.watch(".")`;
    await box.call({ action: "start", args: [process.execPath, "-e", watcher], cwd: "app", ...patient });
    box.write("app/a.src", "b");
    for (const reader of [other, box]) {
      const reply = await reader.call({ action: "stream", id: "t1", timeout: 1 });
      assert.equal(statusOf(reply), '[quiet, watching, no run since "a.src" changed]');
    }
  });

  test("a second reader's wait does not keep a watcher's closing line from being learned", async (t) => {
    const box = await connected(t, { TERSETERM_PROBE: "off" });
    const other = await box.mcp();
    box.write("app/a.src", "a");
    const watcher = `const run = () => console.log("a.out 3 kB\\nall built"); run(); let timer; fs.watch(".", () => (timer ??= setTimeout(run, 50)))`;
    const args = [process.execPath, "-e", watcher, "--", "--watch"];
    assert.equal(statusOf(await box.call({ action: "start", args, cwd: "app", ...patient })), "[t1 quiet]");
    await other.call({ action: "stream", id: "t1", until: "never", timeout: 3 });
    box.write("app/a.src", "b");
    assert.equal(statusOf(await box.call({ action: "stream", id: "t1", ...patient })), "[quiet, watching]");
  });

  test("one onlooker takes neither lines, a failure nor a warning from another", async (t) => {
    const box = await connected(t, { TERSETERM_CONDENSE: "on" });
    box.write("app/a.src", "a");
    const onlookers = [await box.mcp(), await box.mcp()];
    await box.start("bash --norc", { name: "sh", ...patient });
    await box.type("sh", `${gate("go")}; echo $((6*7)); (exit 9)\rtouch done\r`, { timeout: 0 });
    box.write("go", "");
    const watcher = 'fs.watch(".", () => {}); console.log("Watching for changes")';
    await box.call({ action: "start", name: "w", args: [process.execPath, "-e", watcher], cwd: "app", timeout: 0 });
    await eventually("the shell's lines have run", () => existsSync(join(box.dir, "done")));
    await box.cli(["wait", "w"]);
    box.write("app/a.src", "b");
    for (const { call } of onlookers) {
      assert.match(await call({ action: "stream", id: "sh" }), /^42$.*status 9 from/ms);
      const reply = await call({ action: "stream", id: "w", ...patient });
      assert.equal(reply, 'Watching for changes\n[quiet, watching, no run since "a.src" changed]');
    }
  });

  test("what a second reader takes during the first one's first call, that one gets too", async (t) => {
    const box = await connected(t, { TERSETERM_CONDENSE: "on" });
    const other = await box.mcp();
    box.write("wait", gate("go"));
    const first = box.start("bash --norc", { name: "a", data: "echo $((6*7)); (exit 9)\rsh wait\r", ...patient });
    await eventually("it has started", async () => /^a /.test(await other.call({ action: "list" })));
    await other.call({ action: "stream", id: "a", until: "42\\n.*wait", ...patient });
    box.write("go", "");
    assert.match(await first, /^42\n.*status 9 from/ms);
  });

  test("a cancellation that crosses a first reply leaves its lines to any reader, and stops its typing", async (t) => {
    const box = await connected(t, { TERSETERM_CONDENSE: "on" });
    const takenBack = async (args) => {
      const cancel = new AbortController();
      await box.call(args, { signal: cancel.signal });
      cancel.abort();
      await box.call({ action: "list" });
    };
    await takenBack({ action: "start", command: "echo disk full; echo b", ...patient });
    assert.equal(await (await box.mcp()).call({ action: "stream", id: "t1" }), "disk full\nb\n[exit 0]");
    assert.equal(await box.call({ action: "stream", id: "t1" }), "disk full\nb\n[exit 0]");

    await box.start("bash --norc", patient);
    await takenBack({ action: "stdin", id: "t2", data: `${gate("go")}\rtouch made\r`, timeout: 0.1 });
    box.write("go", "");
    const reply = await box.call({ action: "stream", id: "t2", ...patient });
    assert.match(reply, /the rest was not typed: its call was cancelled \(1 line\)\]$/);
    assert.equal(await box.type("t2", "test -e made\r", patient).then(statusOf), "[ready, status 1]");
  });

  test("a cancellation drops the lines that the terminal has had no room for, and cuts none", async (t) => {
    const box = await connected(t);
    await box.start(`stty -echo; echo up; ${gate("go")}; cat >got; wc -l <got; sort -u got`, {
      until: "up",
      ...patient,
    });
    const line = "x".repeat(90);
    const cancel = new AbortController();
    const typing = { action: "stdin", id: "t1", data: `${line}\n`.repeat(2000), timeout: 0.1 };
    assert.match(await box.call(typing, { signal: cancel.signal }), /input bytes unread/);
    await box.call({ action: "resize", id: "t1", cols: 100 });
    await box.call({ ...typing, data: `${line}\n` }, { signal: cancel.signal });
    cancel.abort();
    const [, dropped] = /its call was cancelled \((\d+) lines\)/.exec(await box.call({ action: "stream", id: "t1" }));
    box.write("go", "");
    const reply = await box.call({ action: "stdin", id: "t1", keys: "C-d", until: "x$", ...patient });
    assert.match(reply, new RegExp(`^${2001 - dropped}\n${line}\n\\[`));
    assert.doesNotMatch(reply, /unread/);
  });

  test("a cancelled call whose lines have all been taken drops none of the next one's", async (t) => {
    const box = await connected(t);
    const reads = `${gate("go")}; head -c 90000 >first; echo taken; ${gate("on")}; wc -l`;
    await box.start(`stty -echo; echo up; ${reads}`, { until: "up", ...patient });
    const cancel = new AbortController();
    const typing = { action: "stdin", id: "t1", data: `${"x".repeat(89)}\n`.repeat(1000), timeout: 0.1 };
    await box.call(typing, { signal: cancel.signal });
    await box.call(typing);
    box.write("go", "");
    await box.call({ action: "stream", id: "t1", until: "taken", ...patient });
    cancel.abort();
    assert.doesNotMatch(await box.call({ action: "stream", id: "t1" }), /cancelled/);
    box.write("on", "");
    assert.equal(await box.press("t1", "C-d", { until: "^never$", ...patient }).then(bodyOf), "1000");
  });

  test("a cancellation stops the calls that wait behind it, and an interrupt's note is told again", async (t) => {
    const { call, start, type } = await connected(t);
    await start("bash --norc", patient);
    const cancel = new AbortController();
    const first = { action: "stdin", id: "t1", data: "sleep 99\rcd /\r", timeout: 0.1 };
    await call(first, { signal: cancel.signal });
    assert.match(await type("t1", "touch made\r", { timeout: 0.1 }), /2 lines still to type\]$/);
    cancel.abort();
    assert.match(await call({ action: "stream", id: "t1" }), /cancelled \(1 line\), .*before it stopped short/);

    await type("t1", "echo a\recho b\r", { timeout: 0.1 });
    const crossing = new AbortController();
    const interrupt = { action: "stdin", id: "t1", keys: "C-c", ...patient };
    const dropped = PROBING ? /dropped 2 lines not yet typed\]$/ : /dropped 14 unread input bytes\]$/;
    assert.match(await call(interrupt, { signal: crossing.signal }), dropped);
    crossing.abort();
    assert.match(await call({ action: "stream", id: "t1" }), dropped);
  });

  test("a call that is cancelled before its turn stops those behind it", async (t) => {
    const { call, start, type, client } = await connected(t);
    await start("bash --norc", patient);
    const cancel = new AbortController();
    const first = type("t1", "sleep 99\recho a\r", { timeout: 1 });
    const middle = call({ action: "stdin", id: "t1", data: "cd /\r", ...patient }, { signal: cancel.signal });
    const last = client.callTool({ name: "terminal", arguments: { action: "stdin", id: "t1", data: "touch made\r" } });
    await call({ action: "list" });
    cancel.abort();
    await assert.rejects(middle);
    assert.match((await last).content[0].text, /the input before it stopped short/);
    await first;
  });

  test("steps that began with an interrupt are all taken back", async (t) => {
    const { call, start, type, write, dir } = await connected(t);
    await start("bash --norc", patient);
    write("work", `${gate("go")}; echo RESULT; touch printed; sleep 99`);
    await type("t1", "sh work\recho later\r", { timeout: 0.1 });
    write("go", "");
    await eventually("it has printed", () => existsSync(join(dir, "printed")));
    const cancel = new AbortController();
    const then = [{ data: "echo second\r" }, { data: "touch last; sleep 99\r", ...patient }];
    const steps = call({ action: "stdin", id: "t1", keys: "C-c", then, ...patient }, { signal: cancel.signal });
    await eventually("the last step runs", () => existsSync(join(dir, "last")));
    cancel.abort();
    await assert.rejects(steps);
    assert.match(await call({ action: "stream", id: "t1" }), /^RESULT\n.*^second\n.*status 130/ms);
  });

  test("a search neither takes a parallel call's lines nor loses its own to it", async (t) => {
    const { call, start, type } = await connected(t);
    await start("bash --norc", patient);
    const failing = "echo ERROR $((6*7)); false\r";
    const reading = call({ action: "stream", id: "t1", until: "ERROR 42", ...patient });
    assert.match(await type("t1", failing, { grep: "R 42", ...patient }), /^\d+:ERROR 42\n\[ready, status 1\]$/);
    assert.match(await reading, /^ERROR 42\n\[matched/m);

    const typing = type("t1", failing, { until: "^last", ...patient });
    const [found] = await Promise.all([type("t1", "echo last\r", { grep: "nothing", ...patient }), typing]);
    assert.match(found, /no match/);
    assert.match(await typing, /^ERROR 42\n/m);
  });

  test("stop tells of a command that has failed meanwhile, and not of one that it ends", async (t) => {
    const box = await withUntoldFailure(t);
    assert.equal(await box.call({ action: "stop", id: "t1" }), "[stopped, status 7]");
    await box.start("bash --norc", { data: "echo $((6*7)); sleep 99\r", until: "42", ...patient });
    assert.equal(await box.call({ action: "stop", id: "t2" }), "[stopped]");
  });

  test("what a second reader takes between two answers, the first gets too", async (t) => {
    const box = await connected(t, { TERSETERM_CONDENSE: "on" });
    const other = await box.mcp();
    box.write("ask", `echo intro; read -p 'Name? ' a; ${gate("go")}; read -p 'Age? ' b; echo "$a is $b"`);
    await other.start(`${gate("begin")}; bash ask`, { name: "a", timeout: 0 });
    const first = box.call({ action: "stdin", id: "a", answers: { Name: "bo\r", Age: "7\r" }, ...patient });
    await box.call({ action: "list" });
    box.write("begin", "");
    await other.call({ action: "stream", id: "a", until: "Name\\? bo", ...patient });
    box.write("go", "");
    assert.match(await first, /^intro\n.*^bo is 7\n/ms);
  });

  test("a note that is said once comes again if its reply is taken back", async (t) => {
    const { call } = await connected(t, { TERSETERM_DAEMON: "off" });
    const crossing = new AbortController();
    assert.match(await call({ action: "list" }, { signal: crossing.signal }), /no daemon/);
    crossing.abort();
    assert.match(await call({ action: "list" }), /no daemon/);
    assert.doesNotMatch(await call({ action: "list" }), /no daemon/);
  });

  test("a resize tells of a command that has failed meanwhile", async (t) => {
    const box = await withUntoldFailure(t);
    assert.equal(await box.call({ action: "resize", id: "t1", cols: 70 }), "[ready, 70x24, t1: status 7]");
  });

  test("start with an id gives its command's reply, though the other session cannot be read", async (t) => {
    const { start } = await connected(t, { TERSETERM_CONDENSE: "on" });
    await start(`${gate("go")}; echo ${"a".repeat(40)}b; sleep 99`, { name: "w", timeout: 0 });
    const reply = await start("touch go; echo edited", { id: "w", until: "^(a+)+$", ...patient });
    assert.match(reply, /^edited\nw not read: pattern .*\n\[t1 exit 0\]$/);
  });

  test("a signal that changes nothing leaves a prompt a prompt", needs("python3"), async (t) => {
    const { call, start, type } = await connected(t);
    await start("bash --norc", patient);
    assert.equal(await call({ action: "stop", id: "t1", signal: "CONT" }), "[ready]");
    assert.equal(await type("t1", "python3 -q\r", patient), `>>>\n[${WAITING}]`);
    assert.equal(await call({ action: "stop", id: "t1", signal: "CONT" }), `[${WAITING}]`);
    assert.match(await call({ action: "list" }), new RegExp(`^t1 ${WAITING} `));
  });

  test("a session that somebody waits on is not idle, whoever else has read it", async (t) => {
    const { call, start } = await connected(t, { TERSETERM_IDLE: "1" });
    await start("bash --norc", patient);
    const long = call({ action: "stream", id: "t1", until: "never", timeout: 3 });
    await call({ action: "stream", id: "t1" });
    assert.equal(await long, "[ready, no match]");
    await eventually("it is stopped after the wait", async () => /^t1 stopped/.test(await call({ action: "list" })));
  });

  test("start types once the program wants input, and says so where it could not", needs("python3"), async (t) => {
    const { start, refused, call } = await connected(t);
    const slow = `python3 -c "import termios,time; time.sleep(.3); termios.tcflush(0,0); print(int(input('n? '))*7)"`;
    assert.equal(await start(slow, { data: "6", keys: "Enter", ...patient }), "n? 6\n42\n[t1 exit 0]");
    assert.equal(await start("echo gone", { data: "x\r" }), "gone\n[t2 exit 0, not typed: it ended first]");
    const deaf = await start("sleep 99", { data: "x\r", timeout: 0.3 });
    assert.equal(deaf, "[t3 running, not typed: it has not asked for input yet]");
    assert.equal(await start("python3 -q", { data: "6*7\r_+1\r", ...patient }), `42\n43\n>>>\n[t4 ${WAITING}]`);
    await call({ action: "stop", id: "t4" });
    assert.match(await refused({ action: "start", keys: "Nokey" }), /^no key "Nokey"/);
    assert.match(await call({ action: "list" }), /\[1 running\]$/);
  });

  test("lines gives the end of what is new, after a mark", async (t) => {
    const { start, type, call } = await connected(t);
    assert.equal(await start("seq 50", { lines: 2 }), "[lines 1-48 omitted]\n49\n50\n[t1 exit 0]");
    await start("bash --norc", patient);
    assert.equal(await type("t2", "seq 9\r", { lines: 1 }), "[lines 2-9 omitted]\n9\n[ready]");
    assert.equal(await call({ action: "stream", id: "t2" }), "[ready]");
  });

  test("a match ends one wait, however it was read", async (t) => {
    const { start, call, write } = await connected(t);
    await start(`for n in 1 2; do ${gate("$n")}; echo run $n; echo DONE; done; sleep 99`, { timeout: 0 });
    const next = (more) => call({ action: "stream", id: "t1", until: "DONE", lines: 2, ...more });
    write("1", "");
    assert.equal(await next(patient), "run 1\nDONE\n[matched]");
    assert.match(statusOf(await next({ timeout: 0.2 })), /^\[running, no match\]$/);
    write("2", "");
    assert.equal(await next(patient), "run 2\nDONE\n[matched]");

    // A search has not shown what follows its match.
    await start(`${gate("3")}; printf 'db up\\napi up\\n'; sleep 99`, { timeout: 0 });
    write("3", "");
    assert.equal(await next({ id: "t2", until: "db up", grep: "db", ...patient }), "1:db up\n[matched]");
    assert.equal(await next({ id: "t2", until: "api up", ...patient }), "db up\napi up\n[matched]");
  });

  test("a read that waits only counts the matches that it has given before", async (t) => {
    const { start, call, write } = await connected(t, { TERSETERM_CONDENSE: "on" });
    await start(`for n in 1 2; do ${gate("$n")}; echo hit $n; echo also hit; echo DONE; done; sleep 99`, {
      timeout: 0,
    });
    const next = () => call({ action: "stream", id: "t1", until: "DONE", grep: "hit", ...patient });
    write("1", "");
    assert.equal(await next(), "1:hit 1\n2:also hit\n[matched]");
    write("2", "");
    assert.equal(await next(), "[2 earlier matches]\n4:hit 2\n5:also hit\n[matched]");
  });

  test("a name that is used again keeps the log of a crash", async (t) => {
    const { start, call } = await connected(t);
    await start("echo fine", { name: "dev" });
    assert.equal(await start("echo boom; exit 1", { name: "dev" }), "boom\n[dev exit 1]");
    assert.equal(await start("true", { name: "dev" }), "[dev exit 0, the last dev is now t1]");
    assert.equal(await call({ action: "stream", id: "t1", since_last: false }), "boom\n[exit 1]");
  });
});
