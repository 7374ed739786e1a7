// What a shell's prompt marks (OSC 133) say: whether it is at its prompt, and how its last command ended.

export class Marks {
  /** The log lines on which the present prompt starts and ends. Undefined while a command runs. */
  prompt: { first: number; line: number; ours: boolean } | undefined;
  /** How many prompts there have been. Redrawing one does not count. */
  prompts = 0;
  /** The last command that ended; `serial` counts them. */
  command = { serial: 0, status: 0 };
  #first: number | undefined;
  #lastLine = 0;
  #ran = false;
  /** The status given since the last prompt. A theme may give one too, but ours is surer. */
  #ending: { status: number; ours: boolean } | undefined;

  /** A command was entered. One that does not parse gets no C mark, but its status is news. */
  entered(): void {
    if (this.prompt) this.#ran = true;
  }

  /** Takes what follows `133;`, and the log line that the cursor is on. */
  see(payload: string, line: number): void {
    const [kind, status] = payload.split(";");
    const ours = isOurs(payload);
    if (kind === "A") this.#first ??= line;
    else if (kind === "B") this.#drawn(line, ours);
    else if (kind === "C" || kind === "D") {
      this.prompt = this.#first = undefined;
      if (kind === "C") this.#ran = true;
      else if (ours || !this.#ending?.ours) this.#ending = { status: Number(status) || 0, ours };
    }
  }

  #drawn(line: number, ours: boolean): void {
    if (this.#ending || line > this.#lastLine) this.prompts++;
    if (this.#ending && this.#ran) {
      this.command = { serial: this.command.serial + 1, status: this.#ending.status };
      this.#ran = false;
    }
    if (this.prompt?.line === line) this.prompt.ours ||= ours;
    else this.prompt = { first: Math.min(this.#first ?? line, line), line, ours };
    this.#lastLine = line;
    this.#first = this.#ending = undefined;
  }
}

export function isOurs(payload: string): boolean {
  return payload.endsWith(";aid=terseterm");
}
