// What each reader's waits have learned of a session's files. A warning that one has had is still due to the others.

import { Edits } from "./edits.ts";

export class EditsByReader {
  readonly #edits = new WeakMap<object, Edits>();
  /** A reader who is new, such as a client that has reconnected, starts from what the last one knew. */
  #last = new Edits();

  /** `onlyLooks`: nobody is to start from this reader's. */
  of(reader: object, onlyLooks: boolean): Edits {
    const edits = this.#edits.get(reader) ?? this.#last.copy();
    this.#edits.set(reader, edits);
    if (!onlyLooks) this.#last = edits;
    return edits;
  }
}
