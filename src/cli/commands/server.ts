// terseterm version and kill-server

import type { Command } from "commander";
import { daemonHello, killDaemon } from "../../daemon/client/connect.ts";
import { VERSION } from "../../protocol/version.ts";
import { withJson } from "../options.ts";

export function version(program: Command): void {
  withJson(program.command("version"))
    .description("print this release, and the daemon's if one is running")
    .action(async ({ json }) => {
      const daemon = await daemonHello(process.env);
      if (json)
        console.log(
          JSON.stringify({ version: VERSION, daemon: daemon && { version: daemon.version, pid: daemon.pid } }),
        );
      else console.log(`terseterm ${VERSION}${daemon ? `\ndaemon ${daemon.version} (pid ${daemon.pid})` : ""}`);
    });
}

export function killServer(program: Command): void {
  program
    .command("kill-server")
    .description("end the daemon and every session")
    .action(async () => {
      const sessions = await killDaemon(process.env);
      console.error(sessions === undefined ? "[no daemon]" : `[stopped ${sessions}]`);
    });
}
