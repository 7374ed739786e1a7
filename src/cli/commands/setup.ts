// terseterm setup

import { Argument, type Command } from "commander";
import { CallError, messageOf, quote } from "../../protocol/errors.ts";

const CLIENTS = ["claude-code", "codex", "gemini", "opencode", "claude-desktop", "cursor", "vscode"];
const OTHER_NAMES = new Map([
  ["claude", "claude-code"],
  ["gemini-cli", "gemini"],
  ["code", "vscode"],
  ["vs-code", "vscode"],
]);
/** Where npx, pnpm dlx and bunx keep what they run. */
const RUNNER_CACHE = /[/\\](_npx|dlx|bunx-[^/\\]*)[/\\]/;

export function setup(program: Command): void {
  program
    .command("setup")
    .description("register the MCP server for this user, in one client or in each that is installed")
    .addArgument(new Argument("[client]", "the client").choices(CLIENTS).argParser(clientNamed))
    .option("--print", "only say what would be done")
    .option("--remove", "take the server out again")
    .action(async (named: string | undefined, { print = false, remove = false }) => {
      const { env } = process;
      const { knownClients } = await import("../setup/clients.ts");
      const { isInstalled, ownLaunch, register, unregister } = await import("../setup/register.ts");
      const clients = Object.entries(knownClients(env)).filter(([name, client]) =>
        named ? name === named : isInstalled(client, env),
      );
      if (clients.length === 0) throw new CallError(`found no client; name one: ${CLIENTS.join(", ")}`);
      const launch = ownLaunch(env);
      for (const [name, client] of clients) {
        try {
          console.log(`${name}: ${remove ? unregister(client, env, print) : register(client, launch, env, print)}`);
        } catch (error) {
          console.error(`${name}: left alone: ${messageOf(error)}`);
          process.exitCode = 1;
        }
      }
      if (remove || print || process.exitCode) return;
      if (RUNNER_CACHE.test(launch.words[1] ?? ""))
        console.error("This copy is in a cache that may be emptied: install terseterm, and run its setup again.");
      console.log("A client that is running must be restarted.");
    });
}

function clientNamed(given: string): string {
  const word = given.trim().toLowerCase().replaceAll(" ", "-");
  const name = OTHER_NAMES.get(word) ?? word;
  if (!CLIENTS.includes(name)) throw new CallError(`no client ${quote(given)}; use ${CLIENTS.join(", ")}`);
  return name;
}
