// Gives each of the scanner's tokens to the screen and then to the log, and acts on those that draw nothing: a shell's
// marks, a program's reports, links and notifications.

import { SYSTEM } from "../os/system.ts";
import { LEAVE_FULL_SCREEN, undoLeftovers } from "./leftover-modes.ts";
import type { Transcript } from "./log/transcript.ts";
import { Notices } from "./notices.ts";
import { type Mark, markIn, type Report, reportIn } from "./reports.ts";
import { type Csi, Scanner, type TokenSink } from "./scanner.ts";
import type { Emulator } from "./screen/emulator.ts";
import { clampCount, ScreenWriter } from "./screen/screen-writer.ts";

export interface ReportEvents {
  /** These come in the middle of a piece, with all that went before them in the log. */
  mark?(mark: Mark): void;
  report?(report: Report): void;
}

/** What joins the characters of an emoji, or makes it wide. */
const JOINER = /\u200d|\ufe0f|\p{EMod}/u;

export class TokenRouter implements TokenSink {
  readonly #emulator: Emulator;
  readonly #transcript: Transcript;
  readonly #screen: ScreenWriter;
  readonly #events: ReportEvents;
  readonly notices = new Notices();
  pasteStarts = 0;
  #atPrompt = false;

  constructor(emulator: Emulator, transcript: Transcript, answer: (text: string) => void, events: ReportEvents) {
    this.#emulator = emulator;
    this.#transcript = transcript;
    this.#screen = new ScreenWriter(emulator, answer);
    this.#events = events;
  }

  /** Whether plain text must come through here, and not by the shortcuts. */
  wants(text: string): boolean {
    return this.notices.inLink || this.#joinsAtPrompt(text);
  }

  text(text: string): void {
    if (this.#joinsAtPrompt(text)) this.#insert("\x1b[?2027l");
    this.#screen.text(text);
    this.#transcript.writer.text(text);
    this.notices.text(text);
  }

  control(char: string): void {
    this.#screen.control(char);
    this.#transcript.writer.control(char);
  }

  escape(name: string): void {
    this.#screen.escape(name);
    this.#transcript.writer.escape(name);
  }

  csi(given: Csi): void {
    const csi = clampCount(given, this.#emulator.cols, this.#emulator.rows);
    if (csi.final === "h" && csi.params === "2004") this.pasteStarts++;
    this.#screen.csi(csi);
    this.#transcript.writer.csi(csi);
  }

  string(kind: string, payload: string, terminator: string): void {
    const mark = kind === "]" ? markIn(payload) : undefined;
    const report = kind === "]" ? reportIn(payload) : undefined;
    if (mark) this.#mark(mark);
    else if (report) this.#events.report?.(report);
    else {
      if (kind === "]") this.notices.see(payload);
      this.#screen.string(kind, payload, terminator);
    }
  }

  /** Brings the emulator up to date, and returns what viewers have not been given yet. */
  flush(): string {
    return this.#screen.flush();
  }

  #mark(mark: Mark): void {
    if (this.#emulator.modes.alternate) {
      if (!mark.ours) return;
      this.#transcript.keepPicture();
      this.#insert(LEAVE_FULL_SCREEN);
      this.#insert(undoLeftovers(this.#emulator));
    }
    if (mark.kind === "C" && this.#atPrompt && !this.#emulator.printing.graphemes) this.#insert("\x1b[?2027h");
    this.#atPrompt = mark.kind !== "C" && (mark.ours || this.#atPrompt);
    this.#events.mark?.(mark);
    // ConPTY keeps a screen of its own, which must not be left behind.
    if (mark.kind !== "D" || !mark.ours || SYSTEM.platform === "win32") return;
    this.#insert(undoLeftovers(this.#emulator));
    // Output with no final newline would run into the prompt.
    if (this.#transcript.tail().cursor.before !== "") this.#insert("\r\n");
  }

  /** A shell's line editor counts each character of an emoji by itself, and wraps its line by that count. */
  #joinsAtPrompt(text: string): boolean {
    const emulator = this.#emulator;
    return this.#atPrompt && emulator.modes.paste && emulator.printing.graphemes && JOINER.test(text);
  }

  /** Acts as if the program had written `text` at this point. */
  #insert(text: string): void {
    new Scanner(this).push(text);
  }
}
