// What the library throws when a wait fails.

import type { Screen, Session } from "./types.ts";

/** What was waited for did not come. The message shows the screen. */
export class WaitError extends Error {
  override name = "WaitError";
  readonly screen: Screen;
  readonly session: Session;

  constructor(why: string, screen: Screen, session: Session) {
    super(`${why}. The screen:\n${screen.text}`);
    this.screen = screen;
    this.session = session;
    // The message has all that a person needs; printing these as well would bury it.
    Object.defineProperties(this, { screen: { enumerable: false }, session: { enumerable: false } });
  }
}
