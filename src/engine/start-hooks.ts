// What else happens when a session starts: the ways of showing it to a person that the caller's settings ask for.

import { messageOf, shorten } from "../protocol/errors.ts";
import type { Caller } from "../session/registry.ts";
import type { Session } from "../session/session.ts";
import { showIfVisible } from "../window/visible.ts";
import type { Client } from "./actions/context.ts";
import type { Host } from "./method.ts";
import { announceWeb } from "./methods/web.ts";

export interface Start {
  session: Session;
  /** `readSettings(caller.env)` gives the settings. */
  caller: Caller;
  host: Host;
  client: Client;
}

/** May return a note for the status line of the start's reply. */
export type StartHook = (start: Start) => string | undefined | Promise<string | undefined>;

/** By the name that a hook's failure is reported under. */
const START_HOOKS: Record<string, StartHook> = {
  // One line per hook.
  "web view": announceWeb,
  window: ({ session, caller, host }) => showIfVisible(session, caller.env, host.inProcess),
};

/** Room for a URL with its token. Notes are paid for out of the reply's budget. */
const NOTE_CHARS = 250;
/** The program is already running, and its caller is owed a reply. */
const HOOK_MS = 5000;

/** Never rejects: a hook that fails, or takes too long, is a note. */
export async function runStartHooks(start: Start, hooks = START_HOOKS, limitMs = HOOK_MS): Promise<string[]> {
  const notes = Object.entries(hooks).map(async ([name, hook]) => {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<string>((resolve) => {
      timer = setTimeout(resolve, limitMs, `${name} not open yet`);
    });
    try {
      return await Promise.race([hook(start), late]);
    } catch (error) {
      return `no ${name}: ${messageOf(error)}`;
    } finally {
      clearTimeout(timer);
    }
  });
  return (await Promise.all(notes)).flatMap((note) => (note ? [shorten(note, NOTE_CHARS)] : []));
}
