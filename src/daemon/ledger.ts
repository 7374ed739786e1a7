// Keeps the live sessions' ids on disk, so that the daemon after a crash can say which were lost and end what they left.

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { LIMITS } from "../protocol/limits.ts";
import { writeWhole } from "../pty/home.ts";
import type { Registry } from "../session/registry.ts";

/** Format 1: each session's id and marker. */
const Ledger = v.object({
  format: v.literal(1),
  sessions: v.array(v.tuple([v.string(), v.pipe(v.string(), v.regex(/^[0-9a-f]{24}$/))])),
});

/** Returns a function that stops the keeping and removes the file, for a daemon that ends in good order. */
export function keepLedger(registry: Registry, onError: (error: unknown) => void): () => void {
  const path = join(registry.home, "sessions.json");
  for (const [id, marker] of read(path)) registry.lost.set(id, marker);
  let written = "";
  const write = () => {
    const live = registry.live.map(({ id, marker }) => [id, marker]);
    const text = JSON.stringify({ format: 1, sessions: [...[...registry.lost].slice(-LIMITS.liveSessions), ...live] });
    if (text === written) return;
    written = text;
    try {
      writeWhole(path, text);
    } catch (error) {
      onError(error);
    }
  };
  registry.on("change", write);
  return () => {
    registry.off("change", write);
    rmSync(path, { force: true, recursive: true });
  };
}

function read(path: string): [string, string][] {
  try {
    return v.parse(Ledger, JSON.parse(readFileSync(path, "utf8"))).sessions;
  } catch {
    return [];
  }
}
