// dist/terseterm.mjs copied alone, with no package around it.

import assert from "node:assert/strict";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BUNDLE, ROOT, run, sandbox } from "../support/sandbox.js";

const SYSTEM = `${process.platform}-${process.arch}`;
const BINARY = readFileSync(join(ROOT, "node_modules/node-pty/prebuilds", SYSTEM, "pty.node"));
const CAN_MOUNT = (await run("unshare", ["-rm", "true"])).code === 0 ? {} : { skip: "needs a mount namespace" };

function alone(t) {
  const box = sandbox(t);
  const file = box.write("bin/terseterm.mjs", readFileSync(BUNDLE));
  const env = { ...box.env, TMPDIR: join(box.dir, "tmp") };
  mkdirSync(env.TMPDIR);
  const cli = (...args) => run(process.execPath, [file, ...args], { cwd: box.dir, env });
  /** Runs a program through the library, which loads the binary in its own process, after `prelude` if there is one. */
  const session = (prelude, more = "") => {
    const code = `${more}; import("./bin/terseterm.mjs").then(({ start }) => start("echo $((6 * 7))"))
      .then((session) => session.screen()).then(({ text }) => console.log(text), ({ message }) => console.log(message))`;
    const node = [process.execPath, "-e", code];
    const [program, ...args] = prelude ? ["unshare", "-rm", "sh", "-ec", `${prelude}; exec "$@"`, "sh", ...node] : node;
    return run(program, args, { cwd: box.dir, env }).then(({ stdout, stderr }) => stdout + stderr);
  };
  const unpacked = () =>
    readdirSync(box.home, { recursive: true })
      .filter((name) => name.includes("pty.node"))
      .map((name) => join(box.home, name));
  return { ...box, env, file, cli, session, unpacked };
}

test("it runs the seven actions, and says in one line what needs more", async (t) => {
  const box = alone(t);
  const { call, start, type } = await box.mcp({ args: [box.file, "mcp"] });
  await start("echo begun; while read x; do stty size; done", { name: "a", until: "begun" });
  await call({ action: "resize", id: "a", cols: 91, rows: 17 });
  assert.match(await type("a", "\r", { until: "17 91" }), /17 91/);
  assert.match(await call({ action: "stdout", id: "a" }), /^begun\n+17 91\n/);
  assert.match(await call({ action: "stream", id: "a", grep: "begun" }), /begun/);
  assert.match(await call({ action: "list" }), /^a .*echo begun/);

  assert.match((await box.cli("export", "a", "a.cast")).stdout, /^wrote .*a\.cast/);
  const picture = await box.cli("export", "a", "a.png");
  assert.match(picture.stderr, /^pictures need .*install the package.*\n$/);
  assert.deepEqual([picture.code, readdirSync(box.dir).filter((name) => name.includes("png"))], [1, []]);

  await call({ action: "stop", id: "a" });
  assert.match(await call({ action: "list" }), /\[0 running/);
  assert.deepEqual(readdirSync(join(box.dir, "bin")), ["terseterm.mjs"]);
});

test("the binary is unpacked once by several at a time, privately, and again when it is damaged", async (t) => {
  const box = alone(t);
  assert.deepEqual(await Promise.all([1, 2, 3].map(() => box.session())), ["42\n", "42\n", "42\n"]);
  const [path, ...others] = box.unpacked();
  assert.deepEqual([others, statSync(path).mode & 0o077, statSync(box.home).mode & 0o077], [[], 0, 0]);
  for (const damaged of [BINARY.subarray(0, 9000), Buffer.from(BINARY).fill(0, 20_000)]) {
    writeFileSync(path, damaged);
    assert.equal(await box.session(), "42\n");
    assert.ok(readFileSync(path).equals(BINARY));
  }
});

test("a home that others share gets no binary", async (t) => {
  const box = alone(t);
  mkdirSync(box.home);
  chmodSync(box.home, 0o1777);
  await box.session();
  assert.deepEqual(box.unpacked(), []);
});

test("a home that is read-only or noexec is got round, and with no other place it says why", CAN_MOUNT, async (t) => {
  const box = alone(t);
  mkdirSync(box.home);
  const mount = (option, variable) => `mount -t tmpfs -o mode=700,${option} none "$${variable}"`;
  for (const option of ["ro", "noexec", "size=4k"]) {
    assert.equal(await box.session(mount(option, "TERSETERM_HOME")), "42\n", option);
    assert.deepEqual(readdirSync(box.env.TMPDIR), []);
  }
  assert.match(
    await box.session(`${mount("noexec", "TERSETERM_HOME")}; ${mount("noexec", "TMPDIR")}`),
    /^cannot load node-pty .*set TERSETERM_HOME to a folder .*noexec.*\n$/,
  );
});

test("on a system with no prebuilt binary it says how to compile one, and then uses that", async (t) => {
  const box = alone(t);
  const asRiscV = 'Object.defineProperty(process, "arch", { value: "riscv64" })';
  const [, folder] = /^node-pty has no prebuilt .*riscv64.* cd (\S+) && npx node-gyp rebuild\n$/.exec(
    await box.session("", asRiscV),
  );
  box.write(join(folder.slice(box.dir.length), "build/Release/pty.node"), BINARY);
  assert.equal(await box.session("", asRiscV), "42\n");
});

test("as on Windows it asks for the package, whose node-pty is whole", async (t) => {
  const box = alone(t);
  const asWindows = `await import("./bin/terseterm.mjs"); Object.defineProperty(process, "platform", { value: "win32" })`;
  box.write("tool.exe", "");
  const code = `${asWindows}; const { start } = await import("./bin/terseterm.mjs");
    await start(["./tool.exe"]).catch(({ message }) => console.log(message))`;
  const { stdout } = await run(process.execPath, ["--input-type=module", "-e", code], { cwd: box.dir, env: box.env });
  assert.match(stdout, /^on Windows .*install the whole package\n$/);

  const folder = join(ROOT, "dist/node-pty");
  const { WindowsTerminal } = (await import(`${folder}/lib/windowsTerminal.js`)).default;
  assert.equal(typeof WindowsTerminal, "function");
  const binaries = ["conpty.node", "conpty/conpty.dll", "conpty/OpenConsole.exe"];
  const needed = ["x64", "arm64"].flatMap((arch) => binaries.map((name) => `prebuilds/win32-${arch}/${name}`));
  for (const name of [...needed, "lib/worker/conoutSocketWorker.js"]) assert.ok(existsSync(join(folder, name)), name);
});

test("as on macOS it unpacks the helper as a program, and again after the home is deleted", async (t) => {
  const box = alone(t);
  // Only the binary is a stand-in: it tells what it would have started.
  const code = `import { createRequire } from "node:module"; import fs from "node:fs";
    Object.defineProperty(process, "platform", { value: "darwin" });
    createRequire(import.meta.url).extensions[".node"] = (module, path) => {
      const { size } = fs.statSync(path);
      const fork = (...args) => {
        console.log(size, fs.statSync(args[9]).size, (fs.statSync(args[9]).mode & 0o777).toString(8));
        throw new Error("no Mac");
      };
      module.exports = { fork };
    };
    const { start } = await import("./bin/terseterm.mjs");
    for (const _ of [1, 2]) await start(["true"]).catch(() => fs.rmSync(process.env.TERSETERM_HOME, { recursive: true }));`;
  const { stdout } = await run(process.execPath, ["--input-type=module", "-e", code], { cwd: box.dir, env: box.env });
  const sizeOf = (name) => statSync(join(ROOT, `node_modules/node-pty/prebuilds/darwin-${process.arch}`, name)).size;
  assert.equal(stdout, `${sizeOf("pty.node")} ${sizeOf("spawn-helper")} 700\n`.repeat(2));
});
