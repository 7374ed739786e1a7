// The lines that a program has printed all in green, which is the only mark that some runners give a passing test.

import type { Ring } from "../terminal/log/ring.ts";

const GREEN = "\x1b[32m";
/** Indented words, or an item of a list. A diff's green lines begin with their sign. */
const GREEN_LINE = /^( *)\x1b\[32m( *(?:\* )?[^\s\x1b+<>-][^\x1b\r\n]*)\x1b\[(?:0|39)?m\r?$/gm;
/** Some ten thousand tests. */
const SEARCHED_BYTES = 1_000_000;

/** Their texts, from that offset of the raw output on. */
export function greenLines(ring: Ring, from: number): string[] | undefined {
  const bytes = ring.slice(Math.max(from, ring.end - SEARCHED_BYTES));
  if (!bytes.includes(GREEN)) return undefined;
  return [...bytes.toString().matchAll(GREEN_LINE)]
    .map(([, indent, text]) => `${indent}${text}`.trimEnd())
    .filter((text) => text.startsWith(" "));
}
