// Passes the scanner's tokens to the emulator, answers the queries that it does not, and gives viewers the same
// stream without any query: a program must get one answer, however many terminals are watching.

import { VERSION } from "../../protocol/version.ts";
import { type Csi, numbersOf, type TokenSink } from "../scanner.ts";
import type { Emulator } from "./emulator.ts";

/** Light grey on black, so programs that ask choose their dark theme. By OSC number: text, background, cursor. */
const COLOUR_ANSWERS: Record<string, string> = { 10: "e5e5/e5e5/e5e5", 11: "0000/0000/0000", 12: "e5e5/e5e5/e5e5" };
/** Sequences that a terminal answers, and the kitty keyboard and window controls, which would change a viewer's own. */
const NOT_FOR_VIEWERS = /^([?>=]?[cn]|\??\$p|>q|[?>=<]u|>?t|x|\?S|[?>]m)$/;
/** Titles and links are all that a viewer gets of OSC; the rest can read its clipboard or recolour it. */
const OSC_FOR_VIEWERS = /^[0128];/;
const SETS_MODES = /[hlrgup]$|^>m$/;
/** ConPTY asks for keys in its own encoding. It takes plain ones too, and a viewer's terminal would be left in that mode. */
const WIN32_INPUT = /^9001(;|$)|;9001(?=;|$)/;
/** Scrolling sideways, inserting columns and filling the screen with `E` are left out: the log could not follow them. */
const SIDEWAYS = [" @", " A", "'}", "'~"];
const ALIGNMENT_TEST = "#8";
/** It stands for those: like them it ends a character, so that nothing joins or repeats that. */
const NOTHING = "\0";
/** Far more than fills a row; more would let a few bytes cost milliseconds. */
const MOST_REPEATS = 4096;

export class ScreenWriter implements TokenSink {
  readonly #emulator: Emulator;
  readonly #answer: (text: string) => void;
  #shown = "";

  constructor(emulator: Emulator, answer: (text: string) => void) {
    this.#emulator = emulator;
    this.#answer = answer;
  }

  text(text: string): void {
    this.#pass(text, true);
  }

  control(char: string): void {
    // ENQ asks for an answerback message. SO and SI switch the character set.
    this.#pass(char, char !== "\x05", char === "\x0e" || char === "\x0f");
  }

  escape(name: string): void {
    if (name !== ALIGNMENT_TEST) this.#pass(`\x1b${name}`, name !== "Z", true);
    else this.#pass(NOTHING, true);
  }

  csi(csi: Csi): void {
    const kind = csi.prefix + csi.final;
    if (kind === ">q") this.#reply(`\x1bP>|terseterm(${VERSION})\x1b\\`);
    else if (kind === "t" && csi.params === "18") this.#reply(`\x1b[8;${this.#emulator.rows};${this.#emulator.cols}t`);
    else if (!SIDEWAYS.includes(kind)) {
      const params = kind === "?h" ? csi.params.replace(WIN32_INPUT, "") : csi.params;
      const whole = `\x1b[${csi.prefix}${params}${csi.final}`;
      if (params || !csi.params) this.#pass(whole, !NOT_FOR_VIEWERS.test(kind), SETS_MODES.test(kind));
    } else this.#pass(NOTHING, true);
  }

  string(kind: string, payload: string, terminator: string): void {
    const whole = `\x1b${kind}${payload}${terminator}`;
    const colour = kind === "]" && payload.endsWith(";?") ? COLOUR_ANSWERS[payload.slice(0, -2)] : undefined;
    if (typeof colour === "string") this.#reply(`\x1b]${payload.slice(0, -1)}rgb:${colour}${terminator}`);
    // The echo tells a program that its reports of its own state are read.
    else if (kind === "]" && payload === "7501;?") this.#reply(whole);
    else if (kind === "P" && payload.startsWith("+q")) this.#denyCapability();
    else if (kind === "P" && payload.startsWith("$q")) this.#pass(whole, false);
    // The emulator is spared links: it would underline them, and keep each one in a table.
    else if (kind === "]" && OSC_FOR_VIEWERS.test(payload)) this.#shown += whole;
  }

  /** vim meets each such answer with another query, even as it quits, and the shell would take the last answers for keys. */
  #denyCapability(): void {
    if (!this.#emulator.modes.alternate) this.#reply("\x1bP0+r\x1b\\");
  }

  /** Brings the emulator up to date, and returns what viewers have not been given yet. */
  flush(): string {
    this.#emulator.flush();
    const shown = this.#shown;
    this.#shown = "";
    return shown;
  }

  #pass(text: string, forViewers: boolean, setsModes = false): void {
    this.#emulator.queue(text, setsModes);
    if (forViewers) this.#shown += text;
  }

  /** Earlier queries are answered first. */
  #reply(text: string): void {
    this.#emulator.flush();
    this.#answer(text);
  }
}

/** The emulator loops over the count of these sequences, and a count can be 2^31. */
export function clampCount(csi: Csi, cols: number, rows: number): Csi {
  if (csi.prefix || csi.final.length !== 1 || !"LMSTbIZ^".includes(csi.final)) return csi;
  const most = csi.final === "b" ? MOST_REPEATS : "IZ".includes(csi.final) ? cols : rows;
  return (numbersOf(csi)[0] ?? 0) > most ? { ...csi, params: String(most) } : csi;
}
