// Keeps a shell's command from a server, a watcher, a pause or a choice that has the terminal, and that its writer seems to have forgotten.

import { looksLikeCommand, readsALine, whatOpens } from "../input/command-line.ts";
import { kindOfProgram, PROGRAMS } from "../input/programs.ts";
import { isWholeLine, type Stroke } from "../input/strokes.ts";
import { isShell, type Past } from "../input/target.ts";
import { isSwallowedByPause, PAUSED, wrongChoice } from "../input/unforeseen.ts";
import { CallError } from "../protocol/errors.ts";
import type { Observation } from "../wait/observation.ts";
import type { SeenTarget } from "./target.ts";
import type { Terminal } from "./terminal.ts";

/** A test that has a port is over by then, as a rule. Behind a server the line is given up, or no later one could be typed. */
const SERVER_MS = 30_000;

const serverTakesIt = (port: number) => `the server on :${port} might take it`;

export class ForgottenProgram {
  readonly #terminal: Terminal;
  readonly #ports: () => Promise<number[]>;
  #refused: string | undefined;
  /** The serial of the shell's last command when a line was sent again. The program that runs since takes lines. */
  #takesLinesAfter: number | undefined;

  constructor(terminal: Terminal, ports: () => Promise<number[]>) {
    this.#terminal = terminal;
    this.#ports = ports;
  }

  /** For a call's first line. The `u` of `uname` has vitest rewrite its snapshots. */
  async refuseOnce(line: Stroke | undefined, now: Observation, target: SeenTarget): Promise<void> {
    const { serial } = this.#terminal.state.shell;
    const refused = this.#refused;
    this.#refused = undefined;
    if (!isWholeLine(line)) return;
    if (line === refused) this.#takesLinesAfter = serial;
    if (line === refused || (this.#takesLinesAfter === serial && !looksLikeCommand(line))) return;
    const mayServe = target.job?.listener && looksLikeCommand(line) && this.#mayServe(now, target.past);
    const [port] = mayServe ? await this.#ports() : [];
    const taken = this.#takesKeys(target, line) ? "a watcher would take it as keys" : port && serverTakesIt(port);
    const wrong = looksLikeCommand(line) && !target.marked ? wrongChoice(line, target) : undefined;
    const why = isSwallowedByPause(line, target) ? PAUSED : (wrong ?? taken);
    if (!why) return;
    this.#refused = line;
    throw new CallError(`not typed: ${why}; send it again if that is meant`);
  }

  /** For the wait of one later line: tells whether it must wait on for a server's end, and throws if that reads the terminal or stays. */
  serverHold(line: string): (now: Observation, past: Past) => Promise<boolean> {
    // One word, such as `status`, is as a rule for the server's console.
    const isForShell = line.trim().includes(" ") || looksLikeCommand(line);
    let port: number | undefined;
    return async (now, past) => {
      port = isForShell && this.#mayServe(now, past) ? (port ?? (await this.#ports())[0]) : undefined;
      const stays = now.sample.job?.listener || now.at - this.#terminal.state.input.at >= SERVER_MS;
      if (port && stays) throw new CallError(serverTakesIt(port));
      return port !== undefined;
    };
  }

  /** Nothing shows that the command wants a line, so if it has a port it is a server. A relay's is a tunnel's. */
  #mayServe({ verdict }: Observation, { command = "" }: Past): boolean {
    const { output, pty } = this.#terminal;
    const { alternate, paste } = output.emulator.modes;
    if (verdict === "ready" || alternate || paste || output.transcript.tail().cursor.before !== "") return false;
    const takesLines = whatOpens(command) || readsALine(command) || PROGRAMS.servesTheTerminal.command.test(command);
    return !takesLines && kindOfProgram(pty.foregroundName()) !== "relay";
  }

  /** A watcher is in a run or between two, and not at a question of its own. */
  #takesKeys(target: SeenTarget, line: string): boolean {
    const { state } = this.#terminal;
    const { mode, modes, prompt } = target;
    const takesText = mode?.canonical !== false || modes.paste || modes.alternate || isShell(target);
    return (
      !takesText &&
      !PROGRAMS.watcherKey.typed.test(line) &&
      ((state.isSeenToWatch && prompt === "") || state.isAtClosingLine)
    );
  }
}
