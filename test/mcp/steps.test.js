// `then`: several calls in one.

import assert from "node:assert/strict";
import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { connected, statusOf } from "../support/sandbox.js";
import { eventually } from "../support/system.js";

const patient = { timeout: 50 };
const shell = (name) => ({ action: "start", command: "bash --norc", name, ...patient });
// biome-ignore lint/suspicious/noThenProperty: it is the tool's argument, and no function
const withThen = (call, steps) => ({ ...call, then: steps });
const followed = (call, ...steps) => withThen(call, steps);

describe("then", { concurrency: 4 }, () => {
  test("the calls are made in order, and one with no id means this call's sessions", async (t) => {
    const { call } = await connected(t);
    await call(shell("other"));
    const reply = await call(
      followed(
        shell("a"),
        { data: "echo one >f; false\r", ...patient },
        { command: "cat f", ...patient },
        shell("b"),
        { name: "a", data: "echo two\r", ...patient },
        { action: "stop" },
      ),
    );
    assert.match(reply, /\[a ready\]\n\[ready, status 1\]\none\n\[t1 exit 0\]\n.*\n\[b ready\]\ntwo\n\[a ready\]\n/);
    assert.match(reply, /\[stopped\]\n\[b stopped, not stopped: other\]$/);
    assert.match(await call({ action: "list" }), /^other ready .*\[1 running\]$/s);
    const passedOver = await call(followed({ action: "stream", id: "other" }, { command: "true", ...patient }, "stop"));
    assert.match(passedOver, /\[t2 exit 0\]\n\[t2 exit 0, not stopped: other\]$/);
    assert.match(await call({ action: "list" }), /^other ready /);
    for (const steps of ['[{"action":"stop"}]', { action: "stop" }, "stop"])
      assert.match(await call(withThen(shell("c"), steps)), /\[c ready\]\n\[stopped, not stopped: other\]$/);
  });

  test("a command after a watcher's reply is an edit, and gets that watcher's next run", async (t) => {
    const { call, write } = await connected(t, { TERSETERM_CONDENSE: "on" });
    write("value", "0");
    write(
      "watch.cjs",
      `const run = () => console.log("got " + fs.readFileSync("value") + "\\nWaiting for file changes");
      const fs = require("fs"); fs.watch(".", (_, name) => name === "value" && run()); run();`,
    );
    const edit = (n) => ({ command: `printf ${n} >next; mv next value`, grep: "got", ...patient });
    const watcher = { action: "start", command: "node watch.cjs", name: "w", ...patient };
    const reply = await call(followed(watcher, edit(1), edit(2), "stop"));
    assert.match(reply, /exit 0\]\n3:got 1\n\[w quiet, watching\]\n.*\n5:got 2\n\[w quiet, watching\]\n\[stopped\]$/);
    const request = { ...edit(3), command: `echo http://localhost:1/; echo more; ${edit(3).command}`, grep: "http" };
    const answer = await call(followed({ ...watcher, name: "v" }, request));
    assert.match(answer, /\n1:http:\S+\n\[t\d exit 0\]\ngot 3\n/);
  });

  test("requests to a server that logs none are all made", async (t) => {
    const { call, write, dir } = await connected(t, { TERSETERM_CONDENSE: "on" });
    write("bin/curl", "#!/bin/sh\necho answer\n");
    chmodSync(join(dir, "bin/curl"), 0o755);
    await call({ action: "start", command: "echo up; sleep 99", name: "s", until: "up", cwd: join(dir, "bin") });
    const request = { command: "curl localhost:1", env: { PATH: `${join(dir, "bin")}:${process.env.PATH}` } };
    const reply = await call(followed({ action: "start", id: "s", ...request }, request));
    assert.match(reply, /^answer\n\[t1 exit 0\]\n\[s running.*\]\nanswer\n\[t2 exit 0\]\n\[s running.*\]$/);
  });

  test("it stops where the next call would act on a wrong belief", async (t) => {
    const { call, dir } = await connected(t, { TERSETERM_MAX_WAIT: "2" });
    const touch = { command: "touch made" };
    const start = (command, more) => ({ action: "start", command, ...more });
    const unmatched = await call(followed(start("echo no", { until: "yes" }), touch, touch));
    assert.match(statusOf(unmatched), /no match, 2 of then not run/);
    assert.match(statusOf(await call(followed(start("true", { data: "x" }), touch))), /not typed.*1 of then not run/);
    assert.match(statusOf(await call(followed(start("sleep 99"), touch))), /running, 1 of then not run/);
    const open = start("printf 'Erase? '; read a", { answers: { Name: "x" } });
    assert.match(statusOf(await call(followed(open, touch))), /answered 0, 1 of then not run/);
    const ended = await call(followed(start("echo first", { name: "gone" }), { data: "x" }, touch));
    assert.match(
      ended,
      /^first\n\[gone exit 0\]\nsession "gone" has ended.*\n\[call 1 of then failed, 1 more not run\]$/,
    );
    assert.ok(!existsSync(join(dir, "made")));
    await call(followed(start("sleep 99", { timeout: 0 }), { ...touch, timeout: 0 }));
    await eventually("the file", () => existsSync(join(dir, "made")));
  });

  test("after a miss it still looks at other sessions, and does no more", async (t) => {
    const { call } = await connected(t);
    await call({ ...shell("a"), data: "echo why\r" });
    const miss = { action: "start", command: "echo no", until: "yes", ...patient };
    const reply = await call(followed(miss, { action: "stream", id: "a", grep: "^why" }, { action: "stop", id: "a" }));
    assert.equal(reply, "no\n[t1 exit 0, no match]\n2:why\n[a ready, 1 of then not run]");
  });

  test("work that has outlasted the default wait is not stopped by a later call", async (t) => {
    const { call } = await connected(t);
    const reply = await call(followed({ action: "start", command: "sleep 99" }, "stream", "stop"));
    assert.equal(reply, "[t1 running]\n[running, 1 of then not run: t1 needs a longer timeout]");
  });

  test("nor is a command that is still at work when another session is awaited", async (t) => {
    const { call, start } = await connected(t, { TERSETERM_CONDENSE: "on" });
    await start("bash --norc", { name: "a", timeout: 50 });
    const reply = await call(followed({ action: "start", id: "a", command: "sleep 99" }, "stop"));
    assert.equal(reply, "[t1 running]\n[a ready, 1 of then not run: t1 needs a longer timeout]");
  });

  test("a wrong call among them is refused before the first is made", async (t) => {
    const { call, refused } = await connected(t);
    assert.match(await refused(followed(shell("a"), { action: "run" })), /^call 1 of then: no action "run"/);
    assert.match(await refused(followed(shell("a"), "stop", { keys: "Hyper" })), /^call 2 of then: no key "Hyper"/);
    assert.match(await refused(followed(shell("a"), 7)), /^then must be a list of calls/);
    assert.match(await refused(followed(shell("a"), ...Array(31).fill("list"))), /^then is over the limit of 30/);
    assert.equal(await call({ action: "list" }), "[0 running]");
  });

  test("all the replies share one page, and what has no room is not run", async (t) => {
    const { call } = await connected(t);
    const step = { command: "seq 700", ...patient };
    const reply = await call(followed({ action: "start", ...step }, step, step, step));
    assert.equal(reply.match(/^350$/gm).length, 2);
    assert.equal(statusOf(reply), "[t2 exit 0, 2 of then not run: reply full]");
  });

  test("a cancelled call makes no more, and takes back the replies that it had", async (t) => {
    const { call, client, dir } = await connected(t);
    await call(shell("a"));
    const cancel = new AbortController();
    const first = { action: "stdin", id: "a", data: "echo kept\r", ...patient };
    const steps = followed(first, { command: "touch began; sleep 99", ...patient }, { command: "touch made" });
    const sent = client.callTool({ name: "terminal", arguments: steps }, undefined, { signal: cancel.signal });
    await eventually("the second call", () => existsSync(join(dir, "began")));
    cancel.abort();
    await assert.rejects(sent);
    assert.match(await call({ action: "stream", id: "a" }), /^kept$/m);
    await call({ action: "stop" });
    assert.doesNotMatch(await call({ action: "list" }), /made/);
  });
});
