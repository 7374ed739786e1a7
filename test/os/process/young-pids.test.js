import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import { listProcesses } from "../../../src/os/process/process-table.ts";
import { forkCount, lowestPidSince } from "../../../src/os/process/young-pids.ts";
import { LINUX } from "../processes.js";

test("older pids are passed over only while the pids cannot have started again", () => {
  const mark = { pid: 900, forks: 50_000 };
  assert.equal(lowestPidSince(mark, { last: 950, forks: 50_050 }), 900);
  for (const now of [
    { last: 400, forks: 50_050 },
    { last: 950, forks: 82_000 },
    { last: Number.NaN, forks: 50_050 },
    { last: 950, forks: Number.NaN },
  ])
    assert.equal(lowestPidSince(mark, now), 0, JSON.stringify(now));
});

test("a listing has what was made since a mark, and all for one who shares it without a mark", LINUX, async (t) => {
  const children = [1, 2].map(() => spawn("cat"));
  t.after(() => children.map((child) => child.kill()));
  const mark = { pid: children[0].pid, forks: forkCount() };
  const system = { platform: "linux" };
  const pidsSince = async (since) => (await listProcesses(0, system, since)).map(({ pid }) => pid);
  const young = await pidsSince(mark);
  assert.ok(children.every(({ pid }) => young.includes(pid)));
  const [, all] = await Promise.all([pidsSince(mark), pidsSince(undefined)]);
  assert.ok(all.includes(process.pid));
});
