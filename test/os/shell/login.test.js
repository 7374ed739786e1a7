// What the MCP server takes from the user's login shell.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import fc from "fast-check";
import { agentCaller } from "../../../src/os/shell/agent-caller.ts";
import { merged } from "../../../src/os/shell/login.ts";
import { bodyOf, sandbox } from "../../support/sandbox.js";
import { isAlive, needs } from "../../support/system.js";
import { LINUX, read } from "../processes.js";
import { assertHistoriesUntouched, furnish, START_UP } from "./users-files.js";

// Each question leaves a listener for some seconds, and a server asks only one.
process.setMaxListeners(50);

const BARE = "/usr/bin:/bin";
const FROM_A_DOCK = { PATH: BARE, TERSETERM_LOGIN: undefined };
const ADD = 'export PATH="$HOME/tools:$PATH"\n';
const ONLY_INTERACTIVE = "case $- in *i*) ;; *) return ;; esac\n";

describe("the login environment", { ...LINUX, ...needs("zsh", "fish"), concurrency: 3 }, () => {
  test("reaches the MCP server's sessions, and not the CLI's", async (t) => {
    const box = sandbox(t, { ...FROM_A_DOCK, EDITOR: "caller's" });
    box.write("tools/mine", '#!/bin/sh\necho "$EDITOR, $GOPATH, $API_TOKEN, $AI_AGENT"', 0o755);
    box.write(".bashrc", `${ONLY_INTERACTIVE}${ADD}export EDITOR=ed GOPATH=/go API_TOKEN=x; echo once >> ~/runs`);
    const { start, call } = await box.mcp();
    assert.equal(bodyOf(await start("mine")), "caller's, /go, , terseterm");
    assert.match(await call({ action: "start", args: ["mine"], env: { AI_AGENT: "own" } }), /, own\n/);
    assert.match(await (await box.mcp({ env: { TERSETERM_LOGIN: "off" } })).start("mine"), /exit 127/);
    assert.match((await box.cli(["start", "s", "mine"])).stderr, /exit 127/);
    assert.equal(read(box, "runs"), "once\n");
  });

  const CASES = {
    "a profile that does not read .bashrc": ["bash", { ".bash_profile": "", ".bashrc": ADD }],
    "a profile that does": ["bash", { ".bashrc": `[ -z "$seen" ] || exit; seen=1\n${START_UP[".bashrc"]}${ADD}` }],
    ".zprofile": ["zsh", { ".zprofile": ADD }],
    "fish's configuration": ["fish", { ".config/fish/config.fish": "status is-interactive; and set -p PATH ~/tools" }],
    "files that print and ask": ["zsh", { ".zshrc": `printf 'PATH=/x\\0'; read a; read -k1 b; ${ADD}printf open` }],
    "a file that execs another shell": ["bash", { ".bashrc": "exec zsh", ".zshrc": ADD }],
    "a file that execs a program": ["zsh", { ".zshrc": `${ADD}exec cat` }],
    "a file that exits": ["bash", { ".bash_profile": ADD, ".bashrc": "exit" }],
    "a file that leaves a job": ["bash", { ".bashrc": `sleep 600 &\n${ADD}` }],
    "a file with CRLF lines": ["bash", { ".bashrc": `\r\nfi\r\n`, ".bash_profile": ADD }],
  };
  for (const [name, [SHELL, files]] of Object.entries(CASES)) {
    test(`is found with ${name}`, async (t) => {
      const box = furnish(sandbox(t, { ...FROM_A_DOCK, SHELL }));
      for (const [file, text] of Object.entries(files)) box.write(file, text);
      const { env } = await agentCaller(box.env);
      assert.equal(env.PATH.split(":")[0], `${box.dir}/tools`);
      assert.deepEqual(
        Object.keys(env).filter((each) => /^(TERSETERM_(?!HOME|PROBE)|ZDOTDIR|HISTFILE|SHLVL)/.test(each)),
        [],
      );
      assertHistoriesUntouched(box);
    });
  }

  test("has a time limit, and the profile still counts", async (t) => {
    const box = sandbox(t, FROM_A_DOCK);
    box.write(".profile", ADD);
    box.write(".bashrc", "echo $$ > ~/pid; while :; do sleep 1; done");
    assert.match((await agentCaller(box.env)).env.PATH, /^[^:]*\/tools:/);
    assert.ok(!isAlive(Number(read(box, "pid"))));
  });
});

test("the caller's PATH comes first unless it is only the system's, and secrets are not taken", () => {
  const login = { PATH: "/brew/bin:/usr/bin" };
  assert.equal(merged({ PATH: "/usr/bin:/sbin" }, login).PATH, "/brew/bin:/usr/bin:/sbin");
  assert.equal(merged({ PATH: "/venv/bin:/usr/bin" }, login).PATH, "/venv/bin:/usr/bin:/brew/bin");
  const secrets = "GH_TOKEN AWS_SECRET_ACCESS_KEY OPENAI_API_KEY PGPASSWORD MYSQL_PWD SSH_AUTH_SOCK npm_config__auth";
  const plain = { GIT_AUTHOR_NAME: "x", XAUTHORITY: "x", KEYTIMEOUT: "x", http_proxy: "http://proxy:80" };
  const given = { ...Object.fromEntries(secrets.split(" ").map((name) => [name, "x"])), DB: "pg://me:pw@db/app" };
  assert.deepEqual(merged({}, { ...given, ...plain, TERSETERM_DAEMON: "off" }), { ...plain, PATH: undefined });
});

test("what the caller has set wins, and no folder of either PATH is lost", () => {
  const folders = fc.array(fc.constantFrom("/bin", "/usr/bin", "/a", "/b c"), { minLength: 1 });
  const env = fc.dictionary(fc.constantFrom("A", "B", "A_TOKEN", "SHLVL"), fc.string());
  const property = fc.property(env, env, folders, folders, (caller, login, given, usual) => {
    const { PATH, ...rest } = merged({ ...caller, PATH: given.join(":") }, { ...login, PATH: usual.join(":") });
    assert.deepEqual({ ...rest, ...caller }, rest);
    assert.deepEqual(PATH.split(":").sort(), [...new Set([...given, ...usual])].sort());
  });
  fc.assert(property, { seed: Number(process.env.TERSETERM_SEED ?? 1) });
});
