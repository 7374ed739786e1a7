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
  /** A flood of ASCII, which converts for next to nothing, is kept as bytes: the garbage collector need not copy those. */
  #content: string | Buffer;
  #compressed = false;
  /** It still has CRLF line ends and trailing spaces: most of a flood is never read. */
  #raw: boolean;

  constructor({ first, count, text }: Run, raw: boolean) {
    this.first = first;
    this.count = count;
    this.chars = text.length;
    this.#content = raw && Buffer.byteLength(text) === text.length ? Buffer.from(text, "latin1") : text;
    this.#raw = raw;
  }

  get allocatedBytes(): number {
    return this.#content.length * (typeof this.#content === "string" ? 2 : 1);
  }

  /** Untidied: perhaps with CRs and trailing spaces. */
  get text(): string {
    if (typeof this.#content === "string") return this.#content;
    return this.#compressed ? inflateRawSync(this.#content).toString() : this.#content.toString("latin1");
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
    const [content, raw] = [this.#content, this.#raw];
    if (this.#compressed) return;
    // The copy lets go of the larger buffer that zlib wrote into.
    this.#content = Buffer.from(new Uint8Array(await promisify(deflateRaw)(content, FASTEST)).buffer);
    this.#compressed = true;
    this.#raw = raw;
  }

  #tidied(): string {
    if (!this.#raw) return this.text;
    const text = tidyLines(this.text);
    if (!this.#compressed) [this.#content, this.#raw] = [text, false];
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
  return bytes.toString("utf8", 0, dropReturns(bytes));
}

/** Returns how many bytes are left. Were anything called after the loop, V8 would throw its optimised code away each time. */
function dropReturns(bytes: Buffer): number {
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if (byte !== 13) bytes[length++] = byte;
  }
  return length;
}
