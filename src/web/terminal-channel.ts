// Shows one session's terminal to a page, and passes a person's keys on.
// A browser takes in all that it is sent, however slowly it draws, so the page's own answers say how far behind it is.

import { LIMITS } from "../protocol/limits.ts";
import { whileSeated } from "../session/attached-size.ts";
import { typeAsPerson } from "../session/person.ts";
import type { Session } from "../session/session.ts";
import { follow, type ViewerLink } from "../session/viewer.ts";
import { TerminalInput } from "./messages.ts";
import type { Peer } from "./peer.ts";

/** xterm.js draws this much in a few tenths of a second. */
const BEHIND_CHARS = 1024 * 1024;
/** What a message costs the page apart from its text, so that a flood of tiny ones counts too. */
const MESSAGE_CHARS = 200;

export async function serveTerminal(peer: Peer<"terminal">, session: Session): Promise<void> {
  const undrawn: number[] = [];
  let backlog = 0;
  let onDrained = () => {};
  let unfit = () => {};
  peer.signal.addEventListener("abort", () => {
    onDrained();
    unfit();
  });

  peer.receive(TerminalInput, async (input) => {
    if (input.type === "press") typeAsPerson(session, input.text, peer.person);
    else if (input.type === "drawn") {
      backlog -= undrawn.shift() ?? 0;
      if (backlog === 0) onDrained();
    } else {
      unfit();
      if (input.type === "unfit") return;
      const fitted = new Promise<void>((resolve) => {
        unfit = resolve;
      });
      await whileSeated(session, { cols: input.cols, rows: input.rows }, () => fitted);
    }
  });

  const link: ViewerLink = {
    losesScrollback: true,
    send(event) {
      peer.send(event);
      if (!("text" in event)) return;
      // A large first screen must not itself put the page behind, which would cost it the scrollback.
      const cost = (event.type === "output" ? event.text.length : 0) + MESSAGE_CHARS;
      undrawn.push(cost);
      backlog += cost;
    },
    congested: () => backlog > BEHIND_CHARS,
    drained: () =>
      new Promise((resolve) => {
        onDrained = resolve;
        if (backlog === 0 || peer.signal.aborted) resolve();
      }),
  };
  await follow(session, link, LIMITS.scrollbackRows, peer.signal);
}
