// Another machine's terminals, through `ssh HOST terseterm mcp`.

import assert from "node:assert/strict";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { SSHD, startSshd } from "../../bench/support/sshd.js";
import { shellWord } from "../../src/os/self.ts";
import { json, kill } from "../daemon/support.js";
import { BUNDLE, sandbox } from "../support/sandbox.js";
import { needs } from "../support/system.js";

test(
  "a session started over ssh runs there, and outlives the connection",
  SSHD ? needs("ssh") : needs("sshd"),
  async (t) => {
    const [here, there] = [sandbox(t), sandbox(t)];
    there.write(
      "bin/terseterm",
      `#!/bin/sh\nexec ${[process.execPath, BUNDLE].map(shellWord).join(" ")} "$@"\n`,
      0o755,
    );
    const PATH = join(there.dir, "bin") + delimiter + there.env.PATH;
    const sshd = await startSshd(there.dir, { env: { ...there.env, PATH, SIDE: "remote" } });
    there.onEnd(sshd.stop);
    const login = () => here.mcp({ command: "ssh", args: [...sshd.args, "terseterm", "mcp"] });

    const first = await login();
    assert.equal((await first.client.listTools()).tools[0].name, "terminal");
    const command = 'echo "$SIDE $SSH_CLIENT"; while read x; do echo "sum $((sum += x))"; done';
    assert.match(await first.start(command, { name: "adder", until: "remote" }), /^remote 127\.0\.0\.1 /);
    assert.match(await first.type("adder", "40\r", { until: "sum" }), /^sum 40\n/);
    await kill(first.serverPid);

    const second = await login();
    assert.match(await second.type("adder", "2\r", { until: "sum 42" }), /^sum 42$/m);
    assert.equal((await json(there, "ls"))[0].id, "adder");
    assert.deepEqual(await json(here, "ls"), []);
  },
);
