// How many cells a character takes, by the same table as the emulator, so the two wrap alike.

import { Unicode11Addon } from "@xterm/addon-unicode11";

interface Provider {
  wcwidth(codePoint: number): 0 | 1 | 2;
}

let provider: Provider | undefined;

export function widthOf(char: string): number {
  const code = char.codePointAt(0) ?? 0;
  if (code < 0x7f) return 1;
  if (!provider) {
    const register = (given: Provider) => {
      provider = given;
    };
    new Unicode11Addon().activate({ unicode: { register } } as never);
  }
  return provider?.wcwidth(code) ?? 1;
}

export function cellsOf(text: string): number {
  let cells = 0;
  for (const char of text) cells += widthOf(char);
  return cells;
}
