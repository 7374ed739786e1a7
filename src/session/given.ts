// How far its readers have got in a session, so that one who comes later is spared what an earlier connection was told.

/** The last log line, and the serial of the last shell command. */
export interface Progress {
  readonly line: number;
  readonly command: number;
}

export const NOTHING: Progress = { line: 0, command: 0 };

export class Given {
  progress = NOTHING;

  /** Returns the way back, for a reply that was not delivered. Like a reader's, it never goes forward. */
  add({ line, command }: Progress): () => void {
    const before = this.progress;
    this.progress = { line: Math.max(before.line, line), command };
    return () => {
      const now = this.progress;
      this.progress = { line: Math.min(before.line, now.line), command: Math.min(before.command, now.command) };
    };
  }
}
