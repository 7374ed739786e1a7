// Passes a client's messages on as whole lines, and drops one that is too large to hold without ending the connection.

/** Far above any valid call, so that a merely oversized argument is still read, and refused by its name. */
export const MESSAGE_BYTES = 32 * 1024 * 1024;
/** Clients write a request's id before its parameters or after them, so it is this near to one end. */
const EDGE_BYTES = 512;
const ID = String.raw`"id"\s*:\s*(-?\d+|"[\w .:/-]*")`;
const ID_AT_START = new RegExp(String.raw`^\s*\{[^{[]*?${ID}`);
const ID_AT_END = new RegExp(String.raw`${ID}[^}\]]*\}\s*$`);

/** Returns a function to feed bytes to. `onTooLarge` gets the id of a request that was dropped. */
export function wholeLines(
  onLine: (line: Buffer) => void,
  onTooLarge: (id: string | number) => void,
  mostBytes = MESSAGE_BYTES,
): (bytes: Buffer) => void {
  let pieces: Buffer[] = [];
  let size = 0;
  let start: string | undefined;
  return (bytes) => {
    for (let at = 0; at < bytes.length; ) {
      const newline = bytes.indexOf(10, at);
      const piece = bytes.subarray(at, newline < 0 ? undefined : newline + 1);
      at += piece.length;
      size += piece.length;
      pieces.push(piece);
      if (size > mostBytes) {
        const held = Buffer.concat(pieces);
        start ??= held.toString("utf8", 0, EDGE_BYTES);
        pieces = [held.subarray(-EDGE_BYTES)];
      }
      if (newline < 0) break;
      const line = Buffer.concat(pieces);
      if (start === undefined) onLine(line);
      else {
        const id = (ID_AT_START.exec(start) ?? ID_AT_END.exec(line.toString()))?.[1];
        if (id) onTooLarge(id.startsWith('"') ? id.slice(1, -1) : Number(id));
      }
      pieces = [];
      size = 0;
      start = undefined;
    }
  };
}
