// Tells whether a person is in the middle of a line. Enter ends one, but a pager or a menu takes single keys and never
// gets an Enter, so what the program made of the keys decides.

/** The cursor's line: of the log, or of the screen while a program has all of it. */
export interface CursorLine {
  line: number;
  text: string;
  before: string;
  fullScreen: boolean;
}

/** A paste, a key's escape sequence, or one character. */
const STROKE = /\x1b\[200~.*?(?:\x1b\[201~|$)|\x1b(?:\[M...|\[[0-?]*[ -/]*[@-~]|O.|.)?|./gsu;
/** Enter, C-c, C-z and C-\. */
const ENDS = /^[\r\n\x03\x1a\x1c]$/;
/** What programs show for each character of a password. */
const MASK = /[*•●]$/;

export class TypedLine {
  /** The characters typed, less those erased. */
  #text = "";
  /** A key such as Up or Tab may have put other text there. */
  #edited = false;
  #start: CursorLine | undefined;

  /** No key has come since the last line ended. */
  get ended(): boolean {
    return this.#start === undefined;
  }

  /** The cursor's line before its first key. */
  get start(): CursorLine | undefined {
    return this.#start;
  }

  /** `at` is where the cursor is before these keys. */
  add(keys: string, at: CursorLine): void {
    if (this.#start && this.#start.line !== at.line) this.#start = at;
    for (const [stroke] of keys.matchAll(STROKE)) {
      this.#start ??= at;
      if (ENDS.test(stroke) || (stroke === "\x04" && !this.#text)) this.end();
      else if (stroke === "\x7f" || stroke === "\b") this.#text = this.#text.replace(/.$/su, "");
      else if (stroke === "\x15" || (stroke === "\x1b" && at.fullScreen)) this.#text = "";
      else if (stroke === "\x17") this.#text = this.#text.replace(/\S*\s*$/, "");
      else if (stroke.startsWith("\x1b[200~")) this.#text += stroke.replace(/\x1b\[20[01]~/g, "");
      else if (/^[\x00-\x1f]/.test(stroke)) this.#edited = true;
      else this.#text += stroke;
    }
  }

  end(): void {
    this.#text = "";
    this.#edited = false;
    this.#start = undefined;
  }

  /** Ask only once the program has had time to answer the last key. `gathered`: the kernel is collecting a line. */
  isOpen(now: CursorLine, gathered: boolean): boolean {
    const start = this.#start;
    if (!start) return false;
    const typed = this.#text.trimEnd();
    const before = now.before.trimEnd();
    // In an editor the cursor often comes to rest behind the letter that moved it, so one is no proof there.
    const echoed = typed !== "" && (before.endsWith(typed.slice(now.fullScreen ? -2 : -1)) || MASK.test(before));
    if (echoed || now.fullScreen) return echoed;
    if (gathered) return this.#text !== "";
    // A pager's prompt is one sign; a password's, behind ssh, is words.
    if (now.line === start.line && now.text === start.text) return this.#text !== "" && before.length > 1;
    const samePrompt = now.line === start.line && now.text.startsWith(start.before);
    return this.#edited && (samePrompt || (typed !== "" && now.text.includes(typed.slice(0, 3))));
  }
}
