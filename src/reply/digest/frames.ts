// Stack frames that say nothing about the reader's own program.

import type { Line } from "../../protocol/runs.ts";

const RUNTIME = /^\s+(at (async )?node:|.* \(node:\S+\)( \{)?$)/;
const LIBRARY = /^\s*at .*(node_modules[/\\]|\bnode:)/;
/** Fewer cost about as much as their mark. Of a library's, the first is shown as well. */
const FEWEST_FOLDED = { runtime: 2, library: 4 };

/** A frame in Node's own machinery. */
export function isRuntimeFrame({ text }: Line): boolean {
  return text.includes("node:") && RUNTIME.test(text);
}

/** The numbers of such lines, if they are worth leaving out. */
export function runtimeFrames(lines: Line[]): Set<number> {
  const frames = lines.filter(isRuntimeFrame);
  return new Set(frames.length < FEWEST_FOLDED.runtime ? [] : frames.map(({ line }) => line));
}

/** A text that has no line numbers, with each stretch of frames in libraries cut down to its first and a count. */
export function foldFrames(text: string): string {
  const shown: string[] = [];
  let frames: string[] = [];
  for (const line of [...text.split("\n"), ""]) {
    if (LIBRARY.test(line)) {
      frames.push(line);
      continue;
    }
    const folded = [...frames.slice(0, 1), `[${frames.length - 1} library frames omitted]`];
    shown.push(...(frames.length >= FEWEST_FOLDED.library ? folded : frames), line);
    frames = [];
  }
  return shown.slice(0, -1).join("\n");
}
