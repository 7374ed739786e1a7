// The page's few helpers for the document. Text from a session only ever goes in through `textContent`.

const NOTICE_MS = 4000;

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element as T;
}

/** Leaves text that is already there alone, so that a selection in it survives. */
export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
  element.title = text;
}

/** Returns a function that turns something on, until it has not been called for `ms`. */
export function lingering(ms: number, show: (on: boolean) => void): (on?: boolean) => void {
  let timer: number | undefined;
  return (on = true) => {
    window.clearTimeout(timer);
    show(on);
    if (on) timer = window.setTimeout(show, ms, false);
  };
}

const showNotice = lingering(NOTICE_MS, (on) => {
  byId("notice").hidden = !on;
});

/** Empty text takes the notice away. */
export function notify(text: string): void {
  byId("notice").textContent = text;
  showNotice(text !== "");
}

export function add<Tag extends keyof HTMLElementTagNameMap>(parent: Element, tag: Tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  if (className) element.className = className;
  element.textContent = text;
  return element;
}
