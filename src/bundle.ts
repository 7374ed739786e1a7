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

async function run(args: string[]): Promise<void> {
  // Or the MCP SDK's zod compiles a parser for each kind of message, which costs start-up more than it ever saves.
  Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });
  await (OTHER_RUNTIME ? (await import("./os/hand-over.ts")).handOverToNode(args) : main(args));
}

if (isRunDirectly()) void run(process.argv.slice(2));
