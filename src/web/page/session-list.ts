// The list of sessions. Rows are updated in place, so that neither a click nor the focus is lost to a change of state.

import type { ListedSession } from "../messages.ts";
import { byId, setText } from "./dom.ts";

const nav = byId("sessions");
const headings = { live: document.createElement("h3"), ended: document.createElement("h3") };
const rows = new Map<string, ReturnType<typeof newRow>>();

/** Which of the style sheet's colours goes with a session's state. */
export function toneOf({ ended, failed, state }: ListedSession): string {
  if (ended) return failed ? "failed" : "ended";
  return state === "running" ? "working" : "waiting";
}

function newRow(id: string) {
  const link = document.createElement("a");
  const name = link.appendChild(document.createElement("strong"));
  const status = link.appendChild(document.createElement("span"));
  const command = link.appendChild(document.createElement("code"));
  link.href = `#${encodeURIComponent(id)}`;
  status.className = "pill";
  setText(name, id);
  return { link, status, command };
}

export function showList(sessions: ListedSession[], currentId: string | undefined): void {
  const links = (ended: boolean) =>
    sessions
      .filter((session) => session.ended === ended)
      .map((session) => {
        const row = rows.get(session.id) ?? newRow(session.id);
        rows.set(session.id, row);
        setText(row.status, session.status);
        setText(row.command, session.command);
        row.link.dataset.tone = toneOf(session);
        if (session.id === currentId) row.link.setAttribute("aria-current", "page");
        else row.link.removeAttribute("aria-current");
        return row.link;
      });
  const [live, ended] = [links(false), links(true)];
  headings.live.textContent = `Live · ${live.length}`;
  headings.ended.textContent = "Ended";
  const wanted = [headings.live, ...live, ...(ended.length > 0 ? [headings.ended, ...ended] : [])];

  for (const [id, { link }] of rows) if (!wanted.includes(link)) rows.delete(id);
  for (const child of [...nav.children]) if (!wanted.some((kept) => kept === child)) child.remove();
  for (const [n, element] of wanted.entries()) {
    if (nav.children[n] !== element) nav.insertBefore(element, nav.children[n] ?? null);
  }
}

export const currentRow = () => nav.querySelector<HTMLElement>("[aria-current]");
