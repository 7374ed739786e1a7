// What a session's program is, and what it is given.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { bodyOf, connected, statusOf } from "../../support/sandbox.js";
import { needs } from "../../support/system.js";
import { LINUX } from "../processes.js";

const TO_THE_END = { until: "never printed", timeout: 50 };
const printed = async (tool, command, more) => bodyOf(await tool.start(command, { ...TO_THE_END, ...more }));

describe("a session's launch", { ...LINUX, concurrency: 3 }, () => {
  test("gets the caller's variables, our terminal's, and no pager unless the call says so", async (t) => {
    const box = await connected(t, { FOO: "a b", TERM: "dumb", PAGER: "less", COLUMNS: "9", TMUX: "/x,1,0" });
    const command = "printenv PAGER FOO TERM GIT_PAGER PWD TMUX COLUMNS";
    assert.equal(await printed(box, command), `cat\na b\nxterm-256color\ncat\n${box.dir}`);
    const env = { FOO: "c", TERM: "vt100", PAGER: "more", GIT_PAGER: "less" };
    assert.equal(await printed(box, command, { env, cwd: "/" }), "more\nc\nvt100\nless\n/");
  });

  test("has a UTF-8 locale, unless one is chosen on purpose", async (t) => {
    const box = await connected(t);
    assert.equal(await printed(box, "locale charmap"), "UTF-8");
    for (const env of [{ LANG: "C" }, { LC_CTYPE: "POSIX" }])
      assert.equal(await printed(await box.mcp({ env }), "locale charmap"), "UTF-8");
    assert.equal(await printed(box, "locale charmap", { env: { LC_ALL: "C" } }), "ANSI_X3.4-1968");
    assert.equal(await printed(box, "locale charmap", { env: { LANG: "C" } }), "ANSI_X3.4-1968");
  });

  test("has a fresh marker, whatever the caller or the call gave", async (t) => {
    const box = await connected(t, { TERSETERM_SESSION: "f".repeat(24) });
    const markers = [
      await printed(box, "echo $TERSETERM_SESSION"),
      await printed(box, "echo $TERSETERM_SESSION", { env: { TERSETERM_SESSION: "daemon" } }),
    ];
    for (const marker of markers) assert.match(marker, /^(?!f{24})[0-9a-f]{24}$/);
    assert.notEqual(markers[0], markers[1]);
  });

  test("finds terseterm, and the same daemon, on a PATH that has no node", async (t) => {
    const box = await connected(t);
    const listing = await printed(box, "terseterm ls", { name: "me", env: { PATH: box.dir } });
    assert.match(listing, /^me \w+ terseterm ls/);
  });

  test("runs a command in a POSIX $SHELL, and otherwise in bash", needs("zsh", "dash", "fish"), async (t) => {
    const box = await connected(t);
    const shellFor = (SHELL) => printed(box, "cat /proc/$$/comm; :", { env: { SHELL } });
    const shells = ["zsh", "/bin/dash", "fish", "/usr/sbin/nologin", "/no/such/zsh", ""];
    assert.deepEqual(await Promise.all(shells.map(shellFor)), ["zsh", "dash", "bash", "bash", "bash", "bash"]);
    assert.equal(await printed(box, "shopt -q login_shell || echo no login"), "no login");
    assert.match(await printed(box, "-x"), /-x: command not found/);
  });

  test("with no command is the user's own shell, POSIX or not", needs("fish"), async (t) => {
    const box = await connected(t, { SHELL: "fish" });
    await box.call({ action: "start", timeout: 50 });
    assert.match(await box.type("t1", "echo in-(status fish-path)\r", { until: "in-/" }), /in-\/.*fish/);
  });

  test("passes args to the binary untouched", async (t) => {
    const box = await connected(t);
    const words = ["a  b", "$HOME", "'\"", "*", "", "; echo é"];
    const expected = words.map((word) => `<${word}>`).join("");
    assert.equal(await printed(box, undefined, { args: ["printf", "<%s>", ...words] }), expected);
    assert.equal(await printed(box, "printf", { args: ["<%s>", ...words] }), expected);
    box.write("sub/tool", "#!/bin/sh\npwd\n", 0o755);
    assert.equal(await printed(box, undefined, { args: ["./tool"], cwd: "~/sub" }), `${box.dir}/sub`);
  });

  test("refuses a bad cwd or binary in one line, and starts nothing", async (t) => {
    const box = await connected(t);
    box.write("plain", "text");
    const refusal = (more) => box.refused({ action: "start", ...more });
    for (const cwd of ["missing", "plain"])
      assert.match(await refusal({ command: "true", cwd }), /^cwd ".*" is no folder/);
    assert.equal(await refusal({ args: ["no-such-tool"] }), 'no program "no-such-tool"; check its name and PATH');
    for (const file of ["./plain", box.dir])
      assert.match(await refusal({ args: [file] }), /is not an executable file; chmod/);
    assert.equal(await box.call({ action: "list" }), "[0 running]");
    assert.equal(statusOf(await box.start("no-such-tool", TO_THE_END)), "[t1 exit 127, no match]");
  });

  test("on musl says how to build node-pty, instead of crashing", async (t) => {
    const box = await connected(t, { TERSETERM_DAEMON: "off" });
    const maps = box.write("maps", "7f0e1c000000-7f0e1c014000 r--p 00000000 00:2f 42 /lib/ld-musl-x86_64.so.1\n");
    const preload = box.write(
      "as-on-alpine.mjs",
      `import fs from "node:fs"; import { syncBuiltinESMExports } from "node:module";
      const { openSync } = fs;
      fs.openSync = (path, ...rest) => openSync(path === "/proc/self/maps" ? ${JSON.stringify(maps)} : path, ...rest);
      syncBuiltinESMExports();`,
    );
    const alpine = await box.mcp({ env: { NODE_OPTIONS: `--import ${pathToFileURL(preload)}` } });
    const refusal = await alpine.refused({ action: "start", command: "true" });
    assert.match(refusal, /crashes on musl; run: apk add .* && cd \S+node-pty && npx node-gyp rebuild/);
  });
});
