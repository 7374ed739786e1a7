// Stack frames that say nothing about the reader's own program.

import type { Line } from "../../protocol/runs.ts";
import { JUDGED_CHARS } from "./classify.ts";

const RUNTIME = /^\s+(at (async )?node:|.* \(node:\S+\)( \{)?$)/;
const LIBRARY = /^\s*at .*(node_modules[/\\]|\bnode:)/;
/** A finding may begin with `at` and a path too. */
const ENDS_IN_PLACE = /:\d+\)?$/;
const PYTHON_LIBRARY = /^ +File "(.*[/\\]((site|dist)-packages|[Ll]ib[/\\]python\d\.\d+)[/\\]|<frozen )/;
/** Fewer cost about as much as their mark. Of a library's, the first is shown as well, or both ends. */
const FEWEST_FOLDED = { runtime: 2, library: 4, withBothEnds: 6 };

/** A frame in Node's own machinery. */
export function isRuntimeFrame({ text }: Line): boolean {
  return text.includes("node:") && RUNTIME.test(text);
}

/** The numbers of such lines, if they are worth leaving out. */
export function runtimeFrames(lines: Line[]): Set<number> {
  const frames = lines.filter(isRuntimeFrame);
  return new Set(frames.length < FEWEST_FOLDED.runtime ? [] : frames.map(({ line }) => line));
}

/** The lines of each stretch of frames in libraries, but for its first and its last: what the program called, and where that led. */
export function libraryFrames(lines: Line[]): Set<number> {
  const inner = new Set<number>();
  let frames: number[][] = [];
  /** Of the last frame, if the source that it runs is quoted below it. */
  let depth = Number.POSITIVE_INFINITY;
  for (const { line, text } of [...lines, { line: 0, text: "" }]) {
    const follows = frames.at(-1)?.at(-1) === line - 1;
    const head = text.slice(0, JUDGED_CHARS);
    const isPython = PYTHON_LIBRARY.test(head);
    const isFrame =
      isPython || (LIBRARY.test(head) && !RUNTIME.test(head) && ENDS_IN_PLACE.test(text.slice(-JUDGED_CHARS)));
    const isSource = follows && !isFrame && head.search(/\S/) > depth;
    if (isSource) frames.at(-1)?.push(line);
    else if (frames.length > 0 && !(isFrame && follows)) {
      if (frames.length >= FEWEST_FOLDED.withBothEnds) for (const each of frames.slice(1, -1).flat()) inner.add(each);
      frames = [];
    }
    if (!isFrame) continue;
    frames.push([line]);
    depth = isPython ? head.search(/\S/) : Number.POSITIVE_INFINITY;
  }
  return inner;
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
