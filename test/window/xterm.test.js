// Real xterms, on an X server of the test's own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { numbersIn, readProc, statOf, targetOf } from "../../src/os/process/procfs.ts";
import { LINUX, owned, read } from "../os/processes.js";
import { connected, sandbox, statusOf } from "../support/sandbox.js";
import { eventually, isAlive, needs } from "../support/system.js";

async function desktop(t, env) {
  const box = sandbox(t, { TERMINAL: "xterm", ...env });
  const xvfb = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"], { stdio: ["ignore", "pipe", "ignore"] });
  box.onEnd(() => xvfb.kill());
  box.env.DISPLAY = `:${String((await once(xvfb.stdout, "data"))[0]).trim()}`;
  box.env.XENVIRONMENT = box.write(
    "resources",
    `*printerCommand: cat > ${box.dir}/shown\n*printAttributes: 0\n*printerAutoClose: true\n`,
  );
  return { ...box, ...(await box.mcp()) };
}

/** The one xterm of this sandbox, once `attach` runs in it. */
async function windowOf(box) {
  const attach = await eventually("attach runs", () =>
    numbersIn("").find(
      (pid) => readProc(`${pid}/cmdline`)?.includes("\0attach\0") && readProc(`${pid}/environ`)?.includes(box.home),
    ),
  );
  const pid = owned(box, statOf(statOf(attach).parent).parent);
  assert.equal(statOf(pid).name, "xterm");
  const tty = targetOf(attach, 1);
  /** Has xterm print its screen until that matches. */
  const shows = (pattern) =>
    eventually(`the window shows ${pattern}`, () => {
      if (pattern.test(read(box, "shown"))) return true;
      writeFileSync(tty, "\x1b[i");
      return new Promise((resolve) => setTimeout(resolve, 100));
    });
  return { pid, attach, shows };
}

describe("a real xterm", { ...LINUX, ...needs("xterm", "Xvfb"), concurrency: 2 }, () => {
  test("shows what the model types, at the session's size, and closing it only detaches", async (t) => {
    const box = await desktop(t);
    await box.start("bash --norc", { cols: 100, rows: 30 });
    await box.type("t1", "echo before-$((1+1))\r");
    assert.deepEqual(await box.cli(["window", "t1"]), { stdout: "", stderr: "[opened in xterm]\n", code: 0 });
    const window = await windowOf(box);
    await window.shows(/^before-2$/m);
    assert.match(await box.type("t1", "stty size; echo é$((6*7))\r"), /^30 100\né42\n/);
    await window.shows(/\$\(\(6\*7\)\)\n30 100\né42$/m);
    assert.deepEqual(readdirSync(join(box.home, "windows")), []);

    process.kill(window.pid);
    await eventually("attach ends", () => !isAlive(window.attach));
    assert.match(await box.type("t1", "echo after-$((2+2))\r"), /^after-4\n/);
  });

  test("opens for each session with TERSETERM_VISIBLE, holds no pty of ours, and closes with its session", async (t) => {
    const box = await desktop(t, { TERSETERM_VISIBLE: "1" });
    await (await box.mcp({ env: { TERSETERM_VISIBLE: "0" } })).start("cat", { timeout: 0 });
    const name = `-a'b"; touch x $(touch x) \`touch x\` %s\\`;
    assert.match(await box.start("echo seen; cat", { name, until: "seen" }), /^seen\n/);
    const window = await windowOf(box);
    await window.shows(/^seen$/m);
    assert.ok(readFileSync(`/proc/${window.attach}/cmdline`, "utf8").endsWith(`\0${name}\0`));
    assert.ok(!existsSync(join(box.dir, "x")) && !existsSync("/x"));
    const above = statOf(window.pid).parent;
    assert.deepEqual(
      numbersIn(`${above}/fd`).filter((fd) => /ptmx|pts/.test(targetOf(above, fd))),
      [],
    );
    assert.equal(statusOf(await box.call({ action: "stop", id: name })), "[stopped]");
    await eventually("the window closes", () => !isAlive(window.pid));
  });

  test("belongs to no session, also when it was opened from one", async (t) => {
    const box = await desktop(t);
    await box.start("cat", { name: "watched", timeout: 0 });
    await box.start("terseterm window watched; sleep 600", { name: "opener", until: "opened in xterm", timeout: 50 });
    const window = await windowOf(box);
    assert.equal(await box.call({ action: "stop", id: "opener" }), "[stopped]");
    await box.type("watched", "still shown\r", { timeout: 0 });
    await window.shows(/^still shown$/m);
    const again = await box.start("terseterm window watched", { until: "never printed", timeout: 50 });
    assert.equal(statusOf(again), "[t1 exit 0, no match]");
  });
});

describe("with no window to be had", { ...LINUX, concurrency: 2 }, () => {
  test("a missing display is named, with the reason, and the session starts all the same", async (t) => {
    const box = await connected(t, { TERSETERM_VISIBLE: "1" });
    const reply = await box.start("echo hi; cat", { until: "hi" });
    assert.match(reply, /^hi\n\[t1 matched, no window: no display: .*MCP clients strip them.*terseterm attach.*\]$/);
    const { code, stderr } = await box.cli(["window", "t1"]);
    assert.equal(code, 1);
    assert.match(stderr, /^no display: neither DISPLAY nor WAYLAND_DISPLAY is set[^\n]*\n$/);
  });

  test("a terminal's own complaint, a missing terminal and a wrong session are each one line", async (t) => {
    const box = await connected(t, { DISPLAY: "never-used" });
    await box.start("cat", { timeout: 0 });
    await box.start("true", { until: "never printed" });
    const TERMINAL = box.write("broken term", "#!/bin/sh\necho cannot open display >&2; exit 1\n", 0o755);
    const complaint = async (id, env) => (await box.cli(["window", id], { env })).stderr;
    assert.match(
      await complaint("t1", { TERMINAL }),
      /^broken term did not open \(cannot open display\); check DISPLAY/,
    );
    assert.deepEqual(readdirSync(join(box.home, "windows")), []);
    assert.match(await complaint("t1", { TERMINAL: "nonesuch" }), /^TERMINAL is "nonesuch" which is no program/);
    assert.match(await complaint("t1", { PATH: box.dir }), /^no terminal program found/);
    assert.match(await complaint("t2", { TERMINAL }), /^session "t2" has ended/);
    assert.match(await complaint("t9", { TERMINAL }), /^no session "t9"; running: t1/);
  });

  test("without the daemon the reply says so", async (t) => {
    const box = await connected(t, { TERSETERM_VISIBLE: "1", TERSETERM_DAEMON: "off" });
    assert.match(await box.start("true"), /no window: a window reaches a session only through the daemon/);
  });
});
