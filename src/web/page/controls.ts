// Hold, Interrupt and Stop, for the session that is shown.

import type { Channels, ListedSession } from "../messages.ts";
import { byId, lingering, notify, setText } from "./dom.ts";

/** Stop can't be undone, so it takes a second click within this time. */
const CONFIRM_MS = 4000;

const button = (id: string) => byId<HTMLButtonElement>(id);
const message = byId<HTMLInputElement>("message");

export class Controls {
  #session: ListedSession | undefined;
  #armed = false;
  readonly #arm = lingering(CONFIRM_MS, (on) => {
    this.#armed = on;
    button("stop").textContent = on ? "Really stop?" : "Stop";
    button("stop").classList.toggle("armed", on);
  });

  constructor(send: (input: Channels["sessions"]["input"]) => void, mayAct: () => boolean, focusKeys: () => void) {
    const act = (type: Channels["sessions"]["input"]["type"]) => {
      if (!this.#session || !mayAct()) return;
      send({ type, id: this.#session.id, pid: this.#session.pid, message: type === "hold" ? message.value : "" });
    };
    button("hold").addEventListener("click", () => {
      message.value = "";
      act("hold");
    });
    button("release").addEventListener("click", () => act("release"));
    button("interrupt").addEventListener("click", () => act("interrupt"));
    button("stop").addEventListener("click", ({ detail }) => {
      // The second half of a double click confirms nothing.
      if (detail > 1) return;
      if (this.#armed) act("stop");
      this.#arm(!this.#armed);
    });
    message.addEventListener("change", () => this.#session?.held?.kind === "hold" && act("hold"));
    byId("held").addEventListener("submit", (event) => {
      event.preventDefault();
      notify("The model gets your message when it tries to type.");
      focusKeys();
    });
  }

  show(session: ListedSession, locked: boolean): void {
    const { held } = session;
    const other = session.pid !== this.#session?.pid;
    if (other) this.#arm(false);
    if (other || document.activeElement !== message) message.value = held?.message ?? "";
    this.#session = session;
    for (const id of ["interrupt", "stop", "release", "message", "fit"]) button(id).disabled = locked;
    button("hold").disabled = locked || held?.kind === "hold";

    // A bar that came and went with every line typed would make the screen jump.
    byId("held").hidden = !held || (held.kind === "line" && !held.waiting);
    message.hidden = held?.kind !== "hold";
    const who = held?.kind === "hold" ? "On hold." : "A line is half typed.";
    setText(byId("held-text"), `${who} ${held?.waiting ? "The model is waiting to type." : "The model can’t type."}`);
  }
}
