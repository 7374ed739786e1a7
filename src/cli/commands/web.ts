// terseterm web

import type { Command } from "commander";
import { CallError, quote } from "../../protocol/errors.ts";
import { withDaemon } from "../run.ts";

export function web(program: Command): void {
  program
    .command("web")
    .description("print the address of a page where a person can watch sessions and type into them")
    .argument("[id]", "the session to show first")
    .option("--port <port>", "the first port to try, instead of 7878; 0 for any", portOf)
    .option("--stop", "close the page's server; its address never works again")
    .action((id: string | undefined, { port, stop }: { port?: number; stop?: boolean }) =>
      withDaemon(async (engine) => {
        if (stop) console.error((await engine.request("closeWeb", {})) ? "[web view closed]" : "[no web view]");
        else console.log(await engine.request("web", { id, port }));
      }),
    );
}

function portOf(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new CallError(`--port is ${quote(text)}; give a number from 0 to 65535`);
}
