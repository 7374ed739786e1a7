// terseterm browse: a browser at a prompt, meant to run in a session.

import type { Command } from "commander";
import { ensurePrivate } from "../../os/home.ts";
import { readSettings } from "../../protocol/settings.ts";

export function browse(program: Command): void {
  program
    .command("browse")
    .description("drive a web page, a command per line; type help at its prompt")
    .argument("[url]", "a URL, :PORT or an HTML file")
    .option("--headless", "open no window")
    .option("--profile <name>", "keep logins under this name")
    .action(async (url: string | undefined, options: { headless?: boolean; profile?: string }) => {
      const { home } = readSettings(process.env);
      ensurePrivate(home);
      process.exitCode = await (await import("../../browser/browse.ts")).browse({ url, home, ...options });
    });
}
