// Installing the package from a tarball with npm, pnpm and bunx, and from a git URL with npx. The rest is in test/installers.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gitUrl, megabytesIn, npmEnv, pack, serves, succeed, withSystemTools } from "../support/package.js";
import { ROOT, sandbox } from "../support/sandbox.js";
import { needs } from "../support/system.js";

let packing;
function tarball() {
  packing ??= pack();
  return packing;
}

test("npx runs the tarball, with --ignore-scripts and no compiler", async (t) =>
  serves(t, ["npx", "--yes", "--ignore-scripts", "--package", await tarball(), "terseterm"]));

test("npx runs it from a git URL", needs("git"), async (t) =>
  serves(t, ["npx", "--yes", await gitUrl()], withSystemTools),
);

test("pnpm adds the tarball, with no script to approve", needs("pnpm"), async (t) => {
  const box = sandbox(t);
  box.write("package.json", "{}");
  await succeed("pnpm", ["add", await tarball()], { cwd: box.dir });
  await serves(t, [join(box.dir, "node_modules/.bin/terseterm")], npmEnv, box);
});

test("bunx runs the tarball", needs("bunx"), async (t) =>
  serves(t, ["bunx", "--package", await tarball(), "terseterm"]),
);

test("installed from the tarball", async (t) => {
  const box = sandbox(t);
  box.write("package.json", '{ "type": "module" }');
  await succeed("npm", ["install", "--ignore-scripts", await tarball()], { cwd: box.dir });

  await t.test("it takes at most 20 MB", (t) => {
    const megabytes = megabytesIn(join(box.dir, "node_modules"));
    t.diagnostic(`${megabytes.toFixed(1)} MB`);
    assert.ok(megabytes <= 20, `${megabytes} MB`);
  });

  await t.test("neither it nor a dependency has an install script", () => {
    const { packages } = JSON.parse(readFileSync(join(box.dir, "package-lock.json"), "utf8"));
    assert.ok("node_modules/terseterm" in packages);
    assert.deepEqual(
      Object.keys(packages).filter((name) => packages[name].hasInstallScript),
      [],
    );
  });

  await t.test("it has node-pty for Windows, and not this machine's bytecode", () => {
    const has = (name) => existsSync(join(box.dir, "node_modules/terseterm/dist", name));
    const names = ["node-pty/package.json", "node-pty/prebuilds/win32-x64/conpty/OpenConsole.exe", "cache"];
    assert.deepEqual(names.map(has), [true, true, false]);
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
