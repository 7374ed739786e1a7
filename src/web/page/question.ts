// Shows over the live page what its browser asks in a window of its own: a dialog, or the list of a <select>.

import type { FeedAnswer, FeedQuestion } from "../../protocol/feed.ts";
import { byId } from "./dom.ts";

const box = byId("question");
const value = byId<HTMLInputElement>("question-value");
const list = byId<HTMLSelectElement>("question-options");
const LIST_ROWS = 8;

let open: FeedQuestion | undefined;

export const isAsking = () => open !== undefined;

export function focusQuestion(): void {
  (open?.kind === "select" ? list : open?.kind === "prompt" ? value : byId("question-ok")).focus();
}

export function showQuestion(question: FeedQuestion | undefined): void {
  if (question?.id === open?.id) return;
  const hadKeys = byId("picture").contains(document.activeElement);
  open = question;
  box.hidden = !question;
  if (question) {
    const { kind, text, options } = question;
    byId("question-text").textContent = kind === "select" ? "Choose one" : text;
    byId("question-cancel").hidden = kind === "alert";
    value.hidden = kind !== "prompt";
    value.value = question.value;
    list.hidden = kind !== "select";
    list.size = Math.max(2, Math.min(LIST_ROWS, options.length));
    list.replaceChildren(
      ...options.map(({ text, selected, disabled = false }) =>
        Object.assign(new Option(text, "", false, selected), { disabled }),
      ),
    );
  }
  if (hadKeys && question) focusQuestion();
  else if (hadKeys) byId("page-keys").focus({ preventScroll: true });
}

export function forwardAnswers(send: (answer: FeedAnswer) => void, signal: AbortSignal): void {
  const answer = (accept: boolean, event: Event) => {
    event.preventDefault();
    const option = list.selectedIndex < 0 ? undefined : list.selectedIndex;
    if (open) send({ type: "answer", id: open.id, accept, text: value.value, option });
  };
  const onKey = (event: KeyboardEvent) => {
    if (event.key === "Escape") answer(false, event);
    else if (event.key === "Enter" && event.target === list) answer(true, event);
  };
  box.addEventListener("submit", (event) => answer(true, event), { signal });
  box.addEventListener("keydown", onKey, { signal });
  list.addEventListener(
    "click",
    (event) => (event.target as Element).matches("option:enabled") && answer(true, event),
    { signal },
  );
  byId("question-cancel").addEventListener("click", (event) => answer(false, event), { signal });
}
