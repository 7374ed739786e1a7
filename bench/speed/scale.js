// Each operation at a usual size and at ten times that.

import { median, printTable, timed } from "../support/figures.js";

/** A shell whose log holds about `size` times 0.7 MB. */
async function withLog({ call }, size) {
  await call({ action: "start", name: "s", command: "bash --norc" });
  await call({
    action: "stdin",
    id: "s",
    data: `seq -f 'request %.0f took a few milliseconds to answer' ${size * 15_000}\r`,
    timeout: 50,
  });
}

async function withScreen({ call }, size) {
  const [cols, rows] = size === 1 ? [80, 24] : [250, 77];
  await call({
    action: "start",
    name: "s",
    command: "seq -f 'row %.0f of a long file' 9999 >rows; less rows",
    cols,
    rows,
  });
}

async function withSessions({ call }, size) {
  for (let n = 0; n < size * 10; n++) await call({ action: "start", command: "bash --norc" });
}

const withSink = ({ call }) => call({ action: "start", name: "s", command: "stty raw -echo; exec cat >/dev/null" });
const onLog = (args) => ["0.7 MB of log", withLog, () => args];

/** Name: the usual size, the set-up, the call, and whether its cost must stay the same. */
const OPERATIONS = {
  "a command and its answer": [...onLog({ action: "stdin", data: "echo hi\r" }), true],
  "a since-last read": [...onLog({ action: "stream" }), true],
  "the last 20 lines": [...onLog({ action: "stream", lines: 20 }), true],
  "a page `from` the middle": [...onLog({ action: "stream", from: 7000 }), true],
  "`stdout`": [...onLog({ action: "stdout" }), true],
  "`grep`": onLog({ action: "stream", grep: "request 7+ " }),
  "a digest of everything": onLog({ action: "stream", since_last: false }),
  "a key and its screen diff": ["80x24", withScreen, () => ({ action: "stdin", keys: "j" })],
  "`resize`": ["80x24", withScreen, (size, n) => ({ action: "resize", cols: (size === 1 ? 80 : 250) + (n % 2) })],
  "`data`": ["100 KB", withSink, (size) => ({ action: "stdin", data: "x".repeat(size * 100_000) })],
  "`list`": ["10 sessions", withSessions, () => ({ action: "list" })],
  "`start` of `true`": ["10 sessions", withSessions, () => ({ action: "start", command: "true" })],
};

export async function scale(server) {
  const rows = [];
  const missed = [];
  for (const [name, [usual, setUp, call, constant]] of Object.entries(OPERATIONS)) {
    const costs = [];
    for (const size of [1, 10]) {
      await setUp(server, size);
      const times = [];
      for (let n = 1; n <= 21; n++) times.push((await timed(() => server.call({ id: "s", ...call(size, n) }))).ms);
      costs.push(median(times));
      await server.call({ action: "stop" });
    }
    rows.push([name, usual, ...costs.map((ms) => `${ms.toFixed(1)} ms`)]);
    missed.push(costs[1] > (constant ? 2 : 15) * costs[0] + 1 && `growth of ${name}`);
  }
  printTable(["operation", "usual size", "usual", "ten times"], rows);
  return missed;
}
