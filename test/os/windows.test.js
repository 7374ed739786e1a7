// The Windows paths, with the system injected. PowerShell and .NET are the real ones.

import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import fc from "fast-check";
import { listeningPorts } from "../../src/os/process/ports.ts";
import { listProcesses } from "../../src/os/process/process-table.ts";
import { ProcessTree } from "../../src/os/process/process-tree.ts";
import { signalForeground } from "../../src/os/process/signals.ts";
import { windowsCommand } from "../../src/os/pty/windows-command.ts";
import { agentCaller } from "../../src/os/shell/agent-caller.ts";
import { sessionEnvironment } from "../../src/os/shell/environment.ts";
import { encodedCommand } from "../../src/os/shell/powershell.ts";
import { programFor } from "../../src/os/shell/shell.ts";
import { which } from "../../src/os/shell/which.ts";
import { connected, run, sandbox } from "../support/sandbox.js";
import { needs } from "../support/system.js";
import { QUIET_PWSH } from "./shell/users-files.js";

const WINDOWS = { platform: "win32" };
const PWSH = { ...needs("pwsh"), concurrency: 2 };

/** A Windows whose processes are `rows` of [pid, parent, started, name, command line]. */
function windowsWith(rows, netstat = () => "") {
  const system = {
    platform: "win32",
    rows,
    listings: 0,
    killed: [],
    async outputOf(tool) {
      if (tool === "netstat") return netstat();
      system.listings++;
      return [[4, 0, 1, "System"], ...system.rows].map((row) => `${[...row, ""].slice(0, 5).join("\t")}\r\n`).join("");
    },
    send(pid, signal) {
      assert.equal(signal, "SIGKILL");
      system.killed.push(pid);
      system.rows = system.rows.filter((row) => row[0] !== pid);
      return true;
    },
  };
  return system;
}

describe("on Windows", () => {
  test("a program is found by its ending, also behind a link that cannot be followed", (t) => {
    const box = sandbox(t);
    for (const name of ["a/npm", "a/npm.ps1", "b c/npm.cmd", "a/node.exe", "a/node.cmd"]) box.write(name, "");
    symlinkSync("nowhere", join(box.dir, "a/wt.exe"));
    const env = { Path: `${box.dir}/a;;"${box.dir}/b c"` };
    const found = ["npm", "node", "node.cmd", "wt", "npm.ps1"].map((name) => which(name, env, "/", WINDOWS));
    const expected = ["b c/npm.cmd", "a/node.exe", "a/node.cmd", "a/wt.exe"].map((name) => join(box.dir, name));
    assert.deepEqual(found, [...expected, undefined]);
  });

  test("a variable has one spelling, and what MCP clients strip is put back", (t) => {
    const { home } = sandbox(t);
    const caller = {
      Path: "C:\\old",
      SYSTEMROOT: "D:\\Win",
      TEMP: "D:\\t",
      PATHEXT: ".CPL",
      terseterm_session: "x",
      Pager: "x",
    };
    const overrides = { PATH: "C:\\new", term: "vt100" };
    const env = sessionEnvironment({ caller, overrides, cwd: "C:\\", home, marker: "m" }, WINDOWS);
    const { Path, TERSETERM_NODE, TERSETERM_BUNDLE, ...rest } = env;
    assert.deepEqual(rest, {
      SYSTEMROOT: "D:\\Win",
      windir: "D:\\Win",
      ComSpec: "D:\\Win\\System32\\cmd.exe",
      TEMP: "D:\\t",
      TMP: "D:\\t",
      PATHEXT: ".COM;.EXE;.BAT;.CMD",
      TERM: "vt100",
      GIT_PAGER: "cat",
      TERSETERM_HOME: home,
      terseterm_session: "m",
    });
    assert.ok(Path.endsWith(";C:\\new") && TERSETERM_BUNDLE);
    assert.equal(TERSETERM_NODE, process.execPath);
    assert.match(readFileSync(which("terseterm", env, "/", WINDOWS), "utf8"), /^@"%TERSETERM_NODE%" .* %\*\r\n$/);
  });

  test("the shell is pwsh, or else the system's PowerShell; only those get marks", (t) => {
    const box = sandbox(t);
    const pwsh = box.write("bin/pwsh.exe", "");
    box.write("bin/bash.exe", "");
    const env = { Path: join(box.dir, "bin"), SHELL: "/usr/bin/bash" };
    const facts = (command, given) => {
      const { file, marked = false } = programFor(command, undefined, given, box.home, WINDOWS);
      return [file, marked];
    };
    assert.deepEqual(facts(undefined, env), [pwsh, true]);
    assert.deepEqual(facts("pwsh -NoProfile", env), ["pwsh", true]);
    assert.deepEqual(facts("bash", env), [pwsh, false]);
    assert.deepEqual(facts("dir", { SYSTEMROOT: "D:\\W" }), [
      "D:\\W\\System32\\WindowsPowerShell\\v1.0\\powershell.exe",
      false,
    ]);
  });

  test("Windows PowerShell inherits no modules of PowerShell 7's", (t) => {
    const own = [
      "C:\\Users\\a\\Documents\\WindowsPowerShell\\Modules",
      "C:\\Windows\\system32\\WindowsPowerShell\\v1.0\\Modules",
    ];
    const sevens = [
      "C:\\Users\\a\\Documents\\PowerShell\\Modules",
      "c:\\program files\\powershell\\7\\Modules",
      "C:\\Program Files\\WindowsApps\\Microsoft.PowerShell_7.4.6.0_x64__8wekyb3d8bbwe\\Modules",
    ];
    const options = { overrides: {}, cwd: "C:\\", home: sandbox(t).home, marker: "m" };
    const given = (folders) => sessionEnvironment({ ...options, caller: { PSMODULEPATH: folders.join(";") } }, WINDOWS);
    assert.equal(given([...sevens, ...own]).PSMODULEPATH, own.join(";"));
    assert.equal(given(sevens).PSMODULEPATH, undefined);
  });

  test("the model is told which shell it has, and that the daemon may not outlive its client", async (t) => {
    const box = sandbox(t);
    box.write("bin/pwsh.exe", "");
    const notes = async (env) => (await agentCaller(env, WINDOWS)).notes;
    assert.deepEqual(await notes({}), ["the shell is Windows PowerShell 5.1", "sessions may end with this client"]);
    assert.deepEqual(await notes({ Path: `${box.dir}/bin`, TERSETERM_DAEMON: "off" }), ["the shell is PowerShell 7"]);
  });

  test("a batch file goes through cmd, and what cannot be passed is refused", (t) => {
    const box = sandbox(t);
    const npm = box.write("a b/npm.cmd", "");
    const command = (file, ...args) =>
      windowsCommand({ file, args, cwd: "/", env: { PATH: `${box.dir}/a b` } }, WINDOWS);
    assert.deepEqual(command("npm", "run", "a&b", "", "x\\"), {
      file: "C:\\Windows\\System32\\cmd.exe",
      line: `/d /v:off /s /c ""${npm}" run "a&b" "" "x\\\\""`,
    });
    for (const word of ['"&calc', "%PATH%", "a\nb"]) assert.throws(() => command("npm", word), /cannot be given/);
    assert.throws(() => command("a.exe", "x".repeat(33_000)), /limit of 32,767/);
  });

  test("stop closes the console, then terminates the tree, and trusts no reused pid", async () => {
    const now = Date.now() + 100;
    const system = windowsWith([
      [100, 9, now, "pwsh.exe"],
      [104, 100, now + 1, "node.exe"],
      [108, 104, now + 2, "esbuild.exe"],
      [112, 100, now - 9000, "child-of-an-earlier-100.exe"],
      [116, 108, now + 1, "child-of-an-earlier-108.exe"],
      [120, 104, now + 3, "node.exe", '"C:\\node.exe" "C:\\a b\\terseterm.mjs" --server'],
      [124, 120, now + 4, "OpenConsole.exe"],
    ]);
    const leader = {
      pid: 100,
      close() {
        leader.departure = { at: now + 10, alone: false };
        system.rows = [
          [100, 7, now + 50, "reused.exe"],
          [128, 100, now + 60, "its-child.exe"],
          ...system.rows.slice(1),
        ];
      },
    };
    const leftovers = await new ProcessTree("m", leader, system).end();
    assert.deepEqual(system.killed, [104, 108]);
    assert.deepEqual(leftovers, { survivors: [], spared: [{ pid: 120, name: "node.exe" }] });
  });

  test("an exit lists no processes unless the console is still in use, and stop finds orphans later", async () => {
    const now = Date.now() + 100;
    for (const alone of [true, false]) {
      const system = windowsWith([[104, 100, now, "server.exe"]]);
      const tree = new ProcessTree("m", { pid: 100, departure: { at: now + 5, alone } }, system);
      assert.equal((await tree.leaderExited()).length, alone ? 0 : 1);
      assert.equal(system.listings, alone ? 0 : 1);
      await tree.end();
      assert.deepEqual(system.killed, [104]);
    }
  });

  test("sessions that are stopped together share their listings", async () => {
    const now = Date.now() + 100;
    const pids = Array.from({ length: 50 }, (_, n) => 100 + 8 * n);
    const system = windowsWith(pids.map((pid) => [pid + 4, pid, now, "server.exe"]));
    const trees = pids.map((pid) => new ProcessTree("m", { pid, departure: { at: now + 5 } }, system));
    const found = await Promise.all(trees.map((tree) => tree.members()));
    assert.deepEqual([found.map(([{ parent }]) => parent), system.listings], [pids, 1]);
  });

  test("pid 0, before the console connects, is nobody", async () => {
    const system = windowsWith([[8, 0, Date.now() + 100, "parentless.exe"]]);
    let closed = 0;
    const pty = { pid: 0, close: () => closed++ };
    await new ProcessTree("m", pty, system).end();
    await signalForeground(pty, "SIGKILL", system);
    assert.deepEqual([system.killed, closed], [[], 1]);
  });

  test("INT is C-c, KILL terminates, and other signals are refused", async () => {
    const system = windowsWith([]);
    const written = [];
    const pty = { pid: 100, write: (bytes) => written.push(String(bytes)) };
    await signalForeground(pty, "SIGINT", system);
    await signalForeground(pty, "SIGKILL", system);
    await assert.rejects(signalForeground(pty, "SIGWINCH", system), /Windows has no SIGWINCH/);
    await assert.rejects(signalForeground({ ...pty, departure: {} }, "SIGKILL", system), /has ended/);
    assert.deepEqual([written, system.killed], [["\x03"], [100]]);
  });

  test("ports come from netstat in any language, with a listing only for a new listener", async () => {
    const now = Date.now() + 100;
    let netstat = "\r\nAktive Verbindungen\r\n\r\n  TCP    0.0.0.0:445    0.0.0.0:0    ABH\ufffdREN    4\r\n";
    const system = windowsWith([[100, 9, now, "pwsh.exe"]], () => netstat);
    const tree = new ProcessTree("m", { pid: 100 }, system);
    for (let n = 0; n < 3; n++) assert.deepEqual(await listeningPorts(100, tree), []);
    system.rows.push([104, 100, now + 1, "node.exe"]);
    netstat +=
      "  TCP    [::]:3000    [::]:0    EN ECOUTE    104\r\n  TCP    127.0.0.1:3001    127.0.0.1:50  HERGESTELLT  104\r\n";
    for (let n = 0; n < 3; n++) assert.deepEqual(await listeningPorts(100, tree), [3000]);
    assert.equal(system.listings, 2);
  });
});

describe("Windows' command lines, in a real PowerShell", PWSH, () => {
  test("a command ends with its program's exit code, and loses no output", async (t) => {
    const box = await connected(t, QUIET_PWSH);
    const reply = (command) => {
      const { args } = programFor(command, undefined, {}, box.home, WINDOWS);
      return box.call({ action: "start", args: ["pwsh", ...args], until: "never printed", timeout: 50 });
    };
    assert.match(await reply("sh -c 'exit 7' # a comment"), /exit 7,/);
    assert.match(await reply("sh -c 'exit 7'; [pscustomobject]@{ Name = 'é \"a\"' }"), /é "a"\n[\s\S]*exit 0,/);
    assert.match(await reply("[pscustomobject]@{ Name = 'row' }; sh -c 'exit 3'"), /row\n[\s\S]*exit 3,/);
    assert.match(await reply("Set-StrictMode -Version Latest; no-such-tool"), /^no-such-tool: [^$]*exit 1,/);
    assert.match(await reply("exit 9"), /exit 9,/);
  });

  test("arguments come back from .NET's parser as they went in", async (t) => {
    const box = sandbox(t, QUIET_PWSH);
    const word = fc.string({ unit: fc.constantFrom("a", " ", "\t", '"', "\\", "é", "'", "%", "\n"), maxLength: 8 });
    const args = ['"a b"', ...fc.sample(word, { seed: 1, numRuns: 500 })];
    const echo = box.write("echo.cjs", "console.log(JSON.stringify(process.argv.slice(2)))");
    const { line } = windowsCommand({ file: "node.exe", args: [echo, ...args], env: {}, cwd: "/" }, WINDOWS);
    // .NET splits `Arguments` by Windows' rules on every system.
    const script = "[Diagnostics.Process]::Start($env:NODE, $env:LINE).WaitForExit()";
    const env = { ...box.env, NODE: process.execPath, LINE: line };
    const { stdout } = await run("pwsh", ["-NoProfile", ...encodedCommand(script)], { env });
    assert.deepEqual(JSON.parse(stdout), args);
  });

  test("the listing script turns CIM objects into rows that are read back", async (t) => {
    const box = sandbox(t, QUIET_PWSH);
    const cim = `function Get-CimInstance {
      [pscustomobject]@{ ProcessId = 0; ParentProcessId = 0; CreationDate = $null; Name = 'Idle'; CommandLine = $null }
      $date = [DateTime]::new(2024, 1, 2, 3, 4, 5, 678, [DateTimeKind]::Utc).ToLocalTime()
      [pscustomobject]@{ ProcessId = 4; ParentProcessId = 0; CreationDate = $date; Name = 'System'; CommandLine = $null }
      [pscustomobject]@{ ProcessId = 8; ParentProcessId = 4; CreationDate = $date; Name = 'a b.exe'; CommandLine = "x\`n1\`t2\`t3\`tforged\`t" }
    }\n`;
    const outputOf = async (_tool, args) => {
      const script = cim + Buffer.from(args.at(-1), "base64").toString("utf16le");
      const env = { ...box.env, TZ: "Asia/Tokyo" };
      const { stdout, stderr } = await run("pwsh", [...args.slice(0, -2), ...encodedCommand(script)], { env });
      assert.equal(stderr, "");
      return stdout;
    };
    const listed = await listProcesses(0, { platform: "win32", outputOf });
    const started = Date.UTC(2024, 0, 2, 3, 4, 5, 678);
    assert.deepEqual(
      listed.map((entry) => [entry.pid, entry.parent, entry.started, entry.name, entry.commandLine()]),
      [
        [4, 0, started, "System", ""],
        [8, 4, started, "a b.exe", "x 1 2 3 forged "],
      ],
    );
  });
});
