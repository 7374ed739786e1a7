// The list of sessions. Rows are updated in place, so that neither a click nor the focus is lost to a change of state.

import { duration } from "../../protocol/timeline.ts";
import type { ListedSession } from "../messages.ts";
import { add, byId, setText } from "./dom.ts";

export const NEEDS = { password: "Password", blocked: "Blocked", failed: "Failed" } as const;

const nav = byId("sessions");
const headings = { live: document.createElement("h3"), ended: document.createElement("h3") };
const rows = new Map<string, ReturnType<typeof newRow>>();
let listed: ListedSession[] = [];

/** Which of the style sheet's colours goes with a session's state. */
export function toneOf({ ended, need, state }: ListedSession): string {
  if (need) return need.kind === "failed" ? "failed" : "asking";
  return ended ? "ended" : state === "running" ? "working" : "waiting";
}

function newRow(id: string) {
  const link = document.createElement("a");
  link.href = `#${encodeURIComponent(id)}`;
  setText(add(link, "strong"), id);
  const status = add(link, "span", "pill");
  const command = add(link, "code");
  const time = add(link, "time");
  const tags = add(link, "span", "tags");
  const [need, held, model] = [add(tags, "span", "need"), add(tags, "span", "held"), add(tags, "span", "model")];
  return { link, status, command, time, need, held, model };
}

function showTimes(): void {
  for (const { id, since } of listed) {
    const time = rows.get(id)?.time;
    if (time) setText(time, since === undefined ? "" : duration(Math.max(1000, Date.now() - since), true));
  }
}
window.setInterval(showTimes, 1000);

export function showList(sessions: ListedSession[], currentId: string | undefined): void {
  const links = (ended: boolean) =>
    sessions
      .filter((session) => session.ended === ended)
      .map((session) => {
        const { id, need, held } = session;
        const row = rows.get(id) ?? newRow(id);
        rows.set(id, row);
        setText(row.status, session.status);
        setText(row.command, session.running ?? session.command);
        setText(row.need, need ? NEEDS[need.kind] : "");
        row.need.title = need?.text ?? "";
        setText(row.held, held?.kind === "hold" ? "On hold" : held?.waiting ? "Half-typed line" : "");
        setText(row.model, session.model ? `Model ${session.model}` : "");
        row.link.dataset.tone = toneOf(session);
        if (id === currentId) row.link.setAttribute("aria-current", "page");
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
  listed = sessions;
  showTimes();
}

export const currentRow = () => nav.querySelector<HTMLElement>("[aria-current]");
