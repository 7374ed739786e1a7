// The package as users get it, packed or from git, outside the checkout. Installing reaches the registry that npm is set to use.

import assert from "node:assert/strict";
import { cpSync, existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, before } from "node:test";
import { pathToFileURL } from "node:url";
import { hashSources, markBuilt } from "../../src/build/stamp.mjs";
import { which } from "../../src/os/shell/which.ts";
import { ROOT, run, sandbox } from "./sandbox.js";

const scratch = mkdtempSync(join(tmpdir(), "tt-package-"));
const [source, bin, cache] = ["source", "bin", "cache"].map((name) => join(scratch, name));

/** The user's own, for the registry's address; but nothing that `npm test` says about this checkout, and no compiler. */
export const npmEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_local_prefix)/.test(name)),
  ),
  NODE_EXTRA_CA_CERTS: process.env.TEST_EXTRA_CA_CERTS,
  PATH: bin,
  TMPDIR: scratch,
  npm_config_cache: cache,
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_update_notifier: "false",
  XDG_CACHE_HOME: cache,
  XDG_DATA_HOME: cache,
  XDG_STATE_HOME: cache,
  BUN_INSTALL: cache,
  DO_NOT_TRACK: "1",
};
/** Some of git's commands are scripts, which need the system's tools. */
export const withSystemTools = { ...npmEnv, PATH: bin + delimiter + process.env.PATH };

export async function succeed(file, args, options) {
  const { stdout, stderr, code } = await run(file, args, { env: npmEnv, ...options });
  assert.equal(code, 0, `${file} ${args.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

before(async () => {
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, "node"));
  for (const name of ["npm", "npx", "sh", "git", "pnpm", "bun", "bunx", "dirname", "sed", "uname"]) {
    const path = which(name, process.env);
    if (path) symlinkSync(path, join(bin, name));
  }
  // Downloads are shared with the user's cache; what npx installs is not.
  mkdirSync(cache);
  const downloads = join((await run("npm", ["config", "get", "cache"])).stdout.trim(), "_cacache");
  if (existsSync(downloads)) symlinkSync(downloads, join(cache, "_cacache"));

  // Packing may build, so it works on a copy: other tests are running dist/ meanwhile.
  const generated = [".cache", ".git", ".tools", "node_modules", "dist"];
  for (const name of readdirSync(ROOT).filter((each) => !generated.includes(each))) {
    cpSync(join(ROOT, name), join(source, name), { recursive: true });
  }
  symlinkSync(join(ROOT, "node_modules"), join(source, "node_modules"));
});
after(() => rmSync(scratch, { recursive: true, force: true }));

export async function pack() {
  // The build is this checkout's, which is up to date. An install from git makes its own.
  cpSync(join(ROOT, "dist"), join(source, "dist"), { recursive: true });
  markBuilt(source, hashSources(source));
  await succeed("npm", ["pack", "--pack-destination", scratch], { cwd: source });
  return join(
    scratch,
    readdirSync(scratch).find((name) => name.endsWith(".tgz")),
  );
}

export async function gitUrl() {
  const git = (...args) =>
    succeed("git", ["-c", "user.name=test", "-c", "user.email=test@localhost", ...args], { cwd: source });
  await git("init", "--quiet");
  await git("add", ".");
  await git("commit", "--quiet", "--allow-empty", "--no-gpg-sign", "--no-verify", "--message", "test");
  return `git+${pathToFileURL(source)}`;
}

/** Runs the command once, as a client gives a server only a minute to start; then makes calls and a picture through it. */
export async function serves(t, [command, ...args], given = npmEnv, box = sandbox(t)) {
  const env = { ...given, TERSETERM_HOME: box.home, TERSETERM_LOGIN: "off", SHELL: "/bin/sh" };
  assert.match(await succeed(command, [...args, "version"], { cwd: box.dir, env }), /^terseterm \d/m);
  const { start, type } = await box.mcp({ command, args: [...args, "mcp"], env });
  const script = "test -t 0 && read x && echo $((x * 7)) && terseterm ls && terseterm export a a.png";
  await start(script, { name: "a", timeout: 0 });
  assert.match(await type("a", "6\r", { until: "wrote", timeout: 50 }), /^42\na running test -t 0.*wrote \S*a\.png/s);
}

/** What a folder takes on the disk. */
export function megabytesIn(folder) {
  const sizes = readdirSync(folder, { recursive: true }).map((name) => lstatSync(join(folder, name)));
  return sizes.reduce((sum, { size, blocks }) => sum + Math.max(size, blocks * 512), 0) / 1e6;
}
