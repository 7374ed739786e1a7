// terseterm stdin

import type { Command } from "commander";
import type { InputPart } from "../../protocol/requests.ts";
import { decodeEscapes } from "../../session/escapes.ts";
import { withGrep, withJson, withWaiting } from "../options.ts";
import { run } from "../run.ts";

export function stdin(program: Command): void {
  withJson(withGrep(withWaiting(program.command("stdin"))))
    .description("type text, and keys written as ::Enter; options go before the id")
    .argument("<id>")
    .argument("<part...>")
    .passThroughOptions()
    .action(async (id: string, words: string[], { json, ...options }) => {
      const parts = words.map(
        (word): InputPart => (/^::\S+$/.test(word) ? { keys: [word] } : { text: decodeEscapes(word) }),
      );
      await run({ action: "type", id, parts, ...options }, { json });
    });
}
