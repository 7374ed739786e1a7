// Installing from a git URL with pnpm and bunx. Each fetches the build's tools and builds, so `npm test` has only npx.

import { join } from "node:path";
import { test } from "node:test";
import { gitUrl, serves, succeed, withSystemTools } from "../support/package.js";
import { sandbox } from "../support/sandbox.js";
import { needs } from "../support/system.js";

test("pnpm adds it from a git URL", needs("git", "pnpm"), async (t) => {
  const box = sandbox(t);
  const url = await gitUrl();
  box.write("package.json", "{}");
  await succeed("pnpm", ["add", `--allow-build=terseterm@${url}`, url], { cwd: box.dir, env: withSystemTools });
  await serves(t, [join(box.dir, "node_modules/.bin/terseterm")], withSystemTools, box);
});

test("bunx runs it from a git URL", needs("git", "bunx"), async (t) =>
  serves(t, ["bunx", "--trust", "--package", await gitUrl(), "terseterm"], withSystemTools),
);
