// What every action is given besides its request.

import type { Reader } from "../../read/position.ts";
import type { Caller, Registry } from "../../session/registry.ts";
import type { Session } from "../../session/session.ts";

export interface Client {
  reader: Reader;
  /** A person at the CLI, whose `stop` and `kill-server` reach every session, not only their own. */
  operator: boolean;
}

export interface Context {
  registry: Registry;
  client: Client;
  caller: Caller;
  signal: AbortSignal;
  /** The reply has no budget: it goes to a pipe or a program, not to a model. */
  uncut: boolean;
  /** The call came through the tool, and not from the CLI or the library. */
  forModel: boolean;
  /** The call was written before its caller saw the reply to another on this session, which read it or typed into it. */
  follows?: "read" | "input";
  /** The session that the caller will read once this `start` is over; or that it now reads, with nothing to wait for but what that has set off. */
  awaits?: string;
  /** The caller may believe that this `stop` ends all of its sessions. */
  namesSpared?: boolean;
  /** Where the model gave no timeout: the milliseconds that are left for waits to go on in, while the program makes headway. */
  overtimeMs?(): number;
  /** What the reader has been told before need only be counted. */
  condense?: boolean;
  /** `TERSETERM_REPLY`. */
  replyBytes?: number;
  /** Registers what to do if the reply turns out not to have been delivered. */
  onUndelivered(undo: () => void): void;
  /** A session has just been started, and is about to be waited for. */
  started(session: Session): Promise<void>;
  /** Ends the engine once the reply is out. */
  shutDown(): void;
}
