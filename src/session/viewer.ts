// Feeds a person's terminal from a session. One that cannot keep up is left behind and redrawn, never waited for.

import type { Status } from "../protocol/results.ts";
import type { Size } from "../terminal/log/history.ts";
import type { Session } from "./session.ts";

export type ViewEvent =
  /** Start afresh: reset the terminal, give it this size, and write `text`. */
  | ({ type: "screen"; text: string } & Size)
  | { type: "output"; text: string }
  | { type: "typed"; by: "model" | "person" };

export interface ViewerLink {
  send(event: ViewEvent): void;
  /** A fresh screen takes its scrollback with it, so after a resize that is sent again. */
  losesScrollback?: boolean;
  /** Too much is still waiting to be sent. */
  congested(): boolean;
  /** Resolves when what was waiting has gone out, or the link has closed. */
  drained(): Promise<void>;
}

/** A viewer that has fallen behind gets at most this many fresh screens a second. */
const REDRAW_MS = 100;

/** Resolves with the session's end, or with nothing once `signal` aborts. */
export async function follow(
  session: Session,
  link: ViewerLink,
  scrollback: number,
  signal: AbortSignal,
): Promise<Status | undefined> {
  for (let rows = scrollback; !signal.aborted; ) {
    await session.terminal.catchUp();
    if (signal.aborted) break;
    const outcome = await followUntilBehind(session, link, rows, signal);
    rows = outcome === "resized" && link.losesScrollback ? scrollback : 0;
    if (outcome === "ended") return session.endedStatus();
    if (outcome !== "behind") continue;
    await Promise.all([link.drained(), session.events.sleep(REDRAW_MS, signal)]);
  }
  return undefined;
}

function followUntilBehind(session: Session, link: ViewerLink, scrollback: number, signal: AbortSignal) {
  return new Promise<"ended" | "behind" | "resized" | "aborted">((resolve) => {
    const leave: typeof resolve = (outcome) => {
      stop();
      signal.removeEventListener("abort", abort);
      resolve(outcome);
    };
    const abort = () => leave("aborted");
    const send = (event: ViewEvent) => (link.congested() ? leave("behind") : link.send(event));
    const { screen, stop } = session.watch(
      {
        output: (text) => send({ type: "output", text }),
        typed: (by) => send({ type: "typed", by }),
        resize: () => leave(link.congested() ? "behind" : "resized"),
        end: () => leave("ended"),
      },
      scrollback,
    );
    signal.addEventListener("abort", abort);
    link.send({ type: "screen", text: screen, ...session.terminal.size });
    if (session.ending) leave("ended");
  });
}
