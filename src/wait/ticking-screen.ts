// Notices a screen on which only digits change, as on a clock: such output never calms down, yet is no sign of work.

/** Reading the screen costs more than a tick does, so it is not done for each. */
const CHECK_MS = 100;
/** One changed number is an answer, not a clock. */
const FEWEST_TICKS = 3;

export class ClockWatch {
  #picture: string | undefined;
  #since = 0;
  #ticks = 0;
  #offset = -1;
  #checkedAt = performance.now();

  /** How long the screen has been ticking; 0 unless that has been seen to hold at this very `offset` of the output. */
  tickingMs(offset: number, screen: () => string, cursorLine: number): number {
    const now = performance.now();
    if (offset !== this.#offset && now - this.#checkedAt >= CHECK_MS) {
      const picture = `${cursorLine} ${screen().replace(/[\d ]+/g, "0")}`;
      this.#ticks = picture === this.#picture ? this.#ticks + 1 : 0;
      if (this.#ticks === 0) this.#since = now;
      this.#picture = picture;
      this.#offset = offset;
      this.#checkedAt = now;
    }
    return offset === this.#offset && this.#ticks >= FEWEST_TICKS ? now - this.#since : 0;
  }
}
