// terseterm start

import type { Command } from "commander";
import { CallError, quote } from "../../protocol/errors.ts";
import { number, withGrep, withJson, withWaiting } from "../options.ts";
import { run } from "../run.ts";

export function start(program: Command): void {
  withJson(withGrep(withWaiting(program.command("start"))))
    .description("run a command (default: a shell) in a new session; options go before the command")
    .argument("[name]")
    .argument("[command...]")
    .option("--cwd <folder>", "where to run it")
    .option("--cols <n>", "width", number)
    .option("--rows <n>", "height", number)
    .option("--env <NAME=value>", "add to its environment", (pair: string, pairs: string[] = []) => [...pairs, pair])
    .passThroughOptions()
    .action(async (name: string | undefined, words: string[], _options, self: Command) => {
      const command = afterOptions(self, words).join(" ") || undefined;
      const { json, env, ...options } = self.opts();
      await run(
        { action: "start", name, command, env: env && Object.fromEntries(env.map(variable)), ...options },
        { json },
      );
    });
}

/** No command starts with a dash, so options can also stand between the name and the command. */
function afterOptions(self: Command, words: string[]): string[] {
  const { operands, unknown } = self.parseOptions(words);
  const [first] = unknown;
  if (operands.length === 0 && first?.startsWith("-")) self.error(`unknown option ${quote(first)}`);
  return [...operands, ...unknown];
}

function variable(pair: string): [string, string] {
  const at = pair.indexOf("=");
  if (at < 1) throw new CallError(`--env ${quote(pair)} is not NAME=value`);
  return [pair.slice(0, at), pair.slice(at + 1)];
}
