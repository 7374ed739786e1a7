// terseterm attach

import type { Command } from "commander";
import { encodeKey, parseKeys } from "../../input/keys.ts";
import { CallError } from "../../protocol/errors.ts";
import { withDaemon } from "../run.ts";

export function attach(program: Command): void {
  program
    .command("attach")
    .description("watch a session in this terminal and type into it; Ctrl+B detaches")
    .argument("<id>")
    .option("-r, --read-only", "only watch")
    .option("--detach-key <key>", "another key to detach with, such as C-] (or TERSETERM_DETACH_KEY)")
    .action(async (id: string, { readOnly = false, detachKey = process.env.TERSETERM_DETACH_KEY || "C-b" }) => {
      const [key, ...more] = parseKeys(detachKey);
      if (!key || more.length > 0) throw new CallError("the detach key must be one key, such as C-]");
      if (!process.stdin.isTTY || !process.stdout.isTTY)
        throw new CallError("attach needs a terminal; without one, use stdout or stream");
      const detach = encodeKey(key, { applicationCursor: false, applicationKeypad: false });
      const { attachTo } = await import("../attachment.ts");
      console.error(await withDaemon((engine) => attachTo(engine, id, { readOnly, detach, detachKey })));
    });
}
