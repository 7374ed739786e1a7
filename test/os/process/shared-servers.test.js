// Every server here is started by its test, on a socket in the test's own folder.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import { connected, run, statusOf } from "../../support/sandbox.js";
import { eventually, isAlive, needs } from "../../support/system.js";
import { LINUX, owned, read, withStay } from "../processes.js";

const SSHD = "/usr/sbin/sshd";
const open = async (t, env) => withStay(await connected(t, env));
const stop = async (box) => statusOf(await box.call({ action: "stop", id: "t1" }));

describe("stop and shared servers", { ...LINUX, concurrency: 2 }, () => {
  test("spares tmux, its panes and what they sent to the background, and ends its client", needs("tmux"), async (t) => {
    const box = await open(t);
    const pane = "echo $PPID > server.pid; (env -i setsid ./stay orphan &); ./stay pane";
    await box.start(`echo $$ > client.pid; exec tmux -S ./tmux.sock -f /dev/null new '${pane}'`, { timeout: 0 });
    const pids = await box.pidsOf("server", "pane", "orphan", "client");
    assert.equal(await stop(box), `[stopped, spared tmux: server (pid ${pids[0]})]`);
    assert.deepEqual(pids.map(isAlive), [true, true, true, false]);
  });

  test("does not count a detached tmux as still running", needs("tmux"), async (t) => {
    const box = await open(t);
    const command = "tmux -S ./tmux.sock -f /dev/null new -d 'echo $PPID > server.pid; ./stay pane'";
    const reply = await box.start(command, { until: "never printed" });
    const pids = await box.pidsOf("server", "pane");
    assert.equal(reply, "[t1 exit 0, no match]");
    assert.equal(await stop(box), `[exit 0, spared tmux: server (pid ${pids[0]})]`);
    assert.deepEqual(pids.map(isAlive), [true, true]);
  });

  test("spares screen, whose server is its client's child", needs("screen"), async (t) => {
    const box = await open(t);
    const SCREENDIR = join(box.dir, "screens");
    mkdirSync(SCREENDIR, { mode: 0o700 });
    const command = "echo $$ > client.pid; exec screen -c /dev/null sh -c 'echo $PPID > server.pid; ./stay pane'";
    await box.start(command, { env: { SCREENDIR }, timeout: 0 });
    const pids = await box.pidsOf("server", "pane", "client");
    assert.equal(await stop(box), `[stopped, spared screen (pid ${pids[0]})]`);
    assert.deepEqual(pids.map(isAlive), [true, true, false]);
  });

  test("spares an ssh agent, but not one that runs on the session's terminal", needs("ssh-agent"), async (t) => {
    const box = await open(t);
    const command = `eval "$(ssh-agent -s -a "$PWD/a.sock")"; echo $SSH_AGENT_PID > agent.pid
      ssh-agent -D -a "$PWD/b.sock" & echo $! > own.pid; wait`;
    await box.start(command, { timeout: 0 });
    const pids = await box.pidsOf("agent", "own");
    await eventually(
      "the agent detaches",
      async () => (await run("ps", ["-o", "tty=", "-p", pids[0]])).stdout[0] === "?",
    );
    assert.equal(await stop(box), `[stopped, spared ssh-agent (pid ${pids[0]})]`);
    assert.deepEqual(pids.map(isAlive), [true, false]);
  });

  for (const flags of ["-M -N -f", "-o ControlMaster=auto -o ControlPersist=600"]) {
    test(`spares the master of ssh ${flags}, which stays usable`, needs("ssh", "ssh-keygen", SSHD), async (t) => {
      const box = await open(t);
      const ssh = await privateSsh(box);
      const command = `ssh -F ssh_config ${flags} here ${flags.includes("-N") ? "" : "true"} && echo "up."; sleep 600`;
      assert.match(await box.start(command, { until: "up\\.", timeout: 50 }), /up\./);
      const master = owned(box, Number(/pid=(\d+)/.exec((await ssh("-O", "check", "here")).stderr)[1]));
      assert.equal(await stop(box), `[stopped, spared ssh (pid ${master})]`);
      const { stdout } = await ssh("-o", "ProxyCommand=false", "here", "echo through the master");
      assert.equal(stdout, "through the master\n");
    });
  }
});

/** An sshd on a loopback port of its own, and ssh_config that reaches it as `here`. */
async function privateSsh(box) {
  await run("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", join(box.dir, "key")]);
  if (process.getuid() === 0) mkdirSync("/run/sshd", { recursive: true });
  const config = box.write(
    "sshd_config",
    `HostKey ${box.dir}/key\nAuthorizedKeysFile ${box.dir}/key.pub\nStrictModes no\nUsePAM no\nPasswordAuthentication no\n`,
  );
  const server = createServer({ pauseOnConnect: true }, (socket) => {
    owned(box, spawn(SSHD, ["-i", "-f", config], { stdio: [socket, socket, "ignore"] }).pid);
    socket.destroy();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  box.onEnd(() => server.close());
  box.write("known_hosts", `[127.0.0.1]:${server.address().port} ${read(box, "key.pub")}`);
  box.write(
    "ssh_config",
    `Host here\nHostName 127.0.0.1\nPort ${server.address().port}\nUser ${userInfo().username}\nIdentityFile ${box.dir}/key
IdentitiesOnly yes\nBatchMode yes\nUserKnownHostsFile ${box.dir}/known_hosts\nControlPath ${box.dir}/mux\n`,
  );
  return (...args) => run("ssh", ["-F", "ssh_config", ...args], { cwd: box.dir, env: box.env });
}
