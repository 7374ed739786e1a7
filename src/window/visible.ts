// TERSETERM_VISIBLE: a window for each new session.

import { CallError } from "../protocol/errors.ts";
import { type Env, readSettings } from "../protocol/settings.ts";
import type { Session } from "../session/session.ts";

/** Says nothing when all is well: the person sees the window, and the model has no use for it. */
export async function showIfVisible(session: Session, env: Env, inProcess: boolean): Promise<undefined> {
  const { visible, home } = readSettings(env);
  if (!visible) return;
  if (inProcess) throw new CallError("a window reaches a session only through the daemon");
  const { openWindow } = await import("./open.ts");
  await openWindow({ id: session.id, home, ...session.terminal.size }, env);
}
