// terseterm ls, stop, signal, resize and term-size

import type { Command } from "commander";
import { number, withJson } from "../options.ts";
import { ask, print, run } from "../run.ts";

export function ls(program: Command): void {
  withJson(program.command("ls"))
    .alias("list")
    .description("list the sessions")
    .action(async (options) => void (await run({ action: "list" }, options, true)));
}

export function stop(program: Command): void {
  withJson(program.command("stop"))
    .description("end a session and all its processes; with no id, every session")
    .argument("[id]")
    .action(async (id: string | undefined, options) => void (await run({ action: "stop", id }, options)));
}

export function signal(program: Command): void {
  withJson(program.command("signal"))
    .description("send a signal such as INT or USR1 to the foreground job")
    .argument("<id>")
    .argument("<signal>")
    // For kill's spelling, -INT.
    .allowUnknownOption()
    .action(
      async (id: string, name: string, options) => void (await run({ action: "stop", id, signal: name }, options)),
    );
}

export function resize(program: Command): void {
  withJson(program.command("resize"))
    .description("change a session's size")
    .argument("<id>")
    .argument("<cols>", "", number)
    .argument("<rows>", "", number)
    .action(
      async (id: string, cols: number, rows: number, options) =>
        void (await run({ action: "resize", id, cols, rows }, options)),
    );
}

export function termSize(program: Command): void {
  withJson(program.command("term-size"))
    .description("print rows, columns, and rows with scrollback")
    .argument("<id>")
    .action(async (id: string, options) => {
      const answer = await ask({ action: "term-size", id });
      const { result } = answer;
      const body = result.kind === "session" ? `${result.session.rows} ${result.session.cols} ${result.keptRows}` : "";
      print({ ...answer, body }, options);
    });
}
