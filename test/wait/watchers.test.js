// A watcher between two runs. The real ones, and many more edits, are in bench/watchers.

import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync, existsSync, statSync, utimesSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ON_LINUX } from "../support/load.js";
import { connected, PROBING, ROOT, statusOf, WAITING } from "../support/sandbox.js";
import { eventually, gate, needs } from "../support/system.js";

const patient = { timeout: 50 };

const PYTHON_ON_LINUX = { ...needs("python3"), ...ON_LINUX };

/** Runs again whenever `source` changes, with a silence in the middle, and leaves a file when a run has ended. */
const polling = (closing) => `
import time
last = None
while True:
    text = open("source").read()
    if text and text != last:
        last = text
        print("checking...", flush=True)
        time.sleep(0.7)
        print("result", text, "\\n${closing}", flush=True)
        open("ran-" + text, "w").close()
    time.sleep(0.1)`;

/**
 * Overlooks a change that comes during a run, and draws an empty frame after it, as jest does.
 * A run lasts until the test lets it go, and writes a file like its source.
 */
const DROPS = `
import os, time
last = None
while True:
    text = open("a.src").read()
    if text and text != last:
        print("checking all", text, flush=True)
        while not os.path.exists("../go-" + text): time.sleep(0.02)
        open("out.src", "w").write(text)
        last = open("a.src").read()
        print("result", text, "\\nWaiting for changes", flush=True)
        time.sleep(0.35)
        print("\\x1b[?2026h\\x1b[?2026l", end="", flush=True)
        open("../ran-" + text, "w").close()
    time.sleep(0.1)`;
/** A file's time is that of the kernel's last tick. */
const FILE_CLOCK_MS = 30;

describe("watchers", { concurrency: 4 }, () => {
  test("one call gives the next finished run, whenever that began or ended", needs("python3"), async (t) => {
    const { dir, write, start, call } = await connected(t);
    const look = () => call({ action: "stream", id: "t1", ...patient });
    const ran = (text) => eventually(`run ${text}`, () => existsSync(join(dir, `ran-${text}`)));
    write("source", "a");
    const first = await start(`python3 ${write("watch.py", polling("Waiting for file changes..."))}`, patient);
    assert.match(first, /result a\n.*\n\[t1 quiet, watching\]$/);
    write("source", "b");
    assert.match(await look(), /^checking...\nresult b\n.*\n\[quiet, watching\]$/);
    write("source", "c");
    await ran("c");
    assert.match(await look(), /^checking...\nresult c\n.*\n\[quiet, watching\]$/);
    write("source", "d");
    await ran("d");
    write("source", "e");
    assert.match(await look(), /result d\n[\s\S]*result e\n.*\n\[quiet, watching\]$/);
    assert.equal(await call({ action: "stream", id: "t1", timeout: 0.2 }), "[quiet, watching]");
    write("source", "f");
    await ran("f");
    write("source", "g");
    const matched = await call({ action: "stream", id: "t1", until: "Waiting", lines: 2, ...patient });
    assert.match(matched, /^result g\n.*\n\[matched, watching\]$/);
  });

  test(
    "start with a watcher's id makes the edit and gives the run, where replies are condensed",
    needs("python3"),
    async (t) => {
      const box = await connected(t, { TERSETERM_CONDENSE: "on" });
      const edit = (command, more) => box.start(command, { id: "w", ...patient, ...more });
      box.write("source", "a");
      await box.start(`python3 ${box.write("watch.py", polling("Waiting for changes"))}`, { name: "w", ...patient });
      assert.equal(
        await edit("printf b >source"),
        "[t1 exit 0]\nchecking...\nresult b\nWaiting for changes\n[w quiet, watching]",
      );
      assert.match(
        await edit("printf c >source", { grep: "result" }),
        /^\[t2 exit 0\]\n\d+:result c\n\[w quiet, watching\]$/,
      );
      assert.equal(await edit("echo typo; exit 2"), "typo\n[t3 exit 2]\n[w quiet, watching]");
      assert.match(
        await edit("printf d >source", { lines: 2 }),
        /^\[t4 exit 0\]\n\[lines \d+-\d+ omitted\]\nresult d\nWaiting for changes\n\[w quiet, watching\]$/,
      );
      assert.equal(await edit("false", { lines: 2 }), "[t5 exit 1]\n[w quiet, watching]", "the last run is no news");
      assert.equal(await edit("true", { id: "nobody" }), "[t6 exit 0, ignored id: use name]");
      const plain = await box.mcp({ env: { TERSETERM_CONDENSE: "off" } });
      assert.equal(await plain.start("true", { id: "w" }), "[t7 exit 0, ignored id: use name]");
      assert.equal(await edit("true", { id: "t5" }), "[t8 exit 0, t5 has ended]");
    },
  );

  test("a clock that ticks at a watcher's rest is no run", async (t) => {
    const { start, call, write } = await connected(t);
    const script = `const fs = require("fs"); let ticks = 0, runs = 0;
      const rest = () => process.stdout.write("\\rWaiting for changes [" + ticks + "s]");
      console.log("result", runs); rest();
      setInterval(() => { if (++ticks === 8) console.log("\\nresult", ++runs); rest(); }, 900);`;
    await start(`node ${write("watch.cjs", script)}`, { until: "4s", ...patient });
    assert.match(await call({ action: "stream", id: "t1", ...patient }), /result 1\n/);
  });

  test("a model is spared the runs that the latest has replaced, also in a search", needs("python3"), async (t) => {
    const { dir, write, start, call } = await connected(t, { TERSETERM_CONDENSE: "on" });
    const look = (more) => call({ action: "stream", id: "t1", ...patient, ...more });
    const script = polling("Waiting for changes").replace("checking...", "running a.test.js...");
    write("source", "a");
    await start(`python3 ${write("watch.py", script)}`, patient);
    write("source", "b");
    await eventually("run b", () => existsSync(join(dir, "ran-b")));
    write("source", "c");
    assert.equal(
      await look(),
      "[lines 4-6 omitted: earlier runs]\nrunning a.test.js...\nresult c\nWaiting for changes\n[quiet, watching]",
    );
    write("source", "d");
    assert.equal(await look({ grep: "result" }), "[3 earlier matches]\n11:result d\n[quiet, watching]");
  });

  test("also where no wait has seen the watcher rest", async (t) => {
    const { start, call, write, mcp } = await connected(t, { TERSETERM_CONDENSE: "on", TERSETERM_PROBE: "off" });
    const run = (result) => `echo running a.test.js; echo result ${result}; echo Waiting for changes`;
    // The rests are as long as a wait would need to call them that.
    const rests = [run("a"), gate("go"), "sleep 0.6", run("b"), "sleep 0.6", run("c"), "sleep 99"];
    await start(`sh ${write("loop", rests.join("\n"))}`, { until: "Waiting", ...patient });
    write("go", "");
    const onlooker = await mcp();
    await eventually("run c", async () => /c\nWaiting/.test(await onlooker.call({ action: "stdout", id: "t1" })));
    assert.match(await call({ action: "stream", id: "t1" }), /^\[lines 4-6 omitted: earlier runs\]\n.*\nresult c\n/);
  });

  test("a search of what is new says which of its matches are outdated", needs("python3"), async (t) => {
    const { dir, write, start, call } = await connected(t, { TERSETERM_CONDENSE: "on" });
    const afterRun = async (old, next, grep) => {
      write("source", old);
      await eventually(`run ${old}`, () => existsSync(join(dir, `ran-${old}`)));
      return statusOf(await start(`printf ${next} >next; mv next source`, { id: "t1", grep, ...patient }));
    };
    write("source", "a");
    await start(`python3 ${write("watch.py", polling("Waiting for changes"))}`, patient);
    assert.equal(await afterRun("b", "c", "result b"), "[t1 quiet, watching, latest run from line 7]");
    assert.equal(await afterRun("d", "e", "result"), "[t1 quiet, watching, latest run from line 13]");
    // With no id, the last lines are those of the session that has news.
    write("source", "f");
    await eventually("run f", () => existsSync(join(dir, "ran-f")));
    assert.match(statusOf(await call({ action: "stream", lines: 1 })), /^\[t1 /);
  });

  test("a command that changes no file does not wait the timeout out for a run", PYTHON_ON_LINUX, async (t) => {
    const settings = { TERSETERM_CONDENSE: "on", TERSETERM_MAX_WAIT: "10", TERSETERM_PROBE: undefined };
    const { write, start } = await connected(t, settings);
    write("source", "a");
    await start(`python3 ${write("watch.py", polling("Waiting for changes"))}`, patient);
    // A wait that lasted to its end would leave no time for the next step.
    // biome-ignore lint/suspicious/noThenProperty: the tool's argument
    const reply = await start("cat source", { id: "t1", then: [{ action: "stop" }] });
    assert.equal(reply, "a\n[t2 exit 0]\n[t1 quiet, watching]\n[stopped]");
  });

  test("start with an id says where it did not run, if it has failed", async (t) => {
    const { start } = await connected(t, { TERSETERM_CONDENSE: "on" });
    await start("cat", { name: "w", cwd: "/", timeout: 0 });
    assert.match(await start("false", { id: "w" }), /^\[t1 exit 1, not run in the cwd of w\]\n\[w /);
    assert.match(await start("false", { id: "w", cwd: "/usr" }), /^\[t2 exit 1\]\n\[w /);
    assert.match(await start("false -s http://localhost/a", { id: "w" }), /^\[t3 exit 1\]\n\[w /);
  });

  test("a line that a watcher does not read is said to be unread", async (t) => {
    const { write, start, type } = await connected(t);
    write("log", "up\n");
    await start("bash --norc", patient);
    assert.doesNotMatch(await type("t1", "tail -f log\r", PROBING ? patient : { until: "up" }), /unread/);
    const reply = await type("t1", "touch later\r", PROBING ? patient : { timeout: 0.1 });
    assert.equal(statusOf(reply), PROBING ? "[quiet, watching, input unread]" : "[running]");
  });

  test("a run that has failed ends a model's until, as a failed command does", needs("python3"), async (t) => {
    const { write, start, call } = await connected(t, { TERSETERM_CONDENSE: "on" });
    write("source", "a");
    await start(`python3 ${write("watch.py", polling("Waiting for file changes..."))}`, patient);
    write("source", "\nERROR: no b");
    const reply = await call({ action: "stream", id: "t1", until: "all passed", timeout: 600 });
    assert.match(reply, /ERROR: no b\n.*\n\[quiet, watching, no match\]$/);
  });

  test("start with an id does not wait for a command that a breakpoint there holds up", needs("python3"), async (t) => {
    const { start } = await connected(t, { TERSETERM_CONDENSE: "on" });
    const server = 'print("up", flush=True); asked = open("request").read(); breakpoint()\nopen("response", "w")';
    await start(`mkfifo request response; python3 -c '${server}'`, { name: "app", until: "up" });
    // biome-ignore lint/suspicious/noThenProperty: it is the tool's argument, and no function
    const reply = await start("printf cart >request; cat response", { id: "app", then: [{ data: "p asked\r" }] });
    assert.ok(reply.startsWith("[t1 running]\n"), reply);
    assert.ok(reply.endsWith(`(Pdb)\n[app ${WAITING}]\n'cart'\n[${WAITING}]`), reply);

    // A shell that comes back to its prompt holds nothing up.
    await start("bash --norc", { name: "sh", data: `${gate("go")}\r`, timeout: 0 });
    assert.match(await start("touch go; sleep 1", { id: "sh", timeout: 2 }), /^\[t2 exit 0\]/);

    // Nor does a watcher that has a prompt of its own.
    const watcher = 'while 1: input(open("edit").read() + "\\n> ")';
    await start(`mkfifo edit; python3 -c '${watcher}' --watch`, { name: "w", timeout: 0 });
    assert.match(await start("echo ran >edit; sleep 1", { id: "w", ...patient }), /^\[t3 exit 0\]\nran\n/);
  });

  test("a closing line in any words is known once the watcher has rested on it", needs("python3"), async (t) => {
    const { write, start, call } = await connected(t);
    write("source", "a");
    await start(`python3 ${write("watch.py", polling("fertig"))}`, { until: "fertig", ...patient });
    write("source", "b");
    assert.equal(
      await call({ action: "stream", id: "t1", ...patient }),
      "checking...\nresult b\nfertig\n[quiet, watching]",
    );
  });

  test("so is one that trails off, once until has been given for it", needs("python3"), async (t) => {
    const { write, start, call } = await connected(t);
    write("source", "a");
    await start(`python3 ${write("loop.py", polling("Warte auf Dateien..."))}`, { until: "Warte", ...patient });
    write("source", "b");
    assert.match(await call({ action: "stream", id: "t1", ...patient }), /result b\n.*\n\[quiet, watching\]$/);
  });

  test("until gives the second of two edits, before any wait has ended as watching", needs("python3"), async (t) => {
    const { dir, write, start, call } = await connected(t);
    write("app/source", "a");
    const script = write("loop.py", polling("DONE").replace('"ran-"', '"../ran-"'));
    await start(`python3 ${script}`, { cwd: join(dir, "app"), until: "DONE", ...patient });
    write("app/source", "b");
    // The line's end is a write of its own, so the screen can show DONE before the run has said all.
    await eventually("its run", () => existsSync(join(dir, "ran-b")));
    assert.match(await call({ action: "stdout", id: "t1" }), /b\nDONE/);
    await sleep(FILE_CLOCK_MS);
    write("app/source", "c");
    assert.match(await call({ action: "stream", id: "t1", until: "DONE", ...patient }), /result c\nDONE\n\[matched/);
  });

  test("a job that writes a file in each round has no runs, so until finds an earlier round", async (t) => {
    const { dir, write, start, call } = await connected(t);
    const round = `${gate("../go$n")}; echo batch $n; touch part$n; sleep 0.1; echo saved`;
    write("app/part0", "");
    write("go1", "");
    await start(`for n in 1 2 3 4; do ${round}; done`, { cwd: join(dir, "app"), until: "saved", ...patient });
    for (const n of [2, 3]) {
      write(`go${n}`, "");
      await eventually("the round", async () => (await call({ action: "stdout", id: "t1" })).includes(`${n}\nsaved`));
    }
    assert.match(statusOf(await call({ action: "stream", id: "t1", until: "batch 2", timeout: 9 })), /^\[matched/);
  });

  test("a full screen that reads nothing can close a run", async (t) => {
    const { start } = await connected(t);
    const command = "printf '\\033[?1049h'; echo built; echo Waiting for file changes; sleep 99";
    const reply = await start(command, PROBING ? patient : { until: "changes", ...patient });
    assert.match(statusOf(reply), PROBING ? /^\[t1 quiet, watching/ : /^\[t1 matched/);
  });

  test("the kernel shows a watcher that says nothing of the kind, and its silent work", async (t) => {
    const { write, call } = await connected(t);
    const script = `
      const build = () => { console.log("building"); setTimeout(() => console.log("built"), 1500); };
      require("fs").watch(".", (_, name) => name === "source" && !globalThis.once && (globalThis.once = true, build()));
      console.log("hello");`;
    const args = [process.execPath, "-e", script];
    const first = await call({ action: "start", args, ...(PROBING ? patient : { until: "hello", ...patient }) });
    assert.equal(first, PROBING ? "hello\n[t1 quiet, watching]" : "hello\n[t1 matched]");
    write("source", "");
    const run = await call({ action: "stream", id: "t1", ...(PROBING ? patient : { until: "built", ...patient }) });
    assert.equal(run, `building\nbuilt\n${PROBING ? "[quiet, watching]" : "[matched]"}`);
  });

  test("a run that lacks an edit says so, and the watcher's own files are no edits", needs("python3"), async (t) => {
    const { dir, write, start, call } = await connected(t);
    const look = (more) => call({ action: "stream", id: "t1", ...patient, ...more });
    const has = (name) => eventually(name, () => existsSync(join(dir, name)));
    write("app/a.src", "a");
    write("go-a", "");
    write("drops.py", DROPS);
    await start("python3 ../drops.py", { cwd: join(dir, "app"), ...patient });
    const edit = async (text, meanwhile) => {
      write("app/a.src", text);
      await eventually("the run has begun", async () =>
        (await call({ action: "stdout", id: "t1" })).includes(`checking all ${text}`),
      );
      if (meanwhile) await sleep(FILE_CLOCK_MS).then(meanwhile);
      write(`go-${text}`, "");
      await has(`ran-${text}`);
    };
    await edit("b");
    assert.match(await look(), /result b\n.*\n\[quiet, watching\]$/);
    await edit("c", () => write("app/a.src", "lost"));
    assert.match(
      await look(),
      /result c\n.*\n\[quiet, watching, "a.src" changed during this run: save it again to be sure\]$/,
    );
    await edit("d", () => write("app/b.src", "lost"));
    assert.match(
      await look({ until: "Waiting" }),
      /result d\n.*\n\[matched, watching, "b.src" changed during this run/,
    );
    write("app/notes.md", "");
    // The timeout may find it awake for a poll.
    const idle = await eventually("it is idle", async () => (await look({ timeout: 0.5 })).replace("[running]", ""));
    assert.equal(idle, '[quiet, watching, no run since "notes.md" changed]');
    await edit("e");
    assert.match(await look(), /result e\n.*\n\[quiet, watching\]$/);
  });

  test("an unread run is not taken for that of an edit which the watcher is slow to see", async (t) => {
    const { dir, write, call } = await connected(t);
    const script = `
      const fs = require("fs");
      const run = () => {
        const text = fs.readFileSync("a.src", "utf8");
        console.log("checking\\nresult " + text + "\\nWaiting for changes");
      };
      let timer;
      fs.watch("a.src", () => (clearTimeout(timer), timer = setTimeout(run, 1500)));
      setInterval(() => {}, 100);
      run();`;
    write("app/a.src", "a");
    await call({ action: "start", args: [process.execPath, "-e", script], cwd: join(dir, "app"), ...patient });
    write("app/a.src", "b");
    await eventually("the run is over", async () => (await call({ action: "stdout", id: "t1" })).includes("result b"));
    await sleep(FILE_CLOCK_MS);
    write("app/a.src", "c");
    assert.match(await call({ action: "stream", id: "t1", ...patient }), /result c\n.*\n\[quiet, watching\]$/);
  });

  test("a run that has read its file within the save says so", async (t) => {
    const { dir, write, call } = await connected(t);
    const look = () => call({ action: "stream", id: "t1", ...patient });
    const source = write("app/a.src", "a");
    // It leaves a file of three bytes alone, and the test sets the time of a read that came just too early.
    const script = `
      const read = () => (fs.statSync("a.src").size === 3 ? "" : fs.readFileSync("a.src", "utf8"));
      const run = () => console.log("checking\\nresult " + read() + "\\nWaiting for changes");
      let timer;
      fs.watch("a.src", () => (clearTimeout(timer), timer = setTimeout(run, 100)));
      run();`;
    await call({ action: "start", args: [process.execPath, "-e", script], cwd: join(dir, "app"), ...patient });
    write("app/a.src", "b");
    assert.match(await look(), /result b\n.*\n\[quiet, watching\]$/);
    const { atimeMs, mtimeMs } = statSync(source);
    const keepsReads = atimeMs > mtimeMs;
    const savedAt = statSync(write("app/a.src", "ccc")).mtimeMs / 1000;
    utimesSync(source, savedAt - 0.004, savedAt);
    const note = keepsReads ? ', "a.src" changed during this run: save it again to be sure' : "";
    assert.equal(statusOf(await look()), `[quiet, watching${note}]`);
  });

  test("an edit during a run that is silent until its end gets the run after it", async (t) => {
    const { dir, write, call } = await connected(t);
    const source = write("app/a.src", "a");
    // The run for `b` lasts until a second after the next save.
    const script = `
      const pause = (ms) => new Promise((done) => setTimeout(done, ms));
      const savedAt = () => fs.statSync("a.src").mtimeMs;
      for (let last; ; await pause(50)) {
        if (last === savedAt() || fs.statSync("a.src").size === 0) continue;
        last = savedAt();
        const text = fs.readFileSync("a.src", "utf8");
        fs.writeFileSync("../began-" + text, "");
        while (text === "b" && last === savedAt()) await pause(50);
        await pause(1000);
        console.log("result " + text + "\\nWaiting for changes");
      }`;
    const args = [process.execPath, "-e", `(async () => {${script}})()`];
    await call({ action: "start", args, cwd: join(dir, "app"), ...patient });
    if (statSync(source).atimeMs <= statSync(source).mtimeMs) return t.skip("needs a file system with access times");
    write("app/a.src", "b");
    await eventually("the run for b", () => existsSync(join(dir, "began-b")));
    write("app/a.src", "c");
    const reply = await call({ action: "stream", id: "t1", ...patient });
    assert.match(reply, /result c\nWaiting for changes\n\[quiet, watching\]$/);
  });

  test("`until` does not stop at a first run that no wait has matched, once an edit has set off the next", async (t) => {
    const { dir, write, call } = await connected(t);
    write("app/a.src", "a");
    const script = `
      let last;
      function run() {
        const text = fs.readFileSync("a.src", "utf8");
        if (!text || text === last) return;
        last = text;
        console.log("building");
        setTimeout(() => console.log("result " + text + "\\nDONE"), 300);
      }
      fs.watch(".", run);
      run();`;
    await call({ action: "start", args: [process.execPath, "-e", script], cwd: join(dir, "app"), timeout: 0 });
    await call({ action: "stdout", id: "t1", until: "DONE", ...patient });
    for (const text of ["b", "c"]) {
      write("app/a.src", text);
      const reply = await call({ action: "stream", id: "t1", until: "DONE", lines: 2, ...patient });
      assert.match(reply, new RegExp(`^result ${text}\\nDONE\\n`));
    }
  });

  test("a server that overlooks an edit says so at the timeout", async (t) => {
    const { dir, write, call } = await connected(t);
    const script = `
      child_process.spawn("sleep", ["600"], { stdio: "inherit" });
      http.createServer().listen(0, "127.0.0.1", () => console.log("up"));`;
    write("app/a.src", "a");
    const args = [process.execPath, "-e", script, "--", "--watch"];
    await call({ action: "start", args, cwd: join(dir, "app"), ...patient });
    write("app/b.src", "b");
    // The timeout may find it awake for its runtime's housekeeping.
    const look = async () => (await call({ action: "stream", id: "t1", timeout: 1.5 })).replace("[running]", "");
    assert.equal(await eventually("it is idle", look), '[running, no run since "b.src" changed]');
  });

  test("a server's requests are no runs, and its restart is awaited", async (t) => {
    const { dir, write, call } = await connected(t);
    // As uvicorn does, it keeps the port while a new process starts. Only the kernel shows that one.
    const script = `
      const slowChild = "sleep ${PROBING ? 1.5 : 0}; echo up $(cat a.src)";
      const restart = () => console.log("Restarting") || child_process.spawn("sh", ["-c", slowChild], { stdio: "inherit" });
      // Each restart follows one edit and one request, however late the request comes.
      let edits = 0, requests = 0, restarts = 0;
      const see = () => Math.min(edits, requests) > restarts && (restarts++, setTimeout(restart, 1500));
      const server = http.createServer((_, response) => (console.log("GET / 200"), response.end(), requests++, see()));
      server.listen(0, "127.0.0.1", () => console.log(server.address().port));
      fs.watch("a.src", () => ((edits = Math.max(edits, " bc".indexOf(fs.readFileSync("a.src", "utf8")))), see()));`;
    write("app/a.src", "a");
    const args = [process.execPath, "-e", script];
    const port = Number.parseInt(await call({ action: "start", args, cwd: join(dir, "app"), ...patient }), 10);
    const request = () => once(get({ host: "127.0.0.1", port, agent: false }), "response");
    write("app/a.src", "b");
    await sleep(FILE_CLOCK_MS);
    await request();
    assert.match(await call({ action: "stream", id: "t1", ...patient }), /^GET \/ 200\nRestarting\nup b\n\[[^"]*\]$/);
    await request();
    write("app/a.src", "c");
    assert.match(await call({ action: "stream", ...patient }), /^GET \/ 200\nRestarting\nup c\n\[t1 [^"]*\]$/);
  });

  test("until is not ended by a run that lacks an edit, where another follows", needs("python3"), async (t) => {
    const { write, start, call } = await connected(t);
    const shows = (pattern) =>
      eventually(pattern, async () => pattern.test(await call({ action: "stdout", id: "t1" })));
    write("source", "a");
    await start(`python3 ${write("watch.py", polling("Watching 12 files for changes"))}`, patient);
    write("source", "b");
    await shows(/changes\nchecking/);
    await sleep(FILE_CLOCK_MS);
    write("source", "c");
    const reply = await call({ action: "stream", id: "t1", until: "result", lines: 2, ...patient });
    assert.match(reply, /^result c\n.*\n\[matched, watching\]$/);

    // Nor by an unread one, once another has run.
    write("source", "good");
    await shows(/good\nWatching/);
    write("source", "bad");
    const later = await call({ action: "stream", id: "t1", until: "good", ...patient });
    assert.match(later, /result bad\n.*\n\[quiet, watching, no match, only an earlier run matches\]$/);
  });

  test("nor by an unread one of a watcher whose closing line was learned", needs("python3"), async (t) => {
    const { write, start, call } = await connected(t);
    const ended = (text) => call({ action: "stdout", id: "t1", until: `${text}\nfertig`, ...patient });
    write("source", "a");
    await start(`python3 ${write("runs.py", polling("fertig"))} --watch`, { until: "fertig", ...patient });
    for (const text of ["good", "bad"]) {
      await sleep(FILE_CLOCK_MS);
      write("source", text);
      await ended(text);
    }
    const reply = await call({ action: "stream", id: "t1", until: "good", ...patient });
    assert.match(reply, /\[quiet, watching, no match, only an earlier run matches\]$/);
  });

  test("until counts only a server's last restart, though no line closes the one before", async (t) => {
    const { dir, write, call } = await connected(t);
    const script = `
      const load = (text = fs.readFileSync("a.src", "utf8")) => console.log(text === "bad" ? "crashed\\nWaiting for changes" : "up " + text);
      let timer;
      fs.watch("a.src", () => (clearTimeout(timer), timer = setTimeout(() => (console.log("a.src changed, reloading"), load()), 100)));
      http.createServer().listen(0, "127.0.0.1", () => load());`;
    const twoEdits = async (first, last) => {
      write("app/a.src", first);
      await call({ action: "stdout", id: "t1", until: `up ${first}`, ...patient });
      await sleep(FILE_CLOCK_MS);
      write("app/a.src", last);
      return call({ action: "stream", id: "t1", until: "up", ...patient });
    };
    write("app/a.src", "a");
    await call({ action: "start", args: [process.execPath, "-e", script], cwd: join(dir, "app"), ...patient });
    assert.match(
      await twoEdits("b", "bad"),
      /\ncrashed\n.*\n\[quiet, watching, no match, only an earlier run matches\]$/,
    );
    assert.match(await twoEdits("c", "d"), /\nup d\n\[matched/);
  });

  test("a followed log that repeats its first words, or speaks of a restart, has no runs, so until finds an earlier line", async (t) => {
    const { dir, write, start, call } = await connected(t);
    write("app/a.src", "");
    write("app.log", "INFO worker up\n");
    await start("tail -f ../app.log # watch", { cwd: join(dir, "app"), until: "up", ...patient });
    for (const text of ["job 7 finished", "config changed, reloading"]) {
      appendFileSync(join(dir, "app.log"), `INFO worker ${text}\n`);
      await call({ action: "stdout", id: "t1", until: text, ...patient });
    }
    assert.match(statusOf(await call({ action: "stream", id: "t1", until: "job 7", timeout: 9 })), /^\[matched/);
  });

  test("a program's report of work outweighs its closing line", async (t) => {
    const { start } = await connected(t);
    const progress = (state) => `printf '\\033]9;4;${state}\\007'`;
    const closing = "echo 'Waiting for a file to change'";
    const command = `${progress(3)}; ${closing}; sleep 1; echo late; ${progress(0)}; ${closing}; sleep 99`;
    assert.match(await start(command, patient), /^late\n.*\n\[t1 quiet, watching\]$/m);
  });

  test("empty lines under the closing line are the start of the next run", needs("python3"), async (t) => {
    const { write, start, call } = await connected(t);
    write("source", "a");
    const script = polling("Waiting for changes").replace("checking...", "").replace("0.7", "1.5");
    await start(`python3 ${write("blank.py", script)}`, patient);
    write("source", "b");
    assert.match(await call({ action: "stream", id: "t1", ...patient }), /result b\n.*\n\[quiet, watching\]$/);
  });

  test("a poller that is asked to watch is quiet in the end, with no closing line", needs("python3"), async (t) => {
    const { write, start } = await connected(t);
    write("source", "a");
    const command = `python3 ${write("poll.py", polling("ok"))}`;
    const [asked, unasked] = await Promise.all([
      start(`${command} --watch`, { name: "a", ...patient }),
      start(`${command} --watch=false`, { name: "b", timeout: 8 }),
    ]);
    assert.deepEqual([asked, unasked].map(statusOf), ["[a quiet]", "[b running]"]);
  });

  test("a poller that sleeps on another thread than its main one rests too", needs("python3"), async (t) => {
    const { write, start, call } = await connected(t);
    const script = `
import threading, time
def poll(last = "a"):
    print("built, watching for changes", flush=True)
    while True:
        text = open("source").read()
        if text and text != last: print("building", text, "\\nbuilt", flush=True)
        last = text or last
        time.sleep(0.1)
thread = threading.Thread(target=poll)
thread.start()
thread.join()`;
    write("source", "a");
    await start(`python3 ${write("poll.py", script)}`, patient);
    write("source", "b");
    assert.equal(await call({ action: "stream", id: "t1", ...patient }), "building b\nbuilt\n[quiet, watching]");
  });

  test("a long pause within a run, though taken for its end, is no closing line", needs("python3"), async (t) => {
    const { write, start, call } = await connected(t, { TERSETERM_PROBE: "off" });
    const look = () => call({ action: "stream", id: "t1", ...patient });
    write("source", "a");
    const script = polling("Waiting for changes")
      .replace("checking...", "part 1\\npart 2")
      .replace("0.7", '9 if text == "a" else 1.5');
    assert.equal(await start(`python3 ${write("w.py", script)} --watch`, patient), "part 1\npart 2\n[t1 quiet]");
    assert.match(await look(), /^result a\n/);
    write("source", "b");
    assert.match(await look(), /result b\n.*\n\[quiet, watching\]$/);
  });

  test("a watcher that takes keys and hides its cursor is no menu in its first run", async (t) => {
    const { write, start } = await connected(t, { TERSETERM_PROBE: "off" });
    const script = String.raw`
      process.stdin.setRawMode(true).resume();
      console.log("\x1b[?25lDEV v1");
      setTimeout(() => console.log("1 passed\nWaiting for changes"), 1000);`;
    const reply = await start(`node ${write("w.cjs", script)} --watch`, patient);
    assert.equal(reply, "DEV v1\n1 passed\nWaiting for changes\n[t1 quiet, watching]");
  });

  test("a silence in a run that a key has started is not its end", async (t) => {
    const { write, start, call } = await connected(t);
    const script = String.raw`
      const end = () => console.log("1 passed\nWaiting for changes");
      require("fs").watch(".", () => {});
      process.stdin.setRawMode(true).on("data", () => console.log("running all") || setTimeout(end, 1200));
      end();`;
    await start(`node ${write("w.cjs", script)} --watch`, patient);
    // Without the kernel it looks like the answer to a key that asks for help.
    const reply = await call({ action: "stdin", id: "t1", data: PROBING ? "a" : "\r", ...patient });
    assert.equal(reply, "running all\n1 passed\nWaiting for changes\n[quiet, watching]");
  });

  test("tsc --watch", async (t) => {
    const { write, start, call } = await connected(t);
    write("app/tsconfig.json", JSON.stringify({ compilerOptions: { noEmit: true, lib: ["es5"], types: [] } }));
    write("app/a.ts", "export const a: number = 1;\n");
    const first = await start(`${join(ROOT, "node_modules/.bin/tsc")} --watch -p app`, patient);
    assert.equal(statusOf(first), "[t1 quiet, watching]");
    write("app/a.ts", "export const a: number = missing;\n");
    assert.match(await call({ action: "stream", id: "t1", ...patient }), /'missing'[\s\S]*\[quiet, watching\]$/);
  });
});
