// Reads messages from a socket: a line of JSON each, bounded in size and validated on arrival.

import * as v from "valibot";

/** Returns a function to feed bytes to. After the first bad frame it calls `onBad` once and ignores the rest. */
export function frameReader<S extends v.GenericSchema>(
  schema: S,
  mostBytes: number,
  onFrame: (frame: v.InferOutput<S>) => void,
  onBad: (why: string) => void,
): (bytes: Buffer) => void {
  let pieces: Buffer[] = [];
  let size = 0;
  let broken = false;
  const fail = (why: string) => {
    broken = true;
    pieces = [];
    onBad(why);
  };
  return (bytes) => {
    for (let at = 0; at < bytes.length && !broken; ) {
      const newline = bytes.indexOf(10, at);
      const piece = bytes.subarray(at, newline < 0 ? undefined : newline);
      at += piece.length + 1;
      size += piece.length;
      if (size > mostBytes) return fail(overLimit(mostBytes));
      // The caller may use its buffer again.
      if (newline < 0) return void pieces.push(Buffer.from(piece));
      const line = pieces.length > 0 ? Buffer.concat([...pieces, piece], size) : piece;
      const parsed = v.safeParse(schema, fromJson(line.toString()));
      pieces = [];
      size = 0;
      if (parsed.success) onFrame(parsed.output);
      else fail("a message is not in terseterm's protocol");
    }
  };
}

export function overLimit(mostBytes: number): string {
  return `a message is over the limit of ${mostBytes / 1024 / 1024} MiB on the socket; send or ask for less`;
}

function fromJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
