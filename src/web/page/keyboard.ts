// Keeps the keyboard with the program, so that no key is dropped in silence after a click elsewhere on the page.

import { notify } from "./dom.ts";
import { currentRow } from "./session-list.ts";

const FIELD = "textarea, select, input:not([type=checkbox])";
/** They work the control that has the focus. */
const CONTROL_KEY = /^(Tab|Enter| )$/;
const NOT_A_KEY = /^(Alt|AltGraph|Control|Meta|Shift|CapsLock|F\d+)$/;

/** `focusKeys` gives the focus to the screen, and is false if none is shown. */
export function keepKeyboard(focusKeys: (chosen?: boolean) => boolean): void {
  const selecting = () => getSelection()?.isCollapsed === false;
  // `detail` is 0 where the keyboard made the click, and that person wants to stay where they are.
  window.addEventListener("click", ({ detail }) => {
    if (detail > 0 && !document.activeElement?.matches(FIELD) && !selecting()) focusKeys();
  });
  // A double click on a row or a button would select its text.
  window.addEventListener("mousedown", (event) => {
    if (event.detail > 1 && (event.target as Element).closest("nav, button, label")) event.preventDefault();
  });
  window.addEventListener("keydown", onKey, { capture: true });

  function onKey(event: KeyboardEvent): void {
    const { key, ctrlKey } = event;
    const target = event.target as Element;
    // Tab belongs to the program, so the keyboard needs another way out.
    if (key === "F6" && ctrlKey) {
      event.preventDefault();
      event.stopPropagation();
      currentRow()?.focus();
      return;
    }
    if (target.matches(FIELD) || NOT_A_KEY.test(key) || event.metaKey) return;
    if ((target !== document.body && CONTROL_KEY.test(key)) || (ctrlKey && key === "c" && selecting())) return;
    if (!focusKeys(false)) {
      if (key.length === 1 && (!ctrlKey || key === "c")) notify("That was not sent: click the screen to type into it.");
      return;
    }
    const again = new KeyboardEvent("keydown", event);
    if (document.activeElement?.dispatchEvent(again) === false) event.preventDefault();
  }
}
