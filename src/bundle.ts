// The bundle's entry: the library when it is imported, and the program when it is run.

import { realpathSync } from "node:fs";
import { main } from "./cli/main.ts";
import { selfCommand } from "./os/self.ts";

export * from "./index.ts";

function isRunDirectly(): boolean {
  try {
    return realpathSync(process.argv[1] ?? "") === realpathSync(selfCommand()[1]);
  } catch {
    return false;
  }
}

if (isRunDirectly()) void main(process.argv.slice(2));
