// The package as users get it: packed or from git, outside the checkout. These tests reach the npm registry that npm is set to use.

import assert from "node:assert/strict";
import { cpSync, existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { which } from "../../src/os/shell/which.ts";
import { ROOT, run, sandbox } from "../support/sandbox.js";
import { needs } from "../support/system.js";

const scratch = mkdtempSync(join(tmpdir(), "tt-package-"));
const [source, bin, cache] = ["source", "bin", "cache"].map((name) => join(scratch, name));
/** The user's own, for the registry's address; but nothing that `npm test` says about this checkout, and no compiler. */
const npmEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_local_prefix)/.test(name)),
  ),
  PATH: bin,
  npm_config_cache: cache,
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_update_notifier: "false",
};
let tarball;

async function succeed(file, args, options) {
  const { stdout, stderr, code } = await run(file, args, { env: npmEnv, ...options });
  assert.equal(code, 0, `${file} ${args.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

before(async () => {
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, "node"));
  for (const name of ["npm", "npx", "sh", "git"]) {
    const path = which(name, process.env);
    if (path) symlinkSync(path, join(bin, name));
  }
  // Downloads are shared with the user's cache; what npx installs is not.
  mkdirSync(cache);
  const downloads = join((await run("npm", ["config", "get", "cache"])).stdout.trim(), "_cacache");
  if (existsSync(downloads)) symlinkSync(downloads, join(cache, "_cacache"));

  // Packing builds, so it works on a copy: other tests are running dist/ meanwhile.
  for (const name of readdirSync(ROOT).filter(
    (each) => ![".cache", ".git", ".tools", "node_modules", "dist"].includes(each),
  )) {
    cpSync(join(ROOT, name), join(source, name), { recursive: true });
  }
  symlinkSync(join(ROOT, "node_modules"), join(source, "node_modules"));
  await succeed("npm", ["pack", "--pack-destination", scratch], { cwd: source });
  tarball = join(
    scratch,
    readdirSync(scratch).find((name) => name.endsWith(".tgz")),
  );
});
after(() => rmSync(scratch, { recursive: true, force: true }));

/** Installs through npx first, as a client gives a server only a minute to start; then makes calls through it. */
async function servesThroughNpx(t, args, PATH = bin) {
  const box = sandbox(t);
  const env = { ...npmEnv, PATH, TERSETERM_HOME: box.home, SHELL: "/bin/sh" };
  assert.match(await succeed("npx", [...args, "version"], { cwd: box.dir, env }), /^terseterm \d/m);
  const { start, type } = await box.mcp({ command: join(bin, "npx"), args: [...args, "mcp"], env });
  await start("test -t 0 && read x && echo $((x * 7)) && terseterm ls", { name: "a", timeout: 0 });
  assert.match(await type("a", "6\r", { until: "a running", timeout: 50 }), /^42\na running test -t 0/);
}

test("npx runs the tarball, with --ignore-scripts and no compiler", (t) =>
  servesThroughNpx(t, ["--yes", "--ignore-scripts", "--package", tarball, "terseterm"]));

test("npx runs it from a git URL", needs("git"), async (t) => {
  const git = (...args) =>
    succeed("git", ["-c", "user.name=test", "-c", "user.email=test@localhost", ...args], { cwd: source });
  await git("init", "--quiet");
  await git("add", ".");
  await git("commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message", "test");
  // Some of git's commands are scripts, which need the system's tools.
  await servesThroughNpx(t, ["--yes", `git+${pathToFileURL(source)}`], bin + delimiter + process.env.PATH);
});

test("installed from the tarball", async (t) => {
  const box = sandbox(t);
  box.write("package.json", '{ "type": "module" }');
  await succeed("npm", ["install", "--ignore-scripts", tarball], { cwd: box.dir });

  await t.test("it takes at most 45 MB", (t) => {
    const modules = join(box.dir, "node_modules");
    const sizes = readdirSync(modules, { recursive: true }).map((name) => lstatSync(join(modules, name)));
    const megabytes = sizes.reduce((sum, { size, blocks }) => sum + Math.max(size, blocks * 512), 0) / 1e6;
    t.diagnostic(`${megabytes.toFixed(1)} MB`);
    assert.ok(megabytes <= 45, `${megabytes} MB`);
  });

  await t.test("the library imports, with types that stand alone and catch mistakes", async () => {
    box.write(
      "use.ts",
      `import { connect, type Screen, type Session, start, WaitError } from "terseterm";
      const session: Session = await start("echo $((6 * 7))", { until: /\\d+/ });
      const screen: Screen = await session.screen();
      const failure = await session.wait({ until: "never" }).catch((error) => error instanceof WaitError && error.screen.text);
      const terminals = await connect({ daemon: true });
      const ids: string[] = (await terminals.list()).map(({ id }) => id);
      console.log(JSON.stringify([screen.text, failure, ids]));
      export function wrong() {
        // @ts-expect-error
        session.resize("80", 24);
        // @ts-expect-error
        return screen.state === "finished";
      }`,
    );
    const tsc = [
      join(ROOT, "node_modules/typescript/bin/tsc"),
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2022",
      "use.ts",
    ];
    await succeed("node", tsc, { cwd: box.dir });
    assert.equal(await succeed(process.execPath, ["use.js"], { cwd: box.dir, env: box.env }), '["42","42",[]]\n');
  });
});
