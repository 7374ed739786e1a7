// The commands by name, and the help that lists them.

import type { Command } from "./command.ts";
import { press, select, type, upload } from "./input.ts";
import { consoleLog, evaluate, screenshot, snapshot } from "./inspect.ts";
import { back, forward, goto, reload, tabs } from "./navigate.ts";
import { click, hover, scroll } from "./pointer.ts";
import { wait } from "./wait.ts";

const help: Command = {
  usage: "help",
  passive: true,
  anytime: true,
  run: async () => ({
    lines: [
      ...[...COMMANDS.values()].map(({ usage, about }) => (about ? `${usage}  ${about}` : usage)),
      "exit",
      "TARGET: a ref (e4), a CSS selector or text=WORDS. Several lines can be sent at once.",
      "Dialogs are dismissed unless the line ends in --accept or --accept=TEXT.",
      "Changes: + added, - removed, ~ new state; an unmarked line is the one above them.",
    ],
  }),
};

export const COMMANDS: Map<string, Command> = new Map(
  [goto, back, forward, reload, click, type, select, press, hover, scroll, wait, upload]
    .concat([snapshot, screenshot, tabs, consoleLog, evaluate, help])
    .map((command) => [command.usage.split(" ")[0] ?? "", command]),
);
