// The page's entry: follows the list of sessions, and shows the one that the address names.

import type { ListedSession } from "../messages.ts";
import { showAttention } from "./attention.ts";
import { Channel } from "./channel.ts";
import { Controls } from "./controls.ts";
import { byId, notify } from "./dom.ts";
import { keepKeyboard } from "./keyboard.ts";
import { followPreferences, isDark, isReadOnly } from "./preferences.ts";
import { currentRow, showList } from "./session-list.ts";
import { SessionView } from "./session-view.ts";

let sessions: ListedSession[] | undefined;
let shown: SessionView | undefined;
/** What this page held when its connection was lost. */
let heldBefore: ListedSession[] = [];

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
  showAttention(sessions, session);
  byId("session").hidden = !session;
  byId("empty").hidden = session !== undefined;
  byId("empty-title").textContent = id ? `No session “${id}”` : "No sessions yet";

  if (shown && (shown.session.id !== id || shown.session.pid !== session?.pid)) {
    shown.close();
    shown = undefined;
  }
  if (!session) return;
  if (!shown) currentRow()?.scrollIntoView({ block: "nearest", inline: "nearest" });
  const locked = session.ended || isReadOnly();
  document.body.classList.toggle("locked", locked);
  controls.show(session, locked);
  shown ??= new SessionView(session, mayAct);
  shown.describe(session);
  shown.terminal.setDark(isDark());
  if (chosen) shown.focusKeys();
}

function showConnection(trouble: string): void {
  byId("connection").textContent = trouble;
  byId("connection").hidden = !trouble;
  document.body.classList.toggle("offline", trouble !== "");
}

/** A WebSocket doesn't say why it was refused, so a plain request asks. */
async function explainLoss(): Promise<void> {
  heldBefore = sessions?.filter(({ held }) => held?.kind === "hold" && held.mine) ?? [];
  showConnection(
    "Connection lost: keys are not sent. Reconnecting… If the daemon has ended, “terseterm web” gives a new address.",
  );
  const response = await fetch(".", { method: "HEAD" }).catch(() => undefined);
  if (response?.status !== 403) return;
  list.close();
  showConnection("This address has expired. “terseterm web” gives the new one.");
}

const list: Channel<"sessions"> = new Channel("sessions", undefined, {
  event(event) {
    const opening = sessions === undefined;
    sessions = event.sessions;
    render(opening);
  },
  found() {
    showConnection("");
    for (const { id, pid, held } of heldBefore.splice(0))
      list.send({ type: "hold", id, pid, message: held?.message ?? "" });
  },
  lost: explainLoss,
});

const focusKeys = (chosen = true) => shown?.focusKeys(chosen) ?? false;
const controls = new Controls((input) => list.send(input), mayAct, focusKeys);
keepKeyboard(focusKeys);
followPreferences(() => {
  notify("");
  render(false);
});
window.addEventListener("hashchange", () => render(true));
window.addEventListener("focus", () => render(false));
