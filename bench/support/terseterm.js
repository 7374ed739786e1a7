// The built bundle behind a real MCP client, with a folder and a daemon of its own.

import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { cpus, tmpdir, totalmem } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { connectMcp } from "./mcp.js";

export const BUNDLE = fileURLToPath(new URL("../../dist/terseterm.mjs", import.meta.url));

/** `dir` is the working folder and HOME of its sessions. */
export async function startTerseterm(extraEnv = {}, bundle = BUNDLE) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "bench-")));
  const env = { PATH: process.env.PATH, SHELL: "/bin/bash", HOME: dir, ...extraEnv };
  const cli = (...args) => execFileSync(process.execPath, [bundle, ...args], { env, encoding: "utf8", stdio: "pipe" });
  const { client, call } = await connectMcp({ args: [bundle, "mcp"], cwd: dir, env });
  return {
    dir,
    env,
    home: join(dir, ".terseterm"),
    call: (args) => call("terminal", args),
    daemonPid: () => JSON.parse(cli("version", "--json")).daemon.pid,
    async close() {
      await client.close();
      cli("kill-server");
      rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

export function machine() {
  const memory = Math.round(totalmem() / 2 ** 30);
  return `${cpus().length} cores (${cpus()[0].model}), ${memory} GiB, ${process.platform} ${process.arch}, Node ${process.version}`;
}
