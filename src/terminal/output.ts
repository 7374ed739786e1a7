// A session's output on its way from the pty to the log, the screen and the viewers.
// Bytes go into the ring at once and are worked through in short turns, so that no program can stall the others.

import { isAscii } from "node:buffer";
import { StringDecoder } from "node:string_decoder";
import { setImmediate as nextTurn } from "node:timers/promises";
import { History, type Size } from "./log/history.ts";
import { Transcript } from "./log/transcript.ts";
import type { Notices } from "./notices.ts";
import type { Mark } from "./reports.ts";
import { plainLength, Scanner } from "./scanner.ts";
import { Emulator } from "./screen/emulator.ts";
import { Camera } from "./screen/snapshot.ts";
import { type ReportEvents, TokenRouter } from "./token-router.ts";

export interface OutputEvents extends ReportEvents {
  /** What the terminal replies to the program's queries. */
  answer(text: string): void;
  /** The output as a viewer's terminal should get it. */
  shown(text: string): void;
  /** Whether the pty should go on being read. */
  flow(open: boolean): void;
  /** The next piece of output, just before it is drawn. Given to `draw` in order, the pieces make the same terminal. */
  piece?(text: string): void;
}

/** One turn's work; a round trip to another session waits no longer. */
const TURN_MS = 4;
/** Plain text is cheap in large pieces. */
const PIECE_BYTES = 320 * 1024;
/** One escape sequence can redraw the screen, so the rest goes in small ones: smaller still on a screen of more cells than this. */
const SLICE_CHARS = 512;
const SLICE_CELLS = 10_000;
/** More than this at once is a flood, which is gathered for `GATHER_MS`, or up to `GATHER_BYTES`. */
const FLOOD_BYTES = 2048;
const GATHER_MS = 8;
const GATHER_BYTES = 256 * 1024;
/**
 * The kernel holds little more than this for a pty, and a program that has filled it stands still. So a flood of plain
 * lines is worked through in pieces of this size, each while the program writes the next.
 */
const STREAM_BYTES = 6 * 1024;

export class Output {
  readonly history: History;
  readonly transcript: Transcript;
  readonly emulator: Emulator;
  readonly camera: Camera;
  /** The ring offset up to which the log and the screen are current. */
  fed = 0;
  /** Once the program has ended on the alternate screen: the log line from which its last picture is kept. */
  pictureFrom = Number.POSITIVE_INFINITY;
  /** For the times in a recording. */
  readonly startedAt = performance.now();
  readonly #events: OutputEvents;
  readonly #router: TokenRouter;
  readonly #scanner: Scanner;
  readonly #decoder = new StringDecoder("utf8");
  #piece = { text: "", end: 0 };
  #midCharacter = false;
  #answers = "";
  #timer: NodeJS.Timeout | undefined;
  #due = false;
  #flooding = false;
  /** The last turn's work was nothing but plain text on the normal screen. */
  #plain = false;
  #paused = false;

  constructor(size: Size, capacity: number, events: OutputEvents) {
    const answer = (text: string) => {
      this.#answers += text;
    };
    this.#events = events;
    this.history = new History(capacity, size);
    this.emulator = new Emulator(size.cols, size.rows, answer);
    this.transcript = new Transcript(this.emulator, capacity);
    this.camera = new Camera(this.emulator);
    const mark = (mark: Mark) => {
      if (mark.kind === "D") this.#dropAnswers();
      events.mark?.(mark);
    };
    this.#router = new TokenRouter(this.emulator, this.transcript, answer, { mark, report: events.report });
    this.#scanner = new Scanner(this.#router);
  }

  /** How often bracketed paste has been switched on, as line editors do at each prompt. */
  get pasteStarts(): number {
    return this.#router.pasteStarts;
  }

  get notices(): Notices {
    return this.#router.notices;
  }

  get end(): number {
    return this.history.ring.end;
  }

  get allocatedBytes(): number {
    return this.history.allocatedBytes + this.transcript.allocatedBytes + this.emulator.allocatedBytes;
  }

  /** The program has more to say than has been worked through, and is being held back. */
  get behind(): boolean {
    return this.#paused;
  }

  append(bytes: Buffer): void {
    const { capacity } = this.history.ring;
    while (this.end + bytes.length - this.#piece.end > capacity && this.fed < this.end) this.#work();
    this.history.append(bytes, performance.now() - this.startedAt);
    if (this.#flooding && this.#plain && !this.#paused && this.end - this.fed >= STREAM_BYTES) {
      // Up to the end of a line, which is never inside a colour's sequence.
      const newline = bytes.lastIndexOf(10);
      if (newline >= 0) this.#work(this.end - bytes.length + newline + 1);
    }
    const backlog = this.end - this.fed;
    if (backlog >= Math.min(2 * GATHER_BYTES, capacity / 4)) this.#pause(true);
    this.#schedule(this.#flooding && backlog < GATHER_BYTES && !this.#paused);
  }

  /**
   * Resolves once everything that has come so far is in the log and on the screen, or after `mostMs`: a program can
   * write what takes minutes to draw. `fed` tells which it was.
   */
  async settled(mostMs = Number.POSITIVE_INFINITY): Promise<void> {
    const target = this.end;
    const deadline = performance.now() + mostMs;
    for (this.#work(); this.fed < target && performance.now() < deadline; this.#work()) await nextTurn();
  }

  /** No more output is coming from the program, so whatever is half finished is shown as it is. */
  async finish(): Promise<void> {
    await this.settled();
    if (this.fed < this.end) return;
    this.transcript.flush();
    this.#scanner.push(this.#decoder.end());
    this.#scanner.finish();
    this.#flush();
    if (this.emulator.modes.alternate && !Number.isFinite(this.pictureFrom))
      this.pictureFrom = this.transcript.keepPicture();
  }

  resize(size: Size): void {
    this.history.resized(size, performance.now() - this.startedAt);
    this.transcript.flush();
    this.emulator.resize(size.cols, size.rows);
    this.transcript.resize(this.emulator);
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#piece = { text: "", end: this.end };
    this.fed = this.end;
    this.emulator.dispose();
  }

  #schedule(gather: boolean): void {
    if (this.#due) return;
    const run = () => {
      clearTimeout(this.#timer);
      this.#timer = undefined;
      this.#due = false;
      this.#work();
      if (this.fed < this.end) this.#schedule(false);
    };
    if (gather) this.#timer ??= setTimeout(run, GATHER_MS);
    else {
      this.#due = true;
      setImmediate(run);
    }
  }

  #work(upTo = this.end): void {
    if (this.fed === upTo) return;
    this.#flooding = this.end - this.fed > FLOOD_BYTES;
    this.#plain = !this.emulator.modes.alternate;
    const deadline = performance.now() + TURN_MS;
    do this.#step(upTo);
    while (this.fed < upTo && performance.now() < deadline);
    // Output that takes more than a turn is costly, and the program must wait for it as it would for a real terminal.
    this.#pause(this.fed < upTo);
    const answers = this.#answers;
    this.#answers = "";
    if (answers) this.#events.answer(answers);
  }

  /** Whoever asked has ended, and the shell would take the answers for keys. */
  #dropAnswers(): void {
    this.emulator.flush();
    this.#answers = "";
  }

  #pause(paused: boolean): void {
    if (paused !== this.#paused) this.#events.flow(!paused);
    this.#paused = paused;
  }

  #step(upTo: number): void {
    if (!this.#piece.text) {
      const end = Math.min(upTo, this.fed + PIECE_BYTES);
      this.#piece = { text: this.#decode(this.history.ring.slice(this.fed, end)), end };
    }
    const { text, end } = this.#piece;
    const plain = this.#scanner.idle && this.emulator.takesPlain && !this.#router.wants(text) ? plainLength(text) : 0;
    const isPlain = plain >= Math.min(text.length, SLICE_CHARS);
    const most = Math.ceil(SLICE_CHARS * Math.min(1, SLICE_CELLS / (this.emulator.cols * this.emulator.rows)));
    const length = isPlain ? plain : most + Number(/[\ud800-\udbff]/.test(text.charAt(most - 1)));
    const slice = text.slice(0, length);
    this.#piece.text = text.slice(length);
    if (!this.#piece.text) this.fed = end;
    this.#plain &&= isPlain;
    this.#events.piece?.(slice);
    this.draw(slice, isPlain);
  }

  /** Applies one piece at once. `plain`: `plainLength` accepted it, and nothing stands against the shortcuts. */
  draw(text: string, plain = false): void {
    if (plain) {
      this.transcript.writePlain(text);
      this.emulator.writePlain(text);
      this.#events.shown(text);
    } else {
      this.transcript.flush();
      this.#scanner.push(text);
      this.#flush();
    }
    this.transcript.pause();
  }

  /** ASCII decodes several times as fast by itself. */
  #decode(bytes: Buffer): string {
    const ascii = !this.#midCharacter && isAscii(bytes);
    this.#midCharacter = (bytes.at(-1) ?? 0) >= 0x80;
    return ascii ? bytes.toString("latin1") : this.#decoder.write(bytes);
  }

  #flush(): void {
    const shown = this.#router.flush();
    if (shown) this.#events.shown(shown);
  }
}
