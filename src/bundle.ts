// The bundle's entry: the library when it is imported, and the program when it is run.

import { realpathSync } from "node:fs";
import { main } from "./cli/main.ts";
import { BUNDLE_FILE, OTHER_RUNTIME } from "./os/self.ts";

export * from "./index.ts";

function isRunDirectly(): boolean {
  try {
    return realpathSync(process.argv[1] ?? "") === realpathSync(BUNDLE_FILE);
  } catch {
    return false;
  }
}

/** For the MCP SDK's zod. */
const ZOD_CONFIG = {
  // Compiling a parser for each kind of message costs start-up more than it ever saves.
  jitless: true,
  // JSON has no cycles. The usual one looks for them in a schema, and so builds parts of it that no message uses.
  memoizer: { attach() {}, guard() {}, alloc: (_schema: unknown, _payload: unknown, empty: unknown) => empty },
};

async function run(args: string[]): Promise<void> {
  Object.assign(globalThis, { __zod_globalConfig: ZOD_CONFIG });
  await (OTHER_RUNTIME ? (await import("./os/hand-over.ts")).handOverToNode(args) : main(args));
}

if (isRunDirectly()) void run(process.argv.slice(2));
