// terseterm window

import type { Command } from "commander";
import { CallError, quote } from "../../protocol/errors.ts";
import { hasEnded } from "../../protocol/results.ts";
import { homeOf } from "../../protocol/settings.ts";
import { ask } from "../run.ts";

export function window(program: Command): void {
  program
    .command("window")
    .description("open a window of the system's terminal on a session; closing it only detaches")
    .argument("<id>")
    .action(async (id: string) => {
      const { result } = await ask({ action: "term-size", id });
      if (result.kind !== "session" || hasEnded(result.session))
        throw new CallError(`session ${quote(id)} has ended; read what it left with stdout or stream`);
      const { cols, rows } = result.session;
      const { openWindow } = await import("../../window/open.ts");
      console.error(`[opened in ${await openWindow({ id, home: homeOf(process.env), cols, rows }, process.env)}]`);
    });
}
