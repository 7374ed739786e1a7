// The measures that are ratios to a peer. The contestants take turns, so that a busy moment hits them alike.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pty from "node-pty";
import { median, printTable, timed } from "../support/figures.js";
import { connectMcp } from "../support/mcp.js";
import { installTerminalcp, startTerminalcp } from "../support/terminalcp.js";
import { BUNDLE, startTerseterm } from "../support/terseterm.js";
import { tmuxIn } from "./tmux.js";

const FLOOD_BYTES = 30e6;

/**
 * The median milliseconds of each contestant. A contestant may return its clean-up, which is not timed.
 * It matters who ran just before, so `ours` and `other` change places in every second round.
 */
async function race(rounds, contestants) {
  const times = Object.fromEntries(Object.keys(contestants).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    const swapped = contestants.other && round % 2 === 1 ? { ours: "other", other: "ours" } : {};
    for (const place of Object.keys(contestants)) {
      const name = swapped[place] ?? place;
      const { ms, result } = await timed(() => contestants[name](round));
      times[name].push(ms);
      if (typeof result === "function") await result();
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, each]) => [name, median(each)]));
}

function startUp({ dir, env }) {
  const listTools = (args) => async () => {
    const { client } = await connectMcp({ args, cwd: dir, env });
    assert.equal((await client.listTools()).tools.length, 1);
    return () => client.close();
  };
  const alone = join(dir, "terseterm.mjs");
  copyFileSync(BUNDLE, alone);
  return race(21, {
    ours: listTools([BUNDLE, "mcp"]),
    alone: listTools([alone, "mcp"]),
    base: () => once(spawn(process.execPath, ["-e", "0"], { env, cwd: dir }), "exit"),
    terminalcp: listTools([installTerminalcp(), "--mcp"]),
  });
}

async function roundTrip(server, tmux, peer, other) {
  const command = "python3 -q";
  await server.call({ action: "start", name: "py", command });
  await other?.call({ action: "start", name: "py", command });
  await peer.call({ action: "start", name: "py", command });
  while (!(await peer.call({ action: "stdout", id: "py" })).includes(">>>")) await sleep(20);
  tmux.start("py", command);
  tmux.see("py", ">>>");
  const question = (n) => `${n + 1000}*7`;
  const answer = (n) => String((n + 1000) * 7);
  const ask = (build) => async (n) =>
    assert.equal(await build.call({ action: "stdin", id: "py", data: `${question(n)}\r` }), `${answer(n)}\n[ready]`);
  return race(101, {
    ours: ask(server),
    base(n) {
      tmux.run("send-keys", "-t", "py", question(n), "Enter");
      tmux.see("py", answer(n));
    },
    ...(other && { other: ask(other) }),
    async terminalcp(n) {
      await peer.call({ action: "stdin", id: "py", data: `${question(n)}\r` });
      while (!(await peer.call({ action: "stdout", id: "py", lines: 3 })).includes(answer(n)));
    },
  });
}

async function throughput(server, tmux, peer, other) {
  const file = join(server.dir, "big.log");
  const line = (n) => `2025-01-01T00:00:00.000Z INFO request ${n} GET /api/items/${n % 997} 200 ${n % 83}ms\n`;
  let text = "";
  for (let n = 0; text.length < FLOOD_BYTES; n++) text += line(n);
  writeFileSync(file, `${text}LAST LINE\n`);
  const command = `cat ${file}; sleep 99`;
  const show = (build) => async () => {
    await build.call({ action: "start", name: "cat", command, timeout: 0 });
    assert.match(
      await build.call({ action: "stdout", id: "cat", until: "LAST LINE", timeout: 50 }),
      /LAST LINE\n\[matched/,
    );
    return () => build.call({ action: "stop", id: "cat" });
  };
  const fast = await race(7, {
    ours: show(server),
    async digest() {
      assert.match(
        await server.call({ action: "start", command: `cat ${file}`, timeout: 50 }),
        /LAST LINE\n\[t\d+ exit 0/,
      );
    },
    base() {
      tmux.start("cat", `cat ${file}; tmux wait-for -S sent; sleep 99`);
      tmux.run("wait-for", "sent");
      tmux.see("cat", "LAST LINE");
      return () => tmux.run("kill-session", "-t", "cat");
    },
    ...(other && { other: show(other) }),
    async bare() {
      const child = pty.spawn("sh", ["-c", `cat ${file}; exec sleep 99`], { encoding: null });
      let left = text.length + text.split("\n").length;
      await new Promise((resolve) =>
        child.onData((bytes) => {
          left -= bytes.length;
          if (left < 0) resolve();
        }),
      );
      return () => child.kill();
    },
  });
  const slow = await race(1, {
    async terminalcp() {
      await peer.call({ action: "start", name: "cat", command });
      while (!(await peer.call({ action: "stdout", id: "cat", lines: 3 })).includes("LAST LINE")) await sleep(100);
    },
  });
  return { ...fast, ...slow };
}

/** Returns the targets that were missed. `beside`: the bundle of another build, to be timed as well. */
export async function peers(server, { beside }) {
  const up = await startUp(server);
  const tmux = tmuxIn(server);
  const peer = await startTerminalcp({ cwd: server.dir });
  const other = beside && (await startTerseterm({}, beside));
  let trip;
  let flood;
  try {
    trip = await roundTrip(server, tmux, peer, other);
    flood = await throughput(server, tmux, peer, other);
  } finally {
    tmux.run("kill-server");
    await peer.close();
    await other?.close();
    await server.call({ action: "stop" });
  }
  const ms = (value) => `${value.toFixed(value < 10 ? 2 : 0)} ms`;
  const time = (times, name) => `${ms(times[name])} (${(times[name] / times.base).toFixed(2)}x)`;
  const speed = (name, base = "base") => `${ms(flood[name])} (${(flood[base] / flood[name]).toFixed(2)}x the speed)`;
  printTable(
    ["measure", "base", "terseterm", "terminalcp", "target"],
    [
      ["spawn to `tools/list`", `\`node -e 0\` ${ms(up.base)}`, time(up, "ours"), time(up, "terminalcp"), "3x"],
      ["the same, without bytecode", `\`node -e 0\` ${ms(up.base)}`, time(up, "alone"), "", "3x"],
      ["a line to python and back", `tmux ${ms(trip.base)}`, time(trip, "ours"), time(trip, "terminalcp"), "0.4x"],
      ["30 MB to the screen", `tmux ${ms(flood.base)}`, speed("ours"), speed("terminalcp"), "1.5x"],
      ["30 MB in one `start`, with its digest", `tmux ${ms(flood.base)}`, speed("digest"), "", ""],
      [
        "30 MB to the screen",
        `bare pty read ${ms(flood.bare)}`,
        speed("ours", "bare"),
        speed("terminalcp", "bare"),
        "",
      ],
    ],
  );
  if (other) {
    printTable(
      ["measure", "terseterm", beside],
      [
        ["a line to python and back", time(trip, "ours"), time(trip, "other")],
        ["30 MB to the screen", speed("ours"), speed("other")],
      ],
    );
  }
  return [
    up.ours > 3 * up.base && "start-up",
    up.alone > 3 * up.base && "start-up without bytecode",
    trip.ours > 0.4 * trip.base && "round trip",
    flood.base < 1.5 * flood.ours && "throughput",
  ];
}
