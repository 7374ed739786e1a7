// Writes asciicast v2 lines, and turns a cut of any source into a cast that is safe to play in a real terminal.

import { formatTheme } from "./draw/theme.ts";
import type { Write } from "./files.ts";
import { Player } from "./player.ts";
import { BEFORE, type Cut, type Header, type Moment } from "./timeline.ts";

/** Lines are gathered to about this size for each write. */
const WRITE_CHARS = 256 * 1024;

export function headerLine({ cols, rows, timestamp, title, theme, pictures }: Header): string {
  const env = { TERM: "xterm-256color" };
  const header = { version: 2, width: cols, height: rows, timestamp, title, env, theme: theme && formatTheme(theme) };
  return `${JSON.stringify({ ...header, pictures })}\n`;
}

export function momentLine(moment: Moment): string {
  return `${JSON.stringify([Math.round(moment.time) / 1000, ...codeAndData(moment)])}\n`;
}

function codeAndData(moment: Moment): [string, string] {
  switch (moment.kind) {
    case "output":
      return ["o", moment.text];
    case "resize":
      return ["r", `${moment.cols}x${moment.rows}`];
    case "marker":
      return ["m", moment.label];
    case "picture":
      return ["p", `${moment.width}x${moment.height} ${moment.jpeg}`];
    case "click":
      return ["c", `${Math.round(moment.x)},${Math.round(moment.y)}`];
  }
}

/** Of what came before the range, the cast holds only the screen that it left. Resolves with the length. */
export async function writeCast({ header, moments }: Cut, write: Write): Promise<number> {
  const player = new Player(header);
  let lines: string | undefined;
  let skipped = false;
  let time = 0;
  const opening = () =>
    headerLine({ ...header, ...player.size }) +
    (skipped ? momentLine({ kind: "output", time: 0, text: player.emulator.serialize(0) }) : "");
  for await (const moment of moments) {
    if (moment.time === BEFORE) {
      player.play(moment);
      skipped = true;
      continue;
    }
    lines ??= opening();
    time = moment.time;
    const text = player.play(moment);
    if (moment.kind !== "output") lines += momentLine(moment);
    else if (text) lines += momentLine({ ...moment, text });
    if (lines.length < WRITE_CHARS) continue;
    await write(lines);
    lines = "";
  }
  await write(lines ?? opening());
  return time;
}
