// The commands: terminalcp's lines as they are, ours, and what each prints where.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { UNPUBLISHED_ARGUMENTS } from "../../src/protocol/requests.ts";
import { VERSION } from "../../src/protocol/version.ts";
import { daemonPid, json } from "../daemon/support.js";
import { BUNDLE, ROOT, run, sandbox, WAITING } from "../support/sandbox.js";
import { gate, isAlive, needs } from "../support/system.js";

/** Gives a function that runs a command, which must succeed, and resolves with its stdout. */
const succeeding =
  (box) =>
  async (...args) => {
    const { stdout, stderr, code } = await box.cli(args);
    assert.equal(code, 0, `${args.join(" ")}: ${stderr}`);
    return stdout;
  };

test("terminalcp's command lines work unchanged", needs("python3"), async (t) => {
  const box = sandbox(t);
  const ok = succeeding(box);
  assert.equal(await ok("ls"), "");
  await ok("start", "python", "python3 -i");
  await ok("stdin", "python", String.raw`print('Hel' + 'lo')\r`);
  assert.match(await ok("stdout", "python"), /^Hello\n>>>/m);
  assert.match(await ok("stdout", "python", "2"), /^Hello\n>>> ?\n$/);

  await ok("start", "app", "bash", "--norc", "-i");
  assert.match(
    await ok("stdin", "app", "echo test", "::Left", "::Left", "::Left", "::Left", "hi ", "::Enter"),
    /^hi test$/m,
  );
  assert.match(await ok("stdin", "app", "echo", "::Space", "--json", "::0x21", "::Enter"), /^--json!$/m);
  await ok("stdin", "app", "never run", "::C-c");
  assert.match(await ok("stdin", "app", String.raw`printf '\033[31m%s\033[0m\n' red`, "::Enter"), /^red$/m);
  assert.match(await ok("stream", "app"), /^hi test$.*^red$/ms);
  assert.match(await ok("stream", "app", "--with-ansi"), /\x1b\[31mred\x1b\[0m\r\n/);
  assert.equal(await ok("stream", "app", "--since-last", "--with-ansi"), "");
  await ok("resize", "app", "100", "30");
  assert.equal(await ok("term-size", "app"), "30 100 30\n");
  assert.equal(await ok("list"), `python ${WAITING} python3 -i\napp ready bash --norc -i\n`);

  assert.equal(await ok("version"), `terseterm ${VERSION}\ndaemon ${VERSION} (pid ${await daemonPid(box)})\n`);
  assert.equal((await json(box, "version")).daemon.pid, await daemonPid(box));
  await ok("stop", "app");
  await (await box.mcp({ args: [BUNDLE, "--mcp"] })).start("cat", { timeout: 0 });
  assert.equal((await box.cli(["stop"])).stderr, "[stopped 2]\n", "a person's stop reaches every client's sessions");
  await ok("kill-server");
  assert.deepEqual(await box.cli(["kill-server"]), { stdout: "", stderr: "[no daemon]\n", code: 0 });
});

test("output goes to stdout, uncut from stream and stdout, and the status line to stderr", async (t) => {
  const box = sandbox(t);
  const started = await box.cli(["start", "a", "seq 200000; exit 3"]);
  assert.match(started.stdout, /omitted/);
  assert.deepEqual([started.stderr, started.code], ["[a exit 3]\n", 0]);
  const all = Array.from({ length: 200000 }, (_, n) => `${n + 1}\n`);
  assert.deepEqual(await box.cli(["stream", "a"]), { stdout: all.join(""), stderr: "[exit 3]\n", code: 0 });
  assert.equal((await box.cli(["stdout", "a", "900"])).stdout, all.slice(-900).join(""));
  assert.equal((await box.cli(["stream", "a", "--from", "7", "--lines", "2"])).stdout, "7\n8\n");
  const piped = await run("sh", ["-c", '"$@" | head -1', "sh", process.execPath, BUNDLE, "stream", "a"], {
    env: box.env,
  });
  assert.deepEqual(piped, { stdout: "1\n", stderr: "[exit 3]\n", code: 0 });
});

test("start takes options before the command, and leaves the command's own alone", async (t) => {
  const box = sandbox(t);
  const ok = succeeding(box);
  box.write("sub/file", "");
  const options = ["--cwd", "sub", "--cols", "90", "--env", "A=1=2", "--env", "B="];
  assert.equal(await ok("start", ...options, "a", "echo $A$B; ls; stty size"), "1=2\nfile\n24 90\n");
  assert.equal(await ok("start", "--rows", "9", "a", ...options, "echo $A$B; ls; stty size"), "1=2\nfile\n9 90\n");
  assert.equal(await ok("start", "a", "echo", "x", "--cols", "5", "--", "--help", "-v"), "x --cols 5 -- --help -v\n");
  assert.equal(await ok("start", "a", "--", "echo", "--json"), "--json\n");
  assert.equal((await box.cli(["start"])).stderr, "[t1 ready]\n");
});

test("--json gives the facts, with the pid", async (t) => {
  const box = sandbox(t);
  const started = await json(box, "start", "--until", "^\\d+$", "a", "echo $$; read x; echo bye; exit 2");
  assert.equal(started.output, String(started.pid));
  assert.ok(isAlive(started.pid));
  const [{ state: _, ...listed }] = await json(box, "ls");
  assert.deepEqual(listed, { id: "a", pid: started.pid, command: started.command, cwd: box.dir, cols: 80, rows: 24 });
  assert.deepEqual((await json(box, "stdout", "a")).cursor, { row: 2, col: 1, visible: true });
  await json(box, "stdin", "a", "::Enter");
  const { state, exitCode } = await json(box, "stream", "a", "--until", "never");
  assert.deepEqual([state, exitCode], ["exit", 2]);
  assert.deepEqual(await json(box, "search", "ye"), [{ id: "a", line: 3, text: "bye", index: 1 }]);
  assert.deepEqual(await json(box, "stop"), { stopped: 0, survivors: [], spared: [] });
});

test("search looks in one session or all, and exits 1 without a match", async (t) => {
  const box = sandbox(t);
  const ok = succeeding(box);
  await ok("start", "a", "echo one; echo needle; echo three");
  await ok("start", "b", "echo Needle");
  assert.equal(await ok("search", "needle", "a"), "2:needle\n");
  assert.match(await ok("search", "--context", "1", "needle", "a"), /^1.one\n2:needle\n3.three\n$/);
  assert.match(await ok("search", "(?i)needle"), /^b.1:Needle\na.2:needle\n$/);
  for (const args of [["hay"], ["hay", "a"], ["--json", "hay"]])
    assert.equal((await box.cli(["search", ...args])).code, 1);
});

test("signal sends one signal, in any of kill's spellings", async (t) => {
  const box = sandbox(t);
  const ok = succeeding(box);
  await ok("start", "--until", "up", "a", "trap 'echo caught' USR1; echo up; while :; do read x; done");
  for (const name of ["USR1", "-sigusr1"]) await ok("signal", "a", name);
  assert.match(await ok("stream", "a"), /^up\ncaught\ncaught\n/);
  assert.match((await box.cli(["signal", "a", "NOPE"])).stderr, /^no signal "NOPE"/);
  await ok("signal", "a", "-9", "--json");
  assert.deepEqual(await box.cli(["wait", "a", "--exit"]), { stdout: "", stderr: "[killed SIGKILL]\n", code: 137 });
});

test("wait: for a pattern, the exit or input, with the exit code passed on", async (t) => {
  const box = sandbox(t);
  const code = async (...args) => (await box.cli(["wait", "a", ...args])).code;
  await box.cli(["start", "--timeout", "0", "a", `${gate("one")}; echo built; read -p '> ' x; ${gate("two")}; exit 7`]);
  assert.equal(await code("built", "--timeout", "0.2"), 124);
  const matched = code("built");
  box.write("one", "");
  assert.equal(await matched, 0);
  assert.equal(await code(), 0);
  assert.equal(await code("--exit", "--timeout", "0.2"), 124);
  assert.match((await box.cli(["stream", "a", "--since-last"])).stdout, /^built/, "waiting reads nothing");
  await box.cli(["stdin", "--timeout", "0", "a", "::Enter"]);
  const ended = code("--exit");
  box.write("two", "");
  assert.deepEqual([await ended, await code("built"), await code("never")], [7, 0, 7]);

  await box.cli(["start", "a", "true"]);
  assert.deepEqual([await code("--exit"), await code("never")], [0, 1]);
  await box.cli(["start", "--timeout", "0", "a", "cat"]);
  await box.cli(["stop", "a"]);
  assert.equal(await code("--exit"), 129);
});

test("wait --still goes by the picture, not by the bytes", async (t) => {
  const box = sandbox(t);
  const count = String.raw`until [ -e go ]; do printf '\r%s' $((++n)); sleep 0.02; done`;
  await box.cli([
    "start",
    "--timeout",
    "0",
    "a",
    String.raw`${count}; while :; do printf '\rfinished'; sleep 0.02; done`,
  ]);
  assert.equal((await box.cli(["wait", "a", "--still", "1.5", "--timeout", "2"])).code, 124);
  box.write("go", "");
  assert.equal((await box.cli(["wait", "a", "--still", "1", "--timeout", "50"])).code, 0);
  assert.equal((await box.cli(["stdout", "a"])).stdout, "finished\n");
});

test("a wrong command line gets one line and exit code 1, and starts no daemon", async (t) => {
  const box = sandbox(t);
  const wrong = [
    [["strat"], /unknown command 'strat'.*start.*terseterm help$/],
    [["stdout"], /missing required argument 'id'; see terseterm help stdout$/],
    [["resize", "a", "wide", "3"], /must be a number/],
    [["resize", "a", "1", "3"], /^cols must be a whole number 2-1000/],
    [["start", "t7", "true"], /reserved/],
    [["start", "a", "--colz", "9", "true"], /unknown option .--colz.; see terseterm help start$/],
    [["start", "--env", "A", "a", "true"], /is not NAME=value/],
    [["wait", "a", "x", "--exit"], /give one of/],
    [["help", "nothing"], /^no topic "nothing"/],
  ];
  for (const [args, says] of wrong) {
    const { stdout, stderr, code } = await box.cli(args);
    assert.match(stderr, /^[^\n]+\n$/);
    assert.match(stderr.trim(), says);
    assert.deepEqual([stdout, code], ["", 1]);
  }
  assert.match((await box.cli(["ls"], { env: { TERSETERM_LINGER: "soon" } })).stderr, /^TERSETERM_LINGER is "soon"/);
  assert.equal((await json(box, "version")).daemon?.pid, undefined);
});

test("help is at most 350 tokens as a model gets it, and leads to every command, argument and setting", async (t) => {
  const box = sandbox(t);
  const ok = succeeding(box);
  const reply = await (await box.mcp({ args: [BUNDLE] })).start("terseterm help", { timeout: 50 });
  t.diagnostic(`${encode(reply).length} tokens`);
  assert.ok(encode(reply).length <= 350);
  assert.equal(reply, `${await ok("--help")}[t1 exit 0]`);
  const commands = (await ok("__complete", "")).trim().split("\n");
  for (const word of [...commands, ...UNPUBLISHED_ARGUMENTS]) assert.match(reply, new RegExp(`\\b${word}\\b`));
  assert.match(await ok("help", "wait"), /^Usage: terseterm wait .*--still/s);
  for (const topic of /help ([\w|]+)\n/.exec(reply)[1].split("|")) assert.ok((await ok("help", topic)).length > 100);

  const read = (path) => readFileSync(join(ROOT, path), "utf8");
  const settings = await ok("help", "settings");
  for (const name of new Set(read("src/protocol/settings.ts").match(/TERSETERM_[A-Z_]+/g))) {
    assert.ok(settings.includes(name), `help settings lacks ${name}`);
    assert.ok(read("docs/daemon.md").includes(name), `docs/daemon.md lacks ${name}`);
  }
  for (const name of commands) assert.ok(read("docs/cli.md").includes(`\`${name}`), `docs/cli.md lacks ${name}`);
});

test("doctor passes here, and names what is wrong where something is", async (t) => {
  const box = sandbox(t);
  const report = await succeeding(box)("doctor");
  for (const check of ["settings", "terminal", "shell", "probe", "daemon"])
    assert.match(report, new RegExp(`^ok +${check}: `, "m"));
  assert.deepEqual(await json(box, "ls"), []);
  box.write(".bashrc", "exit 5\n");
  const broken = await box.cli(["doctor"]);
  assert.match(broken.stdout, /^FAIL shell: .*exit 5.*start-up files$/m);
  assert.equal(broken.code, 1);
});
