// The panes of the session that is shown: which are in view, and which gets the keys.

import { counted } from "../../protocol/timeline.ts";
import type { ListedSession } from "../messages.ts";
import { byId, setText } from "./dom.ts";
import { LogPane } from "./log-pane.ts";
import { PicturePane } from "./picture-pane.ts";
import { toneOf } from "./session-list.ts";
import { TerminalPane } from "./terminal-pane.ts";
import { TimelinePane } from "./timeline-pane.ts";

/** A live page that appears takes the keys, unless the person has typed into the terminal this recently. */
const TYPING_MS = 5000;

const section = byId("session");

export class SessionView {
  session: ListedSession;
  readonly terminal: TerminalPane;
  readonly #picture: PicturePane;
  readonly #timeline: TimelinePane;
  readonly #closing = new AbortController();
  /** Megabytes, so it is fetched only while it is in view. */
  #log: LogPane | undefined;
  /** Of the two screens, the one that had the keys last. */
  #keys: "terminal" | "picture" = "terminal";
  /** It has had the keys. One that appeared by itself takes none that were meant for another. */
  #chosen = false;

  constructor(session: ListedSession, mayAct: (quietly?: boolean) => boolean) {
    const options = { signal: this.#closing.signal };
    this.session = session;
    this.#turnTo("screen");
    this.terminal = new TerminalPane(session, mayAct);
    this.#picture = new PicturePane(session, mayAct, () => this.#pictureShown());
    this.#timeline = new TimelinePane(session, (line) => {
      this.#turnTo("log");
      this.#log?.goTo(line);
    });
    for (const view of ["screen", "log"] as const)
      byId(`view-${view}`).addEventListener("click", () => this.#turnTo(view), options);
    for (const pane of ["terminal", "picture"] as const) {
      const choose = () => {
        this.#keys = pane;
      };
      byId(pane).addEventListener("focusin", choose, options);
      byId(pane).addEventListener("mousedown", choose, options);
    }
    byId("fit").addEventListener("click", () => this.terminal.toggleFit(), options);
  }

  describe(session: ListedSession): void {
    const { id, status, notes, command, cwd, cols, rows, lines } = session;
    const texts = { name: id, status, notes: notes.join(" · "), command, cwd, size: `${cols}×${rows}` };
    this.session = session;
    for (const [element, text] of Object.entries(texts)) setText(byId(element), text);
    byId("log-size").textContent = lines > rows ? counted(lines, "line") : "";
    byId("identity").dataset.tone = toneOf(session);
  }

  /** False if no screen is in view. Keys that were going to a live page never fall to the shell unless it is `chosen`. */
  focusKeys(chosen = true): boolean {
    if (this.#keys === "picture" && byId("picture").hidden && chosen) this.#keys = "terminal";
    if (this.#log || byId(this.#keys).hidden || !(chosen || this.#chosen)) return false;
    this.#chosen = true;
    (this.#keys === "picture" ? this.#picture : this.terminal).focus();
    return true;
  }

  close(): void {
    this.#closing.abort();
    for (const pane of [this.terminal, this.#picture, this.#timeline, this.#log]) pane?.close();
  }

  #turnTo(view: "screen" | "log"): void {
    section.dataset.view = view;
    for (const each of ["screen", "log"]) byId(`view-${each}`).setAttribute("aria-selected", String(each === view));
    if (view === "log") this.#log ??= new LogPane(this.session);
    else {
      this.#log?.close();
      this.#log = undefined;
    }
  }

  #pictureShown(): void {
    if (performance.now() - this.terminal.typedAt > TYPING_MS) {
      this.#keys = "picture";
      if (byId("terminal").contains(document.activeElement)) this.focusKeys();
    }
  }
}
