// terseterm stdout, stream and search

import type { Command } from "commander";
import { number, withGrep, withJson, withWaiting } from "../options.ts";
import { run } from "../run.ts";

export function stdout(program: Command): void {
  withJson(withWaiting(program.command("stdout")))
    .description("print the screen, or its last lines")
    .argument("<id>")
    .argument("[lines]", "", number)
    .option("--from <row>", "from this row", number)
    .option("--grep <regex>", "row:col:text of each match")
    .action(async (id: string, lines: number | undefined, { json, ...options }) => {
      await run({ action: "stdout", id, lines: lines || undefined, ...options }, { json }, true);
    });
}

export function stream(program: Command): void {
  withJson(withGrep(withWaiting(program.command("stream"))))
    .description("print the log")
    .argument("<id>")
    .option("--since-last", "only what no command has printed yet")
    .option("--with-ansi", "the program's own bytes, escapes and all")
    .option("--from <line>", "from this line", number)
    .option("--lines <n>", "the last n lines; with --from, a count", number)
    .action(async (id: string, { json, sinceLast = false, withAnsi, ...options }) => {
      await run({ action: "stream", id, since_last: sinceLast, strip_ansi: !withAnsi, ...options }, { json }, true);
    });
}

export function search(program: Command): void {
  withJson(program.command("search"))
    .description("find a regex in the log of one session, or of all; exits 1 if there is none")
    .argument("<regex>")
    .argument("[id]")
    .option("--context <lines>", "lines around each match", number)
    .action(async (grep: string, id: string | undefined, { json, context }) => {
      const { body } = await run({ action: "stream", id, grep, context }, { json }, true);
      if (!body) process.exitCode = 1;
    });
}
