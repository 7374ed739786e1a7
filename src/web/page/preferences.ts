// The person's choices, such as theme and read-only, which outlast a reload and hold for all their tabs.

import { byId } from "./dom.ts";

/** Storage throws where the browser is set to keep nothing, and the choice then lasts for this visit. */
export function stored(name: string, value?: string): string | null {
  try {
    if (value !== undefined) localStorage.setItem(`terseterm.${name}`, value);
    return localStorage.getItem(`terseterm.${name}`);
  } catch {
    return null;
  }
}

const systemDark = matchMedia("(prefers-color-scheme: dark)");
const readOnlySwitch = byId<HTMLInputElement>("read-only");
let theme = stored("theme");

export const isDark = () => (theme ? theme === "dark" : systemDark.matches);
export const isReadOnly = () => readOnlySwitch.checked;

/** Calls `onChange` now, and whenever a choice changes. */
export function followPreferences(onChange: () => void): void {
  const apply = () => {
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    byId("theme").setAttribute("aria-pressed", String(isDark()));
    readOnlySwitch.setAttribute("aria-checked", String(isReadOnly()));
    onChange();
  };
  systemDark.addEventListener("change", apply);
  byId("theme").addEventListener("click", () => {
    // Choosing what the system has means following the system again.
    theme = isDark() !== systemDark.matches ? "" : isDark() ? "light" : "dark";
    stored("theme", theme);
    apply();
  });
  const load = () => {
    theme = stored("theme");
    readOnlySwitch.checked = stored("read-only") === "true";
    apply();
  };
  window.addEventListener("storage", load);
  readOnlySwitch.addEventListener("change", () => {
    stored("read-only", String(isReadOnly()));
    apply();
  });
  load();
}
