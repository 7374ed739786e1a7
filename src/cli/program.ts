// The table of commands, on commander.

import { Command, CommanderError } from "commander";
import { CallError } from "../protocol/errors.ts";
import { VERSION } from "../protocol/version.ts";
import { attach } from "./commands/attach.ts";
import { browse } from "./commands/browse.ts";
import { completion } from "./commands/completion.ts";
import { doctor } from "./commands/doctor.ts";
import { exportCommand } from "./commands/export.ts";
import { help } from "./commands/help.ts";
import { history } from "./commands/history.ts";
import { ls, resize, signal, stop, termSize } from "./commands/manage.ts";
import { search, stdout, stream } from "./commands/read.ts";
import { record } from "./commands/record.ts";
import { killServer, version } from "./commands/server.ts";
import { setup } from "./commands/setup.ts";
import { start } from "./commands/start.ts";
import { stdin } from "./commands/stdin.ts";
import { trace } from "./commands/trace.ts";
import { wait } from "./commands/wait.ts";
import { web } from "./commands/web.ts";
import { window } from "./commands/window.ts";

/** Each adds its command. One that needs much code imports it in its action, so that the others start fast. */
const COMMANDS = [
  start,
  stdin,
  stdout,
  stream,
  search,
  wait,
  ls,
  stop,
  signal,
  resize,
  termSize,
  attach,
  browse,
  exportCommand,
  record,
  web,
  history,
  window,
  setup,
  doctor,
  trace,
  version,
  killServer,
  completion,
  help,
];

export async function runCommand(args: string[]): Promise<void> {
  const program = new Command("terseterm")
    .version(VERSION, "-v, --version")
    .enablePositionalOptions()
    .helpCommand(false)
    .exitOverride()
    .configureOutput({ outputError: () => {} });
  program
    .command("mcp")
    .description("serve the terminal tool over MCP on stdio")
    .action(async () => (await import("../mcp/server.ts")).serveMcp());
  for (const add of COMMANDS) add(program);
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    const topic = program.commands.some((each) => each.name() === args[0]) ? ` ${args[0]}` : "";
    if (error.exitCode !== 0)
      throw new CallError(`${error.message.replace(/^error: |\.$/g, "")}; see terseterm help${topic}`);
  }
}
