// terseterm stdin

import type { Command } from "commander";
import { decodeEscapes } from "../../input/escapes.ts";
import type { InputPart } from "../../protocol/requests.ts";
import { withGrep, withJson, withWaiting } from "../options.ts";
import { run } from "../run.ts";

export function stdin(program: Command): void {
  withJson(withGrep(withWaiting(program.command("stdin"))))
    .description("type text, and keys written as ::Enter; options go before the id")
    .argument("<id>")
    .argument("<part...>")
    .passThroughOptions()
    .action(async (id: string, words: string[], { json, ...options }) => {
      await run({ action: "type", id, parts: words.map(partOf), ...options }, { json });
    });
}

function partOf(word: string): InputPart {
  const code = /^::(0x[\da-f]{1,4})$/i.exec(word)?.[1];
  // As a key, because a line feed in text would become Enter.
  if (code) return { keys: [String.fromCharCode(Number(code))] };
  return /^::\S+$/.test(word) ? { keys: [word] } : { text: decodeEscapes(word) };
}
