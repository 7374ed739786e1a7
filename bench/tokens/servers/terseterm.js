// terseterm: one call a step, with no hindsight.

import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { connectMcp } from "../../support/mcp.js";

const BUNDLE = fileURLToPath(new URL("../../../dist/terseterm.mjs", import.meta.url));

export const terseterm = {
  name: "terseterm",
  async open({ dir, env: given, task, record }) {
    const env = { ...given, TERSETERM_HOME: join(given.HOME, ".terseterm"), TERSETERM_CONDENSE: "on" };
    const mcp = await connectMcp({ args: [BUNDLE, "mcp"], cwd: dir, env });
    const call = async (args) => {
      const reply = await mcp.call("terminal", args);
      record(args, reply);
      return reply;
    };
    let id;
    return {
      definition: JSON.stringify((await mcp.client.listTools()).tools) + (mcp.client.getInstructions() ?? ""),
      exit: (code) => new RegExp(`exit ${code}\\]$`),
      selected: (item) => new RegExp(`«${item}`),
      async play({ start, type, keys, until, grep, slow }) {
        const wait = { until, grep, timeout: slow && 50 };
        if (start) id = /\[(\w+) [^\n]*\]$/.exec(await call({ action: "start", command: start, ...wait }))[1];
        else await call({ action: type || keys ? "stdin" : "stream", id, data: type, keys, ...wait });
      },
      cleanUp: () => task.steps.at(-1).ends || call({ action: "stop" }),
      async close() {
        await mcp.client.close();
        await promisify(execFile)(process.execPath, [BUNDLE, "kill-server"], { env });
      },
    };
  },
};
