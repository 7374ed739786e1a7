// How much of the last seconds a job has spent running, by the looks of one wait.

import type { Observation } from "./observation.ts";
import { HEADWAY } from "./timings.ts";

export class Load {
  #last: Observation | undefined;
  #share = 0;

  get computes(): boolean {
    return this.#share >= HEADWAY.load;
  }

  /** Output sets a look off while its writer still runs, so each look counts for as long as it stood. */
  see(now: Observation): void {
    const { at, sample } = this.#last ?? now;
    const weight = 1 - Math.exp((at - now.at) / HEADWAY.memoryMs);
    this.#share += (Number(sample.job?.busy ?? false) - this.#share) * weight;
    this.#last = now;
  }
}
