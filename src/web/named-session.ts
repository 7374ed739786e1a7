// Finds the session that a page means.

import { CallError } from "../protocol/errors.ts";
import type { Registry } from "../session/registry.ts";
import type { Session } from "../session/session.ts";

/** What is meant for one program must not reach the next of its name. */
export function sessionAt(registry: Registry, id: string, pid: number): Session {
  const session = registry.get(id);
  if (session.terminal.pty.pid !== pid) throw new CallError("another session has that name now");
  return session;
}
