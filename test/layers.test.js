// Imports between the folders of src/ point one way.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { test } from "node:test";
import { ROOT } from "./support/sandbox.js";

const LAYERS =
  "protocol os terminal input wait read session reply feed recording web window engine daemon browser library mcp cli index.ts bundle.ts".split(
    " ",
  );
const SRC = join(ROOT, "src");
const sources = readdirSync(SRC, { recursive: true }).filter((name) => name.endsWith(".ts"));
const importsOf = (name) =>
  [...readFileSync(join(SRC, name), "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)].map(([, target]) => target);

test("a folder imports only from those before it", () => {
  const wrong = sources.flatMap((name) => {
    const layer = LAYERS.indexOf(name.split(sep)[0]);
    assert.ok(layer >= 0, `${name} is in no layer`);
    const targets = importsOf(name)
      .filter((target) => target.startsWith("."))
      .map((target) => relative(SRC, join(SRC, dirname(name), target)));
    return targets
      .filter((target) => LAYERS.indexOf(target.split(sep)[0]) > layer)
      .map((target) => `${name} -> ${target}`);
  });
  assert.deepEqual(wrong, []);
});

test("one file knows the MCP SDK", () => {
  const users = sources.filter((name) => importsOf(name).some((target) => target.startsWith("@modelcontextprotocol/")));
  assert.deepEqual(users, [join("mcp", "server.ts")]);
});

test("typing and waiting name programs in one table only", () => {
  const NAMES =
    /\b([bd]ash|zsh|fish|pwsh|ssh|sudo|tmux|vim?|nano|gdb|sqlite3|git|npm|nodemon|jest|vitest|tsc|codex)\b/i;
  const code = (name) => readFileSync(join(SRC, name), "utf8").replace(/\/\*\*[\s\S]*?\*\/|\/\/ .*/g, "");
  // A name may follow a pattern's word boundary.
  const naming = sources
    .filter((name) => ["input", "wait", "read", "session", "engine"].includes(name.split(sep)[0]))
    .filter((name) => NAMES.test(code(name).replaceAll("\\b", " ")));
  assert.deepEqual(naming, [join("input", "programs.ts")]);
});
