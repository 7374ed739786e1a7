// The daemon's memory and CPU when idle and under a flood, and how fast it answers others while one session misbehaves.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { residentMiB, stalledViewer } from "../support/daemon.js";
import { median, printTable, timed } from "../support/figures.js";

const megabytes = (pid) => (residentMiB(pid) * 2 ** 20) / 1e6;

function cpuMs(pid) {
  const ran = (tid) => Number.parseInt(readFileSync(`/proc/${pid}/task/${tid}/schedstat`, "utf8"), 10) / 1e6;
  return readdirSync(`/proc/${pid}/task`).reduce((sum, tid) => sum + ran(tid), 0);
}

export async function idle(server) {
  for (let n = 0; n < 100; n++)
    assert.match(await server.call({ action: "start", command: "bash --norc" }), /ready\]$/);
  const pid = server.daemonPid();
  const memory = megabytes(pid);
  const seconds = [];
  for (let n = 0; n < 60; n++) {
    const before = cpuMs(pid);
    await sleep(1000);
    seconds.push(cpuMs(pid) - before);
  }
  const awake = seconds.filter((ms) => ms > 0);
  printTable(
    ["100 idle shells", "measured", "target"],
    [
      ["memory just after the last start", `${memory.toFixed(0)} MB`, "200 MB"],
      ["memory a minute later", `${megabytes(pid).toFixed(0)} MB`, ""],
      ["CPU in that minute", `${awake.reduce((sum, ms) => sum + ms, 0).toFixed(0)} ms`, ""],
      ["seconds of it with any CPU", awake.length, "none of our own"],
    ],
  );
  // At a time of its choosing, V8 tidies its heap after a burst of work, in a few passes.
  const lastMs = seconds.slice(-10).reduce((sum, ms) => sum + ms, 0);
  return [memory > 200 && "idle memory", (awake.length > 6 || lastMs > 10) && "idle CPU"];
}

export async function faults(server) {
  await server.call({ action: "start", name: "other", command: "python3 -q" });
  const pid = server.daemonPid();
  const rows = [];
  let worst = 0;
  /** Times round trips to the other session until `trouble` is over. */
  const beside = async (name, trouble) => {
    let over = false;
    const going = trouble().finally(() => {
      over = true;
    });
    const times = [];
    do {
      const { ms, result } = await timed(() => server.call({ action: "stdin", id: "other", data: "6*7\r" }));
      assert.equal(result, "42\n[ready]");
      times.push(ms);
      await sleep(10);
    } while (!over);
    await going;
    await server.call({ action: "stop", id: "bad" });
    worst = Math.max(worst, ...times);
    rows.push([name, `${median(times).toFixed(1)} ms`, `${Math.max(...times).toFixed(0)} ms`]);
  };
  const bad = (command, more) => server.call({ action: "start", name: "bad", command, ...more });

  const memory = [];
  await beside("`yes` for 30 s, with a stalled viewer", async () => {
    await bad("yes", { timeout: 0 });
    const viewer = stalledViewer(server.home, "bad");
    for (let n = 0; n < 30; n++) memory.push(await sleep(1000).then(() => megabytes(pid)));
    viewer.destroy();
  });
  await beside("a digest and a search of 8 MiB of `yes`", async () => {
    await bad("yes | head -c 10000000", { timeout: 50 });
    await server.call({ action: "stream", id: "bad", grep: "^y+$" });
  });
  await beside("900 KB to a program that does not read", async () => {
    await bad("stty raw -echo; echo up; sleep 60", { until: "up" });
    await server.call({ action: "stdin", id: "bad", data: "x".repeat(900_000), timeout: 2 });
  });
  await beside("`CSI 3000000 L`", () => bad("printf '\\033[3000000L'"));
  await beside("costly sequences for 5 s at 1000x500", () =>
    bad("yes \"$(printf '\\033[499L\\033[2Jx')\"", { cols: 1000, rows: 500, timeout: 5 }),
  );
  await beside("2 MB of random bytes", () => bad("stty -echo; head -c 2000000 /dev/urandom", { timeout: 50 }));
  await beside("`grep` `^(a+)+$`", async () => {
    await bad(`echo ${"a".repeat(60)}!`);
    await assert.rejects(server.call({ action: "stream", id: "bad", grep: "^(a+)+$" }), /250 ms/);
  });

  printTable(["another session's round trip, beside", "median", "worst"], rows);
  const peaks = [0, 10, 20].map((from) => Math.max(...memory.slice(from, from + 10)));
  printTable(
    ["peak memory under `yes`", "0-10 s", "10-20 s", "20-30 s", "target"],
    [["", ...peaks.map((mb) => `${mb.toFixed(0)} MB`), "250 MB, flat"]],
  );
  return [
    worst > 1000 && "others answer within a second",
    (Math.max(...peaks) > 250 || peaks[2] > 1.1 * peaks[1]) && "flood memory",
  ];
}
