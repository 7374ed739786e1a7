// A seeded mix of everything that happens to a daemon. Short by default; TERSETERM_SOAK=20000 runs that many steps,
// and TERSETERM_SEED picks another mix.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { daemonPid, descriptorsOf, ON_LINUX, residentMiB, sessionProcesses, stalledViewer } from "./support/load.js";
import { bodyOf, sandbox, statusOf } from "./support/sandbox.js";
import { eventually } from "./support/system.js";

const STEPS = Number(process.env.TERSETERM_SOAK ?? 300);
const READERS = 3;
const MOST_PROGRAMS = 6;

/** Numbers in [0, 1), from a linear congruential generator. */
function randomFrom(seed) {
  let state = seed >>> 0;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Checks that replies give line after line, each once, or say which are left out. Line N of every program is `N.`. */
class Tally {
  next = 1;
  shown = 0;

  take(reply) {
    const lines = bodyOf(reply).split("\n").filter(Boolean);
    for (const [n, line] of lines.entries()) {
      const gap = /^\[lines (\d+)-(\d+) (omitted|gone)\]$/.exec(line);
      // A line that is still being written comes again when it is whole.
      if (n === lines.length - 1 && !gap && !line.endsWith(".") && String(this.next).startsWith(line)) break;
      // So may one that lacked only its newline, which is then among those gone.
      if (n === 0 && gap?.[3] === "gone" && Number(gap[1]) === this.next - 1) this.next--;
      assert.equal(gap ? `${gap[1]}.` : line, `${this.next}.`);
      this.next = gap ? Number(gap[2]) + 1 : this.next + 1;
      if (!gap) this.shown++;
    }
  }
}

test(`soak: ${STEPS} steps`, ON_LINUX, async (t) => {
  const random = randomFrom(Number(process.env.TERSETERM_SEED ?? 20260101));
  const upTo = (n) => Math.floor(random() * n);
  const pick = (list) => list[upTo(list.length)];
  // A small ring, so that floods outrun their readers.
  const box = sandbox(t, { TERSETERM_BUFFER: "0.25" });
  const keeper = await box.mcp();
  await keeper.start("true");
  const pid = await daemonPid(box);
  await keeper.start("true");
  const idle = { descriptors: descriptorsOf(pid), memory: residentMiB(pid) };

  const newReader = async () => ({ ...(await box.mcp()), tallies: new Map() });
  const readers = await Promise.all(Array.from({ length: READERS }, newReader));
  const programs = [];
  const viewers = [];
  const done = { programs: 0, lines: 0, shown: 0, races: 0 };
  const take = (reader, id, reply) => {
    if (!reader.tallies.has(id)) reader.tallies.set(id, new Tally());
    reader.tallies.get(id).take(reply);
    return reply;
  };
  const read = async (reader, { id }, more) => take(reader, id, await reader.call({ action: "stream", id, ...more }));

  async function finish(program, stop) {
    programs.splice(programs.indexOf(program), 1);
    if (stop) await pick(readers).call({ action: "stop", id: program.id });
    const ends = await Promise.all(
      readers.map(async (reader) => {
        while (!/^\[(exit 0|stopped)/.test(statusOf(await read(reader, program, { timeout: 20 }))));
        const { next, shown } = reader.tallies.get(program.id);
        reader.tallies.delete(program.id);
        done.shown += shown;
        return next - 1;
      }),
    );
    assert.deepEqual(ends, Array(READERS).fill(stop ? ends[0] : program.lines));
    done.programs++;
    done.lines += ends[0];
  }

  async function start() {
    if (programs.length >= MOST_PROGRAMS) await finish(programs[0], random() < 0.5);
    const [bursts, size] = pick([
      [1, 5],
      [1, 150_000],
      [40, 20],
      [10, 30_000],
      [25, 900],
    ]);
    // Lines come one to a write, or in blocks that end anywhere.
    const blocks = size > 1000 ? "| cat" : "";
    const command = `exec 2>&-; setsid sleep 999 >&- 2>&- <&- & trap 'kill $! 2>&-' EXIT; for n in $(seq 0 ${bursts - 1}); do seq -f %.0f. $((n*${size}+1)) $(((n+1)*${size})) ${blocks}; sleep 0.02; done`;
    const reader = pick(readers);
    const reply = await reader.start(command, { timeout: pick([0, 0.05]) });
    const id = /^\[(t\d+) /.exec(statusOf(reply))[1];
    take(reader, id, reply);
    programs.push({ id, lines: bursts * size });
  }

  const moves = [
    start,
    start,
    (program) => Promise.all(readers.map((reader) => read(reader, program))),
    (program) => read(pick(readers), program, { timeout: 0.03 }),
    (program) => read(pick(readers), program, { until: "000\\.", timeout: 0.05 }),
    (program) => pick(readers).call({ action: "resize", id: program.id, cols: 2 + upTo(200), rows: 1 + upTo(60) }),
    (program) => pick(readers).call({ action: pick(["stdout", "list"]), id: program.id }),
    async function waitOnAll(program) {
      const reader = pick(readers);
      // Once it has read a session that is still running, it has one to wait on.
      if (!/^\[running/.test(statusOf(await read(reader, program)))) return;
      const until = pick(["000\\.", undefined]);
      const reply = await reader.call({ action: "stream", until, timeout: 0.05 });
      const id = /^\[(t\d+) /.exec(statusOf(reply))?.[1];
      // A session whose end was only mentioned still has its last lines unread.
      const nothing = until ? /^\[\d+ running, (no match|a match only in ended t)/ : /^\[\d+ running, none finished/;
      if (id && programs.some((each) => each.id === id)) take(reader, id, reply);
      else if (!id) assert.match(statusOf(reply), nothing);
      done.races++;
    },
    (program) => finish(program, true),
    (program) => {
      viewers.push(stalledViewer(box, program.id));
      if (viewers.length > 4) viewers.shift().destroy();
    },
    async function cancel(program) {
      const reader = pick(readers);
      const abort = new AbortController();
      const timer = setTimeout(() => abort.abort(), upTo(30));
      const args = { action: "stream", id: program.id, timeout: upTo(30) / 1000 };
      const reply = await reader
        .call(args, { signal: abort.signal })
        .catch((error) => assert.ok(abort.signal.aborted, error));
      clearTimeout(timer);
      if (reply) take(reader, program.id, reply);
      await read(reader, program);
    },
    async function vanish(program) {
      if (random() < 0.7) return;
      const n = upTo(READERS);
      const waiting = readers[n].call({ action: "stream", id: program.id, until: "never" }).catch(() => {});
      process.kill(readers[n].serverPid, "SIGKILL");
      await waiting;
      readers[n] = await newReader();
    },
  ];
  for (let step = 0; step < STEPS; step++) await (programs.length === 0 ? start() : pick(moves)(pick(programs)));
  while (programs.length > 0) await finish(programs[0], false);

  for (const viewer of viewers) viewer.destroy();
  await Promise.all(readers.map(({ client }) => client.close()));
  await eventually("no process is left", () => sessionProcesses(box.home).length === 0);
  await eventually("no descriptor is left", () => descriptorsOf(pid) <= idle.descriptors);
  // Ended sessions may keep 64 MiB, and the heap holds garbage until V8 collects it, within a minute or so of idling.
  await eventually("the memory is given back", () => residentMiB(pid) < idle.memory + 64 + 150, 180_000);
  const log = join(box.home, "daemon.log");
  assert.equal(existsSync(log) ? readFileSync(log, "utf8") : "", "");
  assert.ok(done.shown > 0 && done.shown < done.lines * READERS, "some lines were shown, and some were told as gaps");
  t.diagnostic(
    `${done.programs} programs, ${done.lines} lines, ${done.races} waits on several, ${Math.round(residentMiB(pid))} MiB resident (${Math.round(idle.memory)} at first)`,
  );
});
