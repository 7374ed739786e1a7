// A run of finished lines as it is stored: at first as the program wrote it, later compressed.

import { promisify } from "node:util";
import { deflateRaw, inflateRawSync } from "node:zlib";
import type { Run } from "../../protocol/results.ts";

/** Logs shrink about sixfold at the fastest level, and little more at the others. */
const FASTEST = { level: 1 };

export class Block {
  readonly first: number;
  readonly count: number;
  /** Its length when it was stored. */
  readonly chars: number;
  #content: string | Buffer;
  /** It still has CRLF line ends and trailing spaces: most of a flood is never read. */
  #raw: boolean;

  constructor({ first, count, text }: Run, raw: boolean) {
    this.first = first;
    this.count = count;
    this.chars = text.length;
    this.#content = text;
    this.#raw = raw;
  }

  get allocatedBytes(): number {
    return this.#content.length * (typeof this.#content === "string" ? 2 : 1);
  }

  /** Untidied: perhaps with CRs and trailing spaces. */
  get text(): string {
    return typeof this.#content === "string" ? this.#content : inflateRawSync(this.#content).toString();
  }

  /** Its lines, which are unpacked only if their text is read. */
  run(): Run {
    let text: string | undefined;
    const tidied = () => this.#tidied();
    return {
      first: this.first,
      count: this.count,
      get text() {
        text ??= tidied();
        return text;
      },
    };
  }

  /** Works on another thread. */
  async compress(): Promise<void> {
    const [text, raw] = [this.#content, this.#raw];
    if (typeof text !== "string") return;
    // The copy lets go of the larger buffer that zlib wrote into.
    this.#content = Buffer.from(new Uint8Array(await promisify(deflateRaw)(text, FASTEST)).buffer);
    this.#raw = raw;
  }

  #tidied(): string {
    if (!this.#raw) return this.text;
    const text = tidyLines(this.text);
    if (typeof this.#content === "string") [this.#content, this.#raw] = [text, false];
    return text;
  }
}

export function tidyLines(raw: string): string {
  const lines = withoutReturns(raw);
  return /[ \t]\n/.test(lines) ? lines.replace(/(?<![ \t])[ \t]+\n/g, "\n") : lines;
}

/** `replace` pays for each match, which over millions of short lines would hold up every session. */
function withoutReturns(text: string): string {
  const bytes = Buffer.from(text);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if (byte !== 13) bytes[length++] = byte;
  }
  return bytes.toString("utf8", 0, length);
}
