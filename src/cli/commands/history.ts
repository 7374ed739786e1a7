// terseterm history

import type { Command } from "commander";
import { counted, type Entry, extentOf, headlineOf } from "../../protocol/timeline.ts";
import { withDaemon } from "../run.ts";

export function history(program: Command): void {
  program
    .command("history")
    .description("print a session's timeline: each call, the reply that it got, and what people did")
    .argument("<id>")
    .option("--json", "print the entries as JSON")
    .action(async (id: string, { json }: { json?: boolean }) => {
      const { dropped, entries } = await withDaemon((engine) => engine.request("timeline", { id }));
      if (json) console.log(JSON.stringify(entries));
      else console.log(entries.map(describe).join("\n\n"));
      if (dropped > 0) console.error(`[${counted(dropped, "older entry", "older entries")} gone]`);
    });
}

function describe(entry: Entry): string {
  const time = new Date(entry.at).toTimeString().slice(0, 8);
  const call = entry.by === "person" ? undefined : entry;
  return [
    `${time} ${headlineOf(entry)}${call ? ` (${extentOf(call)})` : ""}`,
    ...quoted("  > ", entry.text),
    ...quoted("  | ", call?.reply),
  ].join("\n");
}

/** A reply with `strip_ansi: false` holds escape sequences, which must not act on the reader's terminal. */
function quoted(mark: string, text = ""): string[] {
  const spelled = text.replace(/[^\P{Cc}\n\t]/gu, (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}`);
  return text ? spelled.split("\n").map((line) => (mark + line).trimEnd()) : [];
}
