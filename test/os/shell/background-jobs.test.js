import assert from "node:assert/strict";
import { test } from "node:test";
import { keepingJobs } from "../../../src/os/shell/background-jobs.ts";
import { connected, statusOf } from "../../support/sandbox.js";
import { isAlive, needs } from "../../support/system.js";
import { LINUX, owned } from "../processes.js";

test("a background job outlives its command every time, and is counted", { ...LINUX, ...needs("zsh") }, async (t) => {
  const box = await connected(t);
  box.write("up", "#!/bin/sh\nnohup sleep 600 >log 2>&1 &\necho $!\n", 0o755);
  const commands = [
    "nohup sleep 600 >log 2>&1 & echo $!",
    "sleep 600 & echo $!",
    "./up",
    "sh -c 'sleep 600 & echo $!'",
  ];
  const runs = ["bash", "zsh", "sh"].flatMap((SHELL) => [...commands, ...commands].map((command) => [command, SHELL]));
  const pids = [];
  for (const [command, SHELL] of runs) {
    const reply = await box.start(command, { env: { SHELL } });
    pids.push(owned(box, Number.parseInt(reply, 10)));
    assert.match(statusOf(reply), /^\[t\d+ exit 0, 1 still running\]$/, `${command} in ${SHELL}`);
  }
  assert.deepEqual(pids.filter(isAlive), pids);
  await box.call({ action: "stop" });
  assert.deepEqual(pids.filter(isAlive), []);
});

test("a command that leaves no job runs as it was given", () => {
  for (const command of [
    "make && make test 2>&1 |& tee log &>/dev/null",
    "curl 'http://localhost/?a=1&b=2' a\\&b # this & that",
    'git commit -m "salt & pepper"',
    "a & b & wait",
    "a & kill -HUP $!",
    "cat /dev/stdin /bin/ls ./missing.sh",
  ])
    assert.equal(keepingJobs(command), command);
});
