// Options and value parsers that several commands share.

import { type Command, InvalidArgumentError } from "commander";

export interface JsonOption {
  json?: boolean;
}

export function number(text: string): number {
  if (!text.trim() || !Number.isFinite(Number(text))) throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

export function withJson(command: Command): Command {
  return command.option("--json", "print the result as JSON");
}

export function withWaiting(command: Command): Command {
  return command
    .option("--until <regex>", "wait for this output")
    .option("--timeout <seconds>", "wait at most this long", number);
}

export function withGrep(command: Command): Command {
  return command
    .option("--grep <regex>", "only lines that match")
    .option("--context <lines>", "lines around each match", number);
}
