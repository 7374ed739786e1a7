// terseterm export

import { existsSync, statSync } from "node:fs";
import { type Command, InvalidArgumentError } from "commander";
import { CallError } from "../../protocol/errors.ts";
import type { ExportOptions } from "../../recording/export.ts";
import { clock, type Moment, type Source } from "../../recording/timeline.ts";
import { number } from "../options.ts";
import { withDaemon } from "../run.ts";

/** The ring's oldest byte can be inside a line, or inside an escape sequence whose rest would show as text. */
const CUT_START = /^[^\n\x1b]{0,256}(\n|(?=\x1b))/;

export function exportCommand(program: Command): void {
  withRendering(program.command("export"))
    .description("save what a session has shown, after the fact, or convert a cast")
    .argument("<source>", "a session's id, or a .cast file")
    .argument("<file>", ".cast, .gif, .mp4, .webm, or .png for the screen now")
    .option("--from <time>", "start here: seconds or m:ss since the session began, or -30 from the end", time)
    .option("--to <time>", "end here; for .png, the screen at this time", time)
    .action(async (name: string, file: string, options: ExportOptions) => {
      const { exportTo, formatOf } = await import("../../recording/export.ts");
      const { sparingly, withProgressBar } = await import("../../recording/progress.ts");
      const screen = formatOf(file) === "png" && options.to === undefined;
      const source = await sourceOf(name, file, screen);
      const range = screen ? { from: undefined } : {};
      const said = await withProgressBar((show) =>
        exportTo(source, file, { ...options, ...range, sourceFile: source.file, progress: sparingly(show) }),
      );
      console.log(said);
    });
}

export function withRendering(command: Command): Command {
  return command
    .option("--idle <seconds>", "shorten longer pauses to this (default 2; 0 keeps them)", within(0, 86_400))
    .option("--speed <factor>", "play this many times as fast", within(0.01, 1000))
    .option("--font <file>", "a TrueType or OpenType font to use before the built-in ones")
    .option("--font-size <pixels>", "default 16", within(6, 64));
}

function within(least: number, most: number) {
  return (text: string) => {
    if (number(text) >= least && number(text) <= most) return number(text);
    throw new InvalidArgumentError(`It must be from ${least} to ${most}.`);
  };
}

function time(text: string): number {
  if (!/^-?(\d+:){0,2}(\d+\.?\d*|\.\d+)s?$/.test(text))
    throw new InvalidArgumentError("It must be like 90, 1:30 or -10.");
  const parts = text.replace(/^-|s$/g, "").split(":");
  return parts.reduce((sum, part) => sum * 60 + Number(part), 0) * (text.startsWith("-") ? -1 : 1);
}

/** A name is a file if it looks like one. Otherwise a session comes first, so that a stray file cannot stand in for it. */
async function sourceOf(name: string, target: string, screen: boolean): Promise<Source & { file?: string }> {
  const looksLikeFile = /[/\\]|\.(cast|frames)$/i.test(name);
  if (!looksLikeFile) {
    try {
      return await fromSession(name, screen);
    } catch (error) {
      if (!existsSync(name) || !statSync(name).isFile()) throw error;
    }
  }
  const source = await (await import("../../recording/cast-reader.ts")).openCast(name);
  const [from, to] = [name, target].map((path) => (existsSync(path) ? statSync(path, { bigint: true }) : undefined));
  if (to && from?.ino === to.ino && from.dev === to.dev)
    throw new CallError("the source and the result are the same file; choose another name");
  return { ...source, file: name };
}

async function fromSession(id: string, screen: boolean): Promise<Source> {
  const moments: Moment[] = [];
  const { header, goneBytes } = await withDaemon((engine) =>
    engine.request("history", { id, screen }, { onEvent: (batch) => moments.push(...batch) }),
  );
  const notes = new Set<string>();
  const first = moments.find((moment) => moment.kind === "output");
  if (goneBytes > 0 && first) {
    first.text = first.text.replace(CUT_START, "");
    notes.add(
      `the start is gone (${goneBytes} bytes, up to ${clock(first.time)}); record keeps everything, and TERSETERM_BUFFER keeps more`,
    );
  }
  return { header, moments: () => moments, notes };
}
