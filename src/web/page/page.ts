// The page's entry: follows the list of sessions, and shows the one that the address names.

import type { ListedSession } from "../messages.ts";
import { Channel } from "./channel.ts";
import { byId, notify, setText } from "./dom.ts";
import { PicturePane } from "./picture-pane.ts";
import { followPreferences, isDark, isReadOnly } from "./preferences.ts";
import { currentRow, showList, toneOf } from "./session-list.ts";
import { TerminalPane } from "./terminal-pane.ts";

let sessions: ListedSession[] | undefined;
let shown: { session: ListedSession; terminal: TerminalPane; picture: PicturePane } | undefined;

function wantedId(): string {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1);
  }
}

function mayAct(quietly = false): boolean {
  const obstacle = shown?.session.ended ? "This session has ended." : isReadOnly() && "Read-only is on.";
  if (obstacle && !quietly) notify(obstacle);
  return !obstacle;
}

/** `chosen`: the person asked for this. A session that appears by itself never takes over their keys. */
function render(chosen: boolean): void {
  if (!sessions) return;
  const first = sessions.findLast(({ ended }) => !ended) ?? sessions[0];
  if (!wantedId() && first) history.replaceState(null, "", `#${encodeURIComponent(first.id)}`);
  const id = wantedId();
  const session = sessions.find((each) => each.id === id);
  showList(sessions, id);
  byId("session").hidden = !session;
  byId("empty").hidden = session !== undefined;
  byId("empty-title").textContent = id ? `No session “${id}”` : "No sessions yet";
  document.title = session ? `${session.id} · ${session.status} · terseterm` : "terseterm";

  if (shown && (shown.session.id !== id || shown.session.pid !== session?.pid)) {
    shown.terminal.close();
    shown.picture.close();
    shown = undefined;
  }
  if (!session) return;
  describe(session);
  if (!shown) currentRow()?.scrollIntoView({ block: "nearest", inline: "nearest" });
  shown ??= { session, terminal: new TerminalPane(session, mayAct), picture: new PicturePane(session, mayAct) };
  shown.session = session;
  shown.terminal.setDark(isDark());
  if (chosen) shown.terminal.focus();
}

function describe(session: ListedSession): void {
  const { id, status, notes, command, cwd, cols, rows, ended } = session;
  const texts = { name: id, status, notes: notes.join(" · "), command, cwd, size: `${cols}×${rows}` };
  for (const [element, text] of Object.entries(texts)) setText(byId(element), text);
  byId("identity").dataset.tone = toneOf(session);
  byId<HTMLButtonElement>("fit").disabled = ended || isReadOnly();
  document.body.classList.toggle("locked", ended || isReadOnly());
}

function showConnection(trouble: string): void {
  byId("connection").textContent = trouble;
  byId("connection").hidden = !trouble;
  document.body.classList.toggle("offline", trouble !== "");
}

/** A WebSocket doesn't say why it was refused, so a plain request asks. */
async function explainLoss(): Promise<void> {
  showConnection("Connection lost. Reconnecting… If the daemon has ended, “terseterm web” gives a new address.");
  const response = await fetch(".", { method: "HEAD" }).catch(() => undefined);
  if (response?.status !== 403) return;
  list.close();
  showConnection("This address has expired. “terseterm web” gives the new one.");
}

const list = new Channel("sessions", undefined, {
  event(event) {
    const opening = sessions === undefined;
    sessions = event.sessions;
    showConnection("");
    render(opening);
  },
  lost: explainLoss,
});

followPreferences(() => {
  notify("");
  render(false);
});
window.addEventListener("hashchange", () => render(true));
byId("terminal").addEventListener(
  "click",
  ({ target }) => target === byId("terminal-stage") && shown?.terminal.focus(),
);
byId("fit").addEventListener("click", () => {
  shown?.terminal.fitSession();
  shown?.terminal.focus();
});
// Tab belongs to the program, so the keyboard needs another way out.
window.addEventListener(
  "keydown",
  (event) => {
    if (event.key !== "F6" || !event.ctrlKey) return;
    event.preventDefault();
    event.stopPropagation();
    currentRow()?.focus();
  },
  { capture: true },
);
