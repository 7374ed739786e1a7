// What the bundle does when it is run. Each way in loads only its own code.

import { messageOf } from "../protocol/errors.ts";

export async function main(args: string[]): Promise<void> {
  // A reader that has seen enough (`| head`) or has gone is no error.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  try {
    await enter(args);
  } catch (error) {
    console.error(messageOf(error));
    process.exitCode = 1;
  }
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write("", resolve))),
  );
  process.exit();
}

async function enter(args: string[]): Promise<void> {
  const only = args.length === 1 ? args[0] : undefined;
  if (only === "mcp" || only === "--mcp" || (args.length === 0 && !process.stdin.isTTY)) {
    return (await import("../mcp/server.ts")).serveMcp();
  }
  if (only === "--server") return (await import("../daemon/server/daemon.ts")).runDaemon(process.env, console.log);
  if (args[0] === "--reap") return (await import("../os/process/strays.ts")).endMarked(args.slice(1));
  return (await import("./program.ts")).runCommand(args.length === 0 ? ["help"] : args);
}
