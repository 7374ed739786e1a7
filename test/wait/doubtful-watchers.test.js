// Watchers whose rest only the kernel can tell from work.

import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync, existsSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, test } from "node:test";
import { EventStream } from "../../src/session/event-stream.ts";
import { Monitor } from "../../src/session/monitor.ts";
import { waitFor } from "../../src/session/wait.ts";
import { LINUX } from "../daemon/support.js";
import { manualClock } from "../support/clock.js";
import { connected, statusOf } from "../support/sandbox.js";
import { eventually } from "../support/system.js";

const patient = { timeout: 50 };
const PROBED = { TERSETERM_PROBE: undefined };
const WATCHES = 'require("fs").watch(".", () => {}); console.log("built")';

describe("doubtful watchers", { ...LINUX, concurrency: 4 }, () => {
  test("a program that passes on several watchers' output rests with them; a test that has started one does not", async (t) => {
    const { start, write } = await connected(t, PROBED);
    const spawn = `require("child_process").spawn("node", ["${write("child.cjs", WATCHES)}"]).stdout.pipe(process.stdout);`;
    const [runner, passes, ...others] = await Promise.all([
      start(`node ${write("concurrently.cjs", `${spawn} setTimeout(() => {}, 60_000)`)}`, { name: "r", ...patient }),
      start(`node ${write("a.cjs", spawn + spawn)}`, { name: "a", ...patient }),
      start(`node ${write("b.cjs", `${spawn + spawn} setTimeout(() => {}, 60_000)`)}`, { name: "b", timeout: 7 }),
      start(`node ${write("c.cjs", spawn)}`, { name: "c", timeout: 7 }),
    ]);
    assert.deepEqual([runner, passes].map(statusOf), ["[r quiet, watching]", "[a quiet, watching]"]);
    for (const reply of others) assert.match(statusOf(reply), /^\[[bc] running/);
  });

  test("a child that only waits for its parent is no work, unless that has a timer", async (t) => {
    const { start, write } = await connected(t, PROBED);
    const withChild = (name, child) =>
      `node ${write(`${name}.cjs`, `${WATCHES}; require("child_process").spawn(${child})`)}`;
    const [idle, timed] = await Promise.all([
      start(withChild("a", '"cat"'), { name: "a", ...patient }),
      start(withChild("b", '"cat"); setTimeout(() => {}, 60_000'), {
        name: "b",
        timeout: 7,
      }),
    ]);
    assert.equal(statusOf(idle), "[a quiet, watching]");
    assert.match(statusOf(timed), /^\[b running/);
  });

  test("a long silence without the usual closing line is not passed off as a run's end", async (t) => {
    const { start, call, write } = await connected(t, PROBED);
    write("source", "a");
    const slow = 'fs.watch("source", () => { console.log("first test passed"); setTimeout(() => {}, 60_000) })';
    await start(`node -e '${slow}; console.log("1 test\\nWaiting for changes...")'`, patient);
    write("source", "b");
    const reply = await call({ action: "stream", id: "t1", ...patient });
    assert.equal(statusOf(reply), "[quiet, watching, run may not be over]");
  });

  test("a search says so if its last match is from before the latest run, also while that goes on", async (t) => {
    const { start, call, write } = await connected(t, { ...PROBED, TERSETERM_CONDENSE: "on" });
    write("source", "a");
    const rerun =
      'const w = fs.watch("source", () => { w.close(); console.log("rerun"); setTimeout(() => {}, 60_000) })';
    await start(`node -e '${rerun}; console.log("1 passed\\nWaiting for changes...")'`, patient);
    const search = async (grep) => statusOf(await call({ action: "stream", id: "t1", grep, lines: 1 }));
    assert.doesNotMatch(await search("passed"), /earlier run/);
    write("source", "b");
    await call({ action: "stream", id: "t1", until: "rerun", ...patient });
    assert.match(await search("passed"), /only an earlier run matches/);
    assert.doesNotMatch(await search("passed|rerun"), /earlier run/);
  });

  test("a delayed run is awaited beside an unread one, though its timer is set again for the rest", async (t) => {
    const { start, call, write } = await connected(t, PROBED);
    write("a.txt", "1");
    const watcher = `const fs = require("fs");
      const run = () => console.log("value " + fs.readFileSync("a.txt") + "\\nWaiting for changes...");
      let timer;
      fs.watch("a.txt", () => {
        clearTimeout(timer);
        timer = fs.readFileSync("a.txt", "utf8") === "3" ? setTimeout(() => setTimeout(run, 900), 2300) : setTimeout(run, 50);
      });
      run();`;
    await start(`node ${write("watcher.cjs", watcher)}`, patient);
    write("a.txt", "2");
    await eventually("the second run", async () => /value 2/.test(await call({ action: "stdout", id: "t1" })));
    await eventually("its end", async () => /watching/.test(await call({ action: "list" })));
    write("a.txt", "3");
    assert.match(await call({ action: "stream", id: "t1", ...patient }), /value 3\n.*\n\[quiet, watching\]$/);
  });

  test("an edit or a deletion that sets nothing off is noted beside an unread run, also by a read that does not wait", async (t) => {
    const { start, call, write, dir } = await connected(t, { ...PROBED, TERSETERM_CONDENSE: "on" });
    const [, , unused] = ["app/a.js", "app/want.json", "app/b.js"].map((name) => write(name, "0"));
    const watcher = `fs.watch("a.js", () => console.log("ran\\nWaiting for changes...")); console.log("1 test\\nWaiting for changes...")`;
    await start(`node -e '${watcher}'`, { cwd: join(dir, "app"), ...patient });
    const rerun = async (runs) => {
      appendFileSync(join(dir, "app/a.js"), "1");
      await eventually("the run is over", async () => {
        const reply = await call({ action: "stream", id: "t1", from: 1 });
        return reply.match(/^ran$/gm)?.length === runs && reply.includes("quiet, watching");
      });
    };
    await rerun(1);
    write("app/want.json", "1");
    const noted = '[quiet, watching, no run since "want.json" changed]';
    assert.equal(statusOf(await call({ action: "stream", id: "t1", lines: 1 })), noted);
    // Its look back has shown the reader this run, so a wait is for the next, which never comes.
    const inVain = { action: "stream", id: "t1", timeout: 1 };
    assert.equal(statusOf(await call(inVain)), noted);

    await rerun(2);
    rmSync(unused);
    assert.equal(statusOf(await call(inVain)), '[quiet, watching, no run since "b.js" was deleted]');
  });

  test("one that spins in silence is told from one that waits", async (t) => {
    const { start } = await connected(t, { ...PROBED, TERSETERM_CONDENSE: "on" });
    const loops = ["while :; do :; done", "while sleep 0.2; do :; done"];
    const [spins, waits] = await Promise.all(loops.map((loop) => start(`nice sh -c '${loop}'`, { timeout: 4 })));
    assert.match(spins, /running, using CPU\]$/);
    assert.match(waits, /running\]$/);
  });

  test("one that has announced work and waits on a socket gets time for the answer", async (t) => {
    const { start } = await connected(t, PROBED);
    const server = createServer((socket) => setTimeout(() => socket.end("done"), 1200));
    t.after(() => server.close());
    await once(server.listen(0, "127.0.0.1"), "listening");
    const asks = `net.connect(${server.address().port}, "127.0.0.1").on("data", (text) => console.log("result " + text))`;
    const reply = await start(`node -e 'fs.watch(".", () => {}); console.log("running migration"); ${asks}'`, patient);
    assert.equal(reply, "running migration\nresult done\n[t1 quiet, watching]");
  });

  test("one that takes keys rests with the cursor behind its closing line, as jest does", async (t) => {
    const { start, write } = await connected(t, PROBED);
    const keys = 'process.stdin.setRawMode(true).resume(); process.stdout.write("Watch Usage: Press w to show more.")';
    const reply = await start(`node ${write("keys.cjs", `${WATCHES}; ${keys}`)}`, patient);
    assert.equal(statusOf(reply), "[t1 quiet, watching]");
  });

  test("a loop that polls rests at a line that names what it watches; a long sleep does not", async (t) => {
    const { start } = await connected(t, PROBED);
    const loop = (line, seconds) => `echo built; echo '${line}'; while sleep ${seconds}; do :; done`;
    const [files, edits, sleeps, other] = await Promise.all([
      start(loop("Watching 12 files. Press Ctrl+C to stop.", 0.3), patient),
      start(loop("No changes yet; waiting for edits", 0.3), patient),
      start(loop("Watching src/ ...", 60), { timeout: 2 }),
      start(loop("Watching deployment/api until it is rolled out", 0.3), { timeout: 2 }),
    ]);
    for (const reply of [files, edits]) assert.match(statusOf(reply), /quiet, watching\]$/);
    for (const reply of [sleeps, other]) assert.match(statusOf(reply), /running\]$/);
  });

  test("npm's own timers do not keep its script's watcher from resting", async (t) => {
    const { start, write } = await connected(t, PROBED);
    // npm takes this title, and has a timer for as long as its spinner is on.
    const npm = `process.title = "npm run dev"; setInterval(() => {}, 2000);
      require("child_process").spawn("node", ["${write("child.cjs", WATCHES)}"], { stdio: "inherit" })`;
    assert.equal(await start(`node ${write("npm.cjs", npm)}`, patient), "built\n[t1 quiet, watching]");
  });

  test("a loop that polls is at work in a sleep that is longer than its usual one", async (t) => {
    const { dir, start, call, write } = await connected(t, PROBED);
    const run =
      'seen=$(cat source); : >.began-$seen; [ $seen = a ] || sleep 2; echo "result $seen"; echo Waiting for changes';
    write("source", "a");
    await start(`while :; do [ "$seen" = "$(cat source)" ] || { ${run}; }; sleep .1; done`, patient);
    write("source", "b");
    await eventually("the run for b", () => existsSync(join(dir, ".began-b")));
    write("source", "c");
    const reply = await call({ action: "stream", id: "t1", ...patient });
    assert.match(reply, /result c\nWaiting for changes\n\[quiet, watching/);
  });

  test("one that comes to rest without a new word ends no wait on several sessions", async (t) => {
    const { start, call, write } = await connected(t, PROBED);
    await start(`node ${write("child.cjs", WATCHES)}`, { until: "built", ...patient });
    await call({ action: "stream", id: "t1", timeout: 0 });
    await start("sleep 2; echo done", { timeout: 0 });
    assert.equal(await call({ action: "stream", ...patient }), "done\n[t2 exit 0]");
  });
});

test("a timeout that catches an idle watcher at its own timer gives it as resting", async () => {
  const stateAfter = async (...given) => {
    const looks = given.map((look) => ({ ...look, sample: {} }));
    const until = async (goal) => {
      for (const look of looks.slice(0, -1)) await goal(look, false);
      return goal(looks.at(-1), true);
    };
    const session = { use: () => () => {}, monitor: { until } };
    return (await waitFor(session, () => undefined, { timeoutMs: 1000 })).state;
  };
  const resting = { verdict: "watching", offset: 7, at: 900 };
  assert.equal(await stateAfter(resting, { verdict: "working", offset: 7, at: 1000 }), "quiet");
  assert.equal(await stateAfter(resting, { verdict: "working", offset: 8, at: 1000 }), "running");
  assert.equal(await stateAfter(resting, { verdict: "working", offset: 7, at: 2000 }), "running");
});

test("so does a read that does not wait, unless the watcher stays at work", async () => {
  const awake = { verdict: "working", sample: { job: { busy: true } }, calmMs: 900, offset: 7 };
  const stateAfter = async (...looks) => {
    const clock = manualClock();
    const monitor = new Monitor(new EventStream(clock), async (record) => {
      assert.equal(record, false);
      return looks.shift() ?? awake;
    });
    const session = { use: () => () => {}, monitor, terminal: { state: { watches: true } } };
    return (await clock.runUntil(waitFor(session, () => undefined, { timeoutMs: 0 }))).state;
  };
  assert.equal(await stateAfter(awake, awake, { verdict: "watching", sample: {}, offset: 7 }), "quiet");
  assert.equal(await stateAfter(), "running");
});
