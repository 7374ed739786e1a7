// terseterm help

import type { Command } from "commander";
import { CallError, quote } from "../../protocol/errors.ts";
import { OVERVIEW, TOPICS } from "../topics.ts";

export function help(program: Command): void {
  program.helpInformation = () => `${OVERVIEW}\n`;
  program
    .command("help")
    .description("list all there is, or explain a command or topic")
    .argument("[topic]")
    .action((topic: string | undefined) => {
      const command = program.commands.find((each) => each.name() === topic || (topic && each.alias() === topic));
      if (topic === undefined) console.log(OVERVIEW);
      else if (Object.hasOwn(TOPICS, topic)) console.log(TOPICS[topic]);
      else if (command) command.outputHelp();
      else throw new CallError(`no topic ${quote(topic)}; use a command's name, or ${Object.keys(TOPICS).join(", ")}`);
    });
}
