// A test's own folder and TERSETERM_HOME, the ways to reach the bundle from it, and the clean-up that leaves nothing behind.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { isBuilt } from "../../src/build/stamp.mjs";
import { killDaemon } from "../../src/daemon/client/connect.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BUNDLE = join(ROOT, "dist/terseterm.mjs");
export const WORKLOADS = join(ROOT, "bench/workloads");

assert.ok(process.env.TEST_BUNDLE_CHECKED || isBuilt(ROOT), "dist/ is stale; run the tests with node test/run.js");

/** Whether the kernel probe is in use in this run of the suite. */
export const PROBING = process.platform === "linux" && process.env.TERSETERM_PROBE !== "off";
/** The state of a program that waits for input and marks no prompt. */
export const WAITING = PROBING ? "ready" : "quiet";

/** `dir` is the working folder and HOME of everything started through it. */
export function sandbox(t, extraEnv = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "tt-")));
  const home = join(dir, ".terseterm");
  const { PATH, TERSETERM_PROBE, SystemRoot } = process.env;
  // The login shell would bring in this machine's /etc/profile, at a shell's cost for each server.
  const own = { HOME: dir, SHELL: "/bin/bash", TERSETERM_HOME: home, TERSETERM_LOGIN: "off" };
  const given = { PATH, TERSETERM_PROBE, SystemRoot, ...own, ...extraEnv };
  const env = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const cleanUps = [];

  const box = {
    dir,
    home: env.TERSETERM_HOME,
    env,
    /** Runs before the daemon is ended and the folder removed; the last one registered runs first. */
    onEnd: (cleanUp) => cleanUps.unshift(cleanUp),
    write(name, content, mode) {
      const path = join(dir, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content, { mode });
      return path;
    },
    /** Runs the CLI; resolves with `{ stdout, stderr, code }` however it exits. */
    cli: (args, options = {}) =>
      run(process.execPath, [BUNDLE, ...args], { cwd: dir, ...options, env: { ...env, ...options.env } }),
    /** Connects a real MCP client to a new server. `name` is what the client calls itself. */
    async mcp({ name = "test", command = process.execPath, args = [BUNDLE, "mcp"], cwd = dir, env: more } = {}) {
      const transport = new StdioClientTransport({ command, args, cwd, env: { ...env, ...more } });
      const client = new Client({ name, version: "1" });
      box.onEnd(() => client.close());
      await client.connect(transport);
      return toolOf(client, transport, pageBytes(name, { ...env, ...more }));
    },
  };
  t.after(async () => {
    for (const cleanUp of cleanUps) await cleanUp();
    // Some tests give a home that cannot be used, and so has no daemon.
    await killDaemon(env).catch(() => {});
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  });
  return box;
}

/** The usual start of a test: `const { call } = await connected(t)`. */
export async function connected(t, env) {
  const box = sandbox(t, env);
  return { ...box, ...(await box.mcp()) };
}

/** The most that a page asked for with `from` or `lines` may hold. A client with a name of its own may be a known agent. */
function pageBytes(name, { TERSETERM_REPLY, TERSETERM_CONDENSE = name === "test" ? "off" : "auto" }) {
  return Number(TERSETERM_REPLY ?? (TERSETERM_CONDENSE === "off" ? 8000 : 32_000));
}

function toolOf(client, transport, pageLimit) {
  const send = (args, options) => client.callTool({ name: "terminal", arguments: args }, undefined, options);
  /** The reply's text. Fails on an error reply, and on one that breaks the rules that all replies keep. */
  const call = async (args, options) => {
    const { content, isError } = await send(args, options);
    const { text } = content[0];
    assert.ok(!isError, `${JSON.stringify(args).slice(0, 200)} was refused: ${text}`);
    assert.match(text, /(^|\n)\[[^\n[\]]+\]$/, "a reply ends in a status line");
    const limit = (args.from ?? args.lines ?? args.then) === undefined ? Math.min(8000, pageLimit) : pageLimit;
    assert.ok(Buffer.byteLength(text) <= limit, `a reply is at most ${limit} bytes`);
    return text;
  };
  return {
    client,
    serverPid: transport.pid,
    call,
    start: (command, more) => call({ action: "start", command, ...more }),
    type: (id, data, more) => call({ action: "stdin", id, data, ...more }),
    press: (id, keys, more) => call({ action: "stdin", id, keys, ...more }),
    /** The text of the one-line error that the call must get. */
    async refused(args) {
      const { content, isError } = await send(args);
      assert.ok(isError, `${JSON.stringify(args).slice(0, 200)} was not refused: ${content[0].text}`);
      assert.doesNotMatch(content[0].text, /\n/);
      return content[0].text;
    },
  };
}

export function run(file, args, options = {}) {
  return new Promise((resolve) => {
    const child = execFile(file, args, { maxBuffer: 256 * 1024 * 1024, ...options }, (error, stdout, stderr) => {
      resolve({ stdout, stderr, code: error ? (error.code ?? error.signal) : 0 });
    });
    child.stdin.on("error", () => {}).end(options.input);
  });
}

export const statusOf = (reply) => reply.slice(reply.lastIndexOf("\n") + 1);
export const bodyOf = (reply) => reply.slice(0, Math.max(0, reply.lastIndexOf("\n")));
