// Keeps the live sessions' ids on disk, so that the daemon after a crash can say which were lost and end what they left.

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { writeWhole } from "../../os/home.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Registry } from "../../session/registry.ts";

/** Format 1: the daemon's pid, and each session's id and marker. */
const Stored = v.object({
  format: v.literal(1),
  pid: v.optional(v.number()),
  sessions: v.array(v.tuple([v.string(), v.pipe(v.string(), v.regex(/^[0-9a-f]{24}$/))])),
});

const pathIn = (home: string) => join(home, "sessions.json");

/** Undefined if there is none, or none that can be understood. */
export function readLedger(home: string): v.InferOutput<typeof Stored> | undefined {
  try {
    return v.parse(Stored, JSON.parse(readFileSync(pathIn(home), "utf8")));
  } catch {
    return undefined;
  }
}

export class Ledger {
  readonly #registry: Registry;
  readonly #report: (error: unknown) => void;
  #written = "";

  /** Tells `registry` which sessions the last daemon lost. */
  constructor(registry: Registry, report: (error: unknown) => void) {
    this.#registry = registry;
    this.#report = report;
    for (const [id, marker] of readLedger(registry.home)?.sessions ?? []) registry.lost.set(id, marker);
  }

  /** `always`: also if nothing has changed, as the file may be gone. */
  write(always = false): void {
    const { home, lost, live } = this.#registry;
    const sessions = [...[...lost].slice(-LIMITS.liveSessions), ...live.map(({ id, marker }) => [id, marker])];
    const text = JSON.stringify({ format: 1, pid: process.pid, sessions });
    if (text === this.#written && !always) return;
    this.#written = text;
    this.#attempt(() => writeWhole(pathIn(home), text));
  }

  remove(): void {
    this.#attempt(() => rmSync(pathIn(this.#registry.home), { force: true }));
  }

  #attempt(change: () => void): void {
    try {
      change();
    } catch (error) {
      this.#report(error);
    }
  }
}
