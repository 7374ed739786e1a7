// `setup` on files, and on stand-ins for the clients' commands. test/clients runs it on the real ones.

import assert from "node:assert/strict";
import { existsSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { clientChecks } from "../../../src/cli/setup/check.ts";
import { knownClients } from "../../../src/cli/setup/clients.ts";
import { BUNDLE, sandbox } from "../../support/sandbox.js";

const LINUX = process.platform === "linux" ? {} : { skip: "has Linux's folders" };
const NODE = process.execPath;

/** No client of this machine is on its PATH. */
function scratch(t) {
  const box = sandbox(t);
  box.env.PATH = join(box.dir, "bin");
  const setup = (...args) => box.cli(["setup", ...args], { env: { TERSETERM_HOME: "" } });
  return { ...box, setup, read: (name) => readFileSync(join(box.dir, name), "utf8") };
}

const HAND_EDITED = {
  ".claude.json": '{"mcpServers": {"other": {"command": "o"}}, "10": 1, "2": 2}',
  ".codex/config.toml": '# mine\r\nmodel = "x" # why\r\n\r\n[mcp_servers.other]\r\ncommand = "o"\r\n',
  ".gemini/settings.json":
    '\ufeff{\r\n\t// mine\r\n\t"mcpServers": {\r\n\t\t"other": { "command": "o" } // é\r\n\t}\r\n}',
  ".config/opencode/opencode.jsonc": '{\n  "mcp": {\n    /* c */ "other": { "command": ["o"] },\n  },\n}\n',
  ".config/Claude/claude_desktop_config.json": '{\n    "mcpServers": {}\n}\n',
  ".cursor/mcp.json": '{ "mcpServers": { "other": { "url": "http://localhost/" } } }\n',
  ".config/Code/User/mcp.json": '{\n\t"servers": {\n\t\t// none yet\n\t},\n\t"inputs": []\n}',
};

test("each installed client gets the server once, and --remove gives back the very bytes", LINUX, async (t) => {
  const { setup, read, write, env } = scratch(t);
  assert.match((await setup()).stderr, /^found no client; name one: claude-code, /);
  for (const [name, text] of Object.entries(HAND_EDITED)) write(name, text);
  const files = () => Object.fromEntries(Object.keys(HAND_EDITED).map((name) => [name, read(name)]));
  const count = ({ stdout }, pattern) => stdout.match(pattern)?.length;

  assert.equal(count(await setup("--print"), /^[\w-]+: would add to /gm), 7);
  assert.deepEqual(files(), HAND_EDITED);
  assert.equal(count(await setup(), /^[\w-]+: added to /gm), 7);
  const added = files();
  for (const name of [".codex/config.toml", ".gemini/settings.json"]) assert.doesNotMatch(added[name], /[^\r]\n/);
  assert.deepEqual(JSON.parse(added[".cursor/mcp.json"]).mcpServers.terseterm, {
    command: NODE,
    args: [BUNDLE, "mcp"],
    env: { TERSETERM_CONDENSE: "on" },
  });
  assert.equal(count(await setup(), /^[\w-]+: already in /gm), 7);
  assert.deepEqual(files(), added);
  for (const check of Object.values(clientChecks(env))) assert.match(check(), / starts terseterm \d/);
  assert.equal(count(await setup("--remove"), /^[\w-]+: removed from /gm), 7);
  assert.deepEqual(files(), HAND_EDITED);
});

test(
  "a file that cannot be changed safely is left alone, with the reason, and the others are done",
  LINUX,
  async (t) => {
    const { setup, write, dir } = scratch(t);
    const odd = {
      ".codex/config.toml": 'mcp_servers = { other = { command = "o" } }\n',
      ".gemini/settings.json": '{\n  "a": 1\n  "b": 2\n}',
      ".cursor/mcp.json": Buffer.from("\ufeff{}", "utf16le"),
      ".config/Code/User/mcp.json": '{ "servers": [] }',
      ".config/opencode/opencode.json": '{ "mcp": {}, "mcp": {} }',
    };
    for (const [name, text] of Object.entries(odd)) write(name, text);
    mkdirSync(join(dir, ".claude"));
    const { stdout, stderr, code } = await setup();
    assert.deepEqual([stdout, code], [`claude-code: added to ${dir}/.claude.json\n`, 1]);
    assert.deepEqual(stderr.replace(/: left alone: \S+/g, "").split("\n"), [
      "codex mcp_servers is repeated or written inline, and cannot be changed safely",
      "gemini line 3 is not JSON (CommaExpected)",
      "opencode mcp is repeated or written inline, and cannot be changed safely",
      "cursor it is not UTF-8",
      "vscode servers is not a table of servers",
      "",
    ]);
    for (const [name, text] of Object.entries(odd)) assert.deepEqual(readFileSync(join(dir, name)), Buffer.from(text));
  },
);

test("--remove takes no line of a TOML string or array for a table's header", LINUX, async (t) => {
  const { setup, read, write, dir } = scratch(t);
  const before = `notes = """\nAdd this:\n\n[mcp_servers.terseterm]\ncommand = "x"\n"""\n`;
  const entry = `\n[mcp_servers.terseterm]\ncommand = "terseterm"\nnote = '''\n[other]\n'''\nrows = [\n  [1],\n]\n`;
  const after = `\n[profiles.a]\nnotes = '''\n[mcp_servers.terseterm.env]\n'''\n`;
  write(".codex/config.toml", before + entry + after);
  assert.equal((await setup("--remove")).stdout, `codex: removed from ${dir}/.codex/config.toml\n`);
  assert.equal(read(".codex/config.toml"), before + after);
});

test("an entry for a copy that has moved is mended, and a person's own is kept", LINUX, async (t) => {
  const { setup, read, write, cli, dir } = scratch(t);
  const moved = `[mcp_servers.terseterm]\ncommand = 'node' # mine\nargs = ["/gone/terseterm.mjs", "mcp"]\nenv = { A = "1" }\n`;
  const own = '{"mcpServers":{"terseterm":{"command":"ssh","args":["host","terseterm","mcp"]}}}';
  mkdirSync(join(dir, ".codex"));
  symlinkSync(write("dotfiles/codex.toml", moved, 0o640), join(dir, ".codex/config.toml"));
  write(".cursor/mcp.json", own);
  assert.match(
    (await cli(["doctor"])).stdout,
    /^FAIL codex: .*\/gone\/terseterm.mjs mcp, which is not there; run terseterm setup codex$/m,
  );
  assert.match((await setup()).stdout, /^codex: updated .*\ncursor: kept your own entry/);
  assert.equal(
    read("dotfiles/codex.toml"),
    moved.replace("'node'", `"${NODE}"`).replace("/gone/terseterm.mjs", BUNDLE),
  );
  assert.ok(lstatSync(join(dir, ".codex/config.toml")).isSymbolicLink());
  assert.equal(statSync(join(dir, "dotfiles/codex.toml")).mode & 0o777, 0o640);
  assert.equal(read(".cursor/mcp.json"), own);
});

test("a client's own command is used, and where it refuses nothing is written", LINUX, async (t) => {
  const { setup, write, dir } = scratch(t);
  write("bin/claude", '#!/bin/sh\necho "not allowed by policy: $*" >&2; exit 1\n', 0o755);
  const { stderr, code } = await setup("Claude Code");
  assert.match(
    stderr,
    /^claude-code: left alone: .* failed: not allowed by policy: mcp add --scope user terseterm -- \//,
  );
  assert.deepEqual([code, existsSync(join(dir, ".claude.json"))], [1, false]);
  assert.match((await setup("emacs")).stderr, /^no client "emacs"; use claude-code, /);
});

test("the desktop clients' files are where macOS and Windows keep them", () => {
  const file = (platform, name) =>
    knownClients({ HOME: "/h", USERPROFILE: "/u", APPDATA: "/roaming" }, platform)[name].files[0].replaceAll("\\", "/");
  assert.equal(file("darwin", "claude-desktop"), "/h/Library/Application Support/Claude/claude_desktop_config.json");
  assert.equal(file("win32", "vscode"), "/roaming/Code/User/mcp.json");
  assert.equal(file("win32", "cursor"), "/u/.cursor/mcp.json");
});
