// Tells a person who is not looking that a session needs them: in the tab's title and, if they ask, on the desktop.

import type { ListedSession } from "../messages.ts";
import { byId, notify } from "./dom.ts";
import { stored } from "./preferences.ts";
import { NEEDS } from "./session-list.ts";

const bell = byId("bell");
const keyOf = ({ pid, need }: ListedSession) => `${pid} ${need?.kind} ${need?.serial}`;
/** Failures that the person has looked at. A question stands until it is answered. */
let seen = new Set<string>();
let announced: Set<string> | undefined;

const notifies = () => "Notification" in window && Notification.permission === "granted" && stored("notify") === "true";

export function showAttention(sessions: ListedSession[], shown: ListedSession | undefined): void {
  const needy = sessions.filter(({ need }) => need);
  const inSight = (session: ListedSession) => session === shown && !document.hidden && document.hasFocus();
  seen = new Set(needy.filter((each) => seen.has(keyOf(each)) || inSight(each)).map(keyOf));
  const asking = needy.filter(({ need }) => need?.kind !== "failed");
  const waiting = [...asking, ...needy.filter((each) => !asking.includes(each) && !seen.has(keyOf(each)))];

  const headline = ({ id, need }: ListedSession) => `${need && NEEDS[need.kind]}: ${id}`;
  const alarm = waiting.length > 0 && `(${waiting.length}) ${waiting.slice(0, 3).map(headline).join(", ")}`;
  document.title = [alarm, shown?.id, shown?.status, "terseterm"].filter(Boolean).join(" · ");

  for (const session of waiting) {
    if (!announced || announced.has(keyOf(session)) || inSight(session) || !notifies()) continue;
    const notification = new Notification(headline(session), { body: session.need?.text, tag: session.id });
    notification.onclick = () => {
      location.hash = encodeURIComponent(session.id);
      window.focus();
    };
  }
  announced = new Set(needy.map(keyOf));
}

bell.hidden = !("Notification" in window);
bell.setAttribute("aria-pressed", String(notifies()));
bell.addEventListener("click", async () => {
  const wanted = !notifies();
  const granted = wanted && (await Notification.requestPermission()) === "granted";
  stored("notify", String(granted));
  bell.setAttribute("aria-pressed", String(granted));
  if (wanted && !granted) notify("The browser does not allow notifications from this page.");
  else notify(granted ? "You will be notified when a session needs you." : "Notifications are off.");
});
