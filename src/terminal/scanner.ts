// Splits terminal output into text, controls and escape sequences, the same however it is chunked.
// It is the one gate to the log, the emulator and the viewers, so what it bounds is bounded for all of them.

export interface Csi {
  /** `?`, `>`, `<`, `=` or nothing. */
  prefix: string;
  /** As written, such as `38:5:1;4`. */
  params: string;
  /** The intermediate bytes, then the final one. */
  final: string;
}

export interface TokenSink {
  text(text: string): void;
  /** One C0 character other than ESC. */
  control(char: string): void;
  csi(csi: Csi): void;
  /** What follows ESC in a short sequence, such as `7` or `(0`. */
  escape(name: string): void;
  /** OSC (`]`), DCS (`P`), and the strings that terminals ignore (`X`, `^`, `_`). */
  string(kind: string, payload: string, terminator: string): void;
}

/** Longer than any real sequence; what goes on is garbage, and is shown as text. */
const SEQUENCE_CHARS = 256;
/** Room for an inline image or a clipboard. A string that runs past it was never going to end. */
const STRING_CHARS = 1024 * 1024;

const SPECIAL = /[\x00-\x1f\x7f-\x9f]/g;
const SEQUENCE = new RegExp(`\\x1b(?:\\[([0-?]{0,${SEQUENCE_CHARS}})([ -/]{0,4})([@-~])?|([ -/]{0,4})([0-~])?)`, "y");
/** A newline ends a string too: one that is never terminated would swallow all later text. */
const STRING_END = /[\x07\x18\x1a\x1b\r\n]/g;

export class Scanner {
  readonly #sink: TokenSink;
  /** The start of a sequence whose end has not come yet. */
  #held = "";
  #string: { kind: string; payload: string } | undefined;

  constructor(sink: TokenSink) {
    this.#sink = sink;
  }

  /** It is not inside a sequence. */
  get idle(): boolean {
    return this.#held === "" && !this.#string;
  }

  push(chunk: string): void {
    const text = this.#held + chunk;
    this.#held = "";
    for (let at = 0; at < text.length; ) at = this.#string ? this.#inString(text, at) : this.#next(text, at);
  }

  /** No more is coming, so an open string was text after all. */
  finish(): void {
    this.#held = "";
    this.#abandonString();
  }

  #next(text: string, at: number): number {
    SPECIAL.lastIndex = at;
    const special = SPECIAL.test(text) ? SPECIAL.lastIndex - 1 : text.length;
    if (special > at) this.#sink.text(text.slice(at, special));
    const char = text[special];
    if (char === "\x1b") return this.#sequence(text, special);
    // DEL and the C1 controls are dropped: in UTF-8 output they are far more often garbage than commands.
    if (char !== undefined && char < " ") this.#sink.control(char);
    return special + 1;
  }

  #sequence(text: string, at: number): number {
    SEQUENCE.lastIndex = at;
    const [whole = "\x1b", params, intermediates = "", final, lead = "", name] = SEQUENCE.exec(text) ?? [];
    const end = at + whole.length;
    if (params !== undefined && final) {
      const prefix = /^[<-?]/.test(params) ? params.charAt(0) : "";
      const rest = params.slice(prefix.length);
      if (!/[<-?]/.test(rest)) this.#sink.csi({ prefix, params: rest, final: intermediates + final });
    } else if (name) {
      if (!lead && "]PX^_".includes(name)) this.#string = { kind: name, payload: "" };
      else this.#sink.escape(lead + name);
    } else if (end === text.length) this.#held = whole;
    return end;
  }

  #inString(text: string, at: number): number {
    const open = this.#string ?? { kind: "", payload: "" };
    STRING_END.lastIndex = at;
    const end = STRING_END.test(text) ? STRING_END.lastIndex - 1 : text.length;
    open.payload += text.slice(at, end);
    const char = text[end];
    if (open.payload.length > STRING_CHARS) this.#abandonString();
    else if (char === "\x1b" && end + 1 === text.length) {
      this.#held = char;
      return text.length;
    } else if (char === "\x07" || (char === "\x1b" && text[end + 1] === "\\")) {
      const terminator = char === "\x07" ? char : "\x1b\\";
      this.#string = undefined;
      this.#sink.string(open.kind, open.payload.replace(SPECIAL, ""), terminator);
      return end + terminator.length;
    } else if (char !== undefined) this.#abandonString();
    return end;
  }

  #abandonString(): void {
    const text = this.#string?.payload.replace(SPECIAL, "");
    this.#string = undefined;
    if (text) this.#sink.text(text);
  }
}

/** A sequence's parameters as numbers; 0 stands for one that is left out. */
export function numbersOf({ params }: Csi): number[] {
  return params.split(";").map((param) => Number.parseInt(param, 10) || 0);
}

/** V8 matches eight characters in a row three times as fast as it loops over them. No part can fail, so none backtracks. */
const PLAIN = new RegExp(
  String.raw`(?:(?:${"[ -~]".repeat(8)})*[ -~]*[\t\r\n\xa0-\uffff]*(?:\x1b\[[0-9;:]{0,64}m)?)*`,
  "y",
);
export const COLOURS = /\x1b\[[0-9;:]*m/g;

/** How much of `text`'s start is plain: text, tabs, line ends and colours, which only ever move the cursor on. */
export function plainLength(text: string): number {
  PLAIN.lastIndex = 0;
  PLAIN.test(text);
  return PLAIN.lastIndex;
}

/** The index just after the newline that has `lines` more newlines behind it, or 0 if there is none. */
export function startOfLastLines(text: string, lines: number): number {
  // V8 searches forwards several times as fast as backwards, so the search begins where the last line's length suggests.
  const last = text.lastIndexOf("\n");
  const lineChars = last - text.lastIndexOf("\n", last - 1);
  for (let reach = (lines + 4) * (lineChars + 1); ; reach *= 2) {
    const newlines: number[] = [];
    for (let at = text.indexOf("\n", last - reach); at >= 0; at = text.indexOf("\n", at + 1)) newlines.push(at);
    if (newlines.length > lines || reach >= last) return (newlines.at(-1 - lines) ?? -1) + 1;
  }
}
