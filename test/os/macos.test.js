// The macOS paths, on real processes: its BSD flags are put into the words of Linux's ps and stty, and lsof is the same.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { listeningPorts } from "../../src/os/process/ports.ts";
import { listProcesses } from "../../src/os/process/process-table.ts";
import { ProcessTree } from "../../src/os/process/process-tree.ts";
import { signalForeground } from "../../src/os/process/signals.ts";
import { adapted } from "../../src/os/pty/node-pty.ts";
import { spawnPty } from "../../src/os/pty/spawn.ts";
import { parseStty, ttyModeOf } from "../../src/os/pty/tty-mode.ts";
import { sessionEnvironment } from "../../src/os/shell/environment.ts";
import { SYSTEM } from "../../src/os/system.ts";
import { ROOT, sandbox } from "../support/sandbox.js";
import { eventually, isAlive, needs } from "../support/system.js";
import { bystander, LINUX, read, withStay } from "./processes.js";

const IN_LINUX_WORDS = { "-axwwE": "axwwe", "-wwE": "wwe", "-ax": "ax", "-f": "-F" };
const MAC = {
  ...SYSTEM,
  platform: "darwin",
  outputOf: (tool, args) =>
    SYSTEM.outputOf(
      tool,
      args.map((arg) => IN_LINUX_WORDS[arg] ?? arg),
    ),
};

function start(t, command, system = MAC) {
  const box = withStay(sandbox(t));
  const marker = box.dir.slice(-6);
  const env = sessionEnvironment({ caller: box.env, overrides: {}, cwd: box.dir, home: box.home, marker }, MAC);
  const seen = { text: "" };
  const events = {
    data: (bytes) => {
      seen.text += bytes;
    },
    exit: () => {
      seen.left = tree.leaderExited();
    },
  };
  const launch = { file: "bash", args: ["-c", command], cwd: box.dir, env, cols: 80, rows: 24 };
  const pty = spawnPty(launch, events, MAC);
  const tree = new ProcessTree(marker, pty, system);
  box.onEnd(() => tree.end().then(() => pty.close()));
  return { box, env, pty, tree, seen, prints: (pattern) => eventually(pattern, () => pattern.exec(seen.text)) };
}

describe("on macOS", { ...LINUX, ...needs("ps", "lsof", "tmux"), concurrency: 2 }, () => {
  test("stop goes by parent, group, terminal and marker, and spares tmux and bystanders", async (t) => {
    const { box, tree } = start(
      t,
      `env -i setsid ./stay parent & (env -i ./stay group &); (setsid ./stay marker &); (set -m; env -i ./stay terminal &)
      tmux -S ./sock -f /dev/null new -d 'echo $PPID > tmux.pid; ./stay pane'; ./stay top`,
    );
    const other = await bystander(box, "other");
    const pids = await box.pidsOf("parent", "group", "marker", "terminal", "top");
    const [tmux, pane] = await box.pidsOf("tmux", "pane");
    assert.deepEqual(await tree.end(), { survivors: [], spared: [{ pid: tmux, name: "tmux" }] });
    assert.deepEqual([...pids, tmux, pane].filter(isAlive), [tmux, pane]);
    assert.ok(other.untouched());
  });

  test("children that outlive the program are counted", async (t) => {
    const { box, seen } = start(t, "env -i ./stay a & until [ -s a.pid ]; do sleep 0.02; done");
    const pids = await box.pidsOf("a");
    assert.deepEqual(
      (await eventually("the exit", () => seen.left)).map(({ pid }) => pid),
      pids,
    );
  });

  test("an exit reads environments only if it left an orphan, and only those of young processes", async () => {
    const time = (ago) =>
      new Date(Date.now() - ago).toUTCString().replace(/(\w+), (\d+) (\w+) (\d+) (\S+).*/, "$1 $3 $2 $5 $4");
    const usual = `1 0 ${time(9e6)}\n300 1 ${time(9e5)}\n500 ${process.pid} ${time(0)}\n`;
    const asked = async (listing) => {
      const calls = [];
      const outputOf = async (_tool, args) => calls.push(`${args[0]} ${args[4] ?? ""}`.trim()) && listing;
      await new ProcessTree("m", { pid: 400 }, { platform: "darwin", outputOf }).leaderExited();
      return calls;
    };
    assert.deepEqual(await asked(usual), ["-ax"]);
    assert.deepEqual(await asked(`${usual}401 1 ${time(0)}\n`), ["-ax", "-wwE 500,401"]);
  });

  test("with ps failing, the program itself is still ended", async (t) => {
    const { pty, tree } = start(t, "exec sleep 600", { ...MAC, outputOf: async () => "" });
    assert.deepEqual(await tree.end(), { survivors: [], spared: [] });
    assert.ok(!isAlive(pty.pid));
  });

  test("ports, the terminal's mode and the foreground job are found", async (t) => {
    const server = `require("net").createServer().listen(0, "127.0.0.1", function () { console.log("on", this.address().port, ".") })`;
    const { box, pty, tree, prints } = start(
      t,
      `set -m; stty -echo; '${process.execPath}' -e '${server}'; echo $? > rc; cat`,
    );
    const [, port] = await prints(/on \D*(?:33m)?(\d+)\S* \./);
    assert.deepEqual(await listeningPorts(pty.pid, tree), [Number(port)]);
    assert.deepEqual(await ttyModeOf(pty.device, MAC), { canonical: true, echo: false, signals: true });
    await signalForeground(pty, "SIGTERM", MAC);
    assert.equal(await eventually("the job ends, and its shell goes on", () => read(box, "rc")), "143\n");
  });

  test("a session gets a locale that macOS has", (t) => {
    assert.equal(start(t, "cat").env.LANG, "en_US.UTF-8");
  });
});

test("rows in the form of macOS's own ps and stty are read", async () => {
  const outputOf = async () => `    1     0     1 ??       Ss   Tue Jan  2 03:04:05 2024     /sbin/launchd
  501   500   501 ttys003  S+   Tue Jan 16 03:04:05 2024     /bin/zsh -c TERSETERM_SESSION=said A=1 TERSETERM_SESSION=real B=2
  502   501   501 ttys003  Z+   Tue Jan 16 03:04:06 2024     <defunct>\n`;
  const rows = (await listProcesses(0, { platform: "darwin", outputOf })).map((entry) => [
    entry.name,
    entry.started,
    entry.attached,
    entry.uses("/dev/ttys003"),
    entry.marker(),
  ]);
  assert.deepEqual(rows, [
    ["launchd", Date.UTC(2024, 0, 2, 3, 4, 5), false, false, undefined],
    ["zsh", Date.UTC(2024, 0, 16, 3, 4, 5), true, true, "real"],
  ]);
  const stty =
    "speed 9600 baud; 24 rows; 80 columns;\nlflags: -icanon isig iexten -echo echoe -echok\n\t-echonl echoctl\n";
  assert.deepEqual(parseStty(stty), { canonical: false, echo: false, signals: true });
});

test("node-pty is called as its macOS build demands, and ships a helper that can be run", LINUX, () => {
  assert.equal(adapted({ process: (...args) => args.join() }, "darwin").process(7, "/dev/ttys003"), "7");
  for (const arch of ["arm64", "x64"])
    assert.ok(statSync(join(ROOT, `node_modules/node-pty/prebuilds/darwin-${arch}/spawn-helper`)).mode & 0o100);
});
