// Models often escape twice, and send the two characters `\r` where they mean Enter.

const ESCAPE = /\\(?:x([0-9a-f]{2})|u([0-9a-f]{4})|(0[0-7]{2}|177)|([rntbe]))/gi;
const ONLY_ESCAPES = new RegExp(`^(?:${ESCAPE.source})+$`, "i");
/** An arrow or function key, written out. */
const ONLY_SEQUENCES = /^(?:\\(?:x1b|u001b|033|e)(?:\[[\d;]*[A-Za-z~]|O[A-Z]))+(?:\\[rn])?$/i;
const TRAILING_ENTER = /(?<!\\)(?:\\r\\n|\\r|\\n)$/;
const NAMED: Record<string, string> = { r: "\r", n: "\n", t: "\t", b: "\b", e: "\x1b" };

/** Decodes only where the text cannot be meant as it stands; all other backslashes are text. */
export function decodeEscapes(data: string): string {
  if (/[\x00-\x1f\x7f]/.test(data)) return data;
  if (data.length > 1000 || !(ONLY_ESCAPES.test(data) || ONLY_SEQUENCES.test(data)))
    return data.replace(TRAILING_ENTER, "\r");
  return data.replace(ESCAPE, (whole, byte?: string, unit?: string, octal?: string, name?: string) => {
    if (name) return NAMED[name] ?? whole;
    return String.fromCharCode(octal ? Number.parseInt(octal, 8) : Number.parseInt(byte ?? unit ?? "", 16));
  });
}
