// A program on a pseudo-terminal, the same to its users on every system.

import type { Env } from "../../protocol/settings.ts";

export interface Launch {
  file: string;
  args: string[];
  cwd: string;
  env: Env;
  cols: number;
  rows: number;
}

export interface Exit {
  code: number;
  signal?: string;
}

export interface PtyEvents {
  /** `bytes` is only valid during the call. */
  data(bytes: Buffer): void;
  /** Comes after everything that the program itself wrote. Children that outlive it can still write. */
  exit(exit: Exit): void;
}

export interface Pty {
  readonly pid: number;
  /** The terminal's device path; Windows has none. */
  readonly device: string | undefined;
  /** On Windows, once the program has exited: when, and whether nobody else was left on its console. */
  readonly departure?: { at: number; alone: boolean };
  /** Bytes that `write` took and the terminal has not. */
  readonly unsentBytes: number;
  write(bytes: Buffer): void;
  discardUnsent(): void;
  /** The same for the last `bytes` that were written, but for the rest of a line that has been begun. Gives the lines dropped. */
  takeBack(bytes: number): number;
  /** Delivers, before it returns, what the program has written so far. */
  drain(): void;
  pause(): void;
  resume(): void;
  resize(cols: number, rows: number): void;
  /** The name of the foreground group's leader, where the system tells. */
  foregroundName(): string | undefined;
  /** Hangs the terminal up and frees its descriptors. */
  close(): void;
}
