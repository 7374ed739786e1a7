// The script that runs in every frame to tell whether the page is still reacting to a command.
// It is text, because it runs in the page as written and no compiler helper may get into it.

import type { Frame } from "playwright-core";

export interface Activity {
  /** Since the last change to the content, in milliseconds. */
  calm: number;
  /** Until the first timer that this command started is due, or null. */
  timer: number | null;
  /** The document is being parsed, or a finite animation that this command started is running. */
  busy: boolean;
}

const SELF = 'window[Symbol.for("terseterm")]';

// Clocks and polls must not hold up every command. A timer is background if one with the same delay and code was
// alive between commands, unless an input event starts it; a node is if it has been changing since before the command.
export const WATCHER = `(() => {
  // A popup's first document takes over the window of the empty one before it.
  if (${SELF}) return ${SELF}.observe(document);
  const now = performance.now.bind(performance);
  const timers = new Map();
  const streaks = new WeakMap();
  const invalid = new Set();
  let background = new Set();
  let began = 0, changed = 0, idle = false;

  for (const [set, clear, repeats] of [["setTimeout", "clearTimeout", false], ["setInterval", "clearInterval", true]]) {
    window[set] = new Proxy(window[set], {
      apply(start, _, [callback, wait, ...rest]) {
        if (typeof callback !== "function") return start.call(window, callback, wait, ...rest);
        const delay = Number(wait) || 0;
        const kind = delay + Function.prototype.toString.call(callback).slice(0, 200);
        if (idle && background.size < 1000) background.add(kind);
        const input = window.event instanceof UIEvent || /^(input|change|submit)$/.test(window.event?.type);
        const timer = { kind, due: now() + delay, counts: !idle && (input || !background.has(kind)) };
        const id = start.call(window, function (...values) {
          if (repeats) timer.due = now() + delay;
          else timers.delete(id);
          if (timer.counts && delay > 50) changed = now();
          return callback.apply(this, values);
        }, wait, ...rest);
        timers.set(id, timer);
        return id;
      },
    });
    window[clear] = new Proxy(window[clear], {
      apply: (stop, _, [id]) => (timers.delete(id), stop.call(window, id)),
    });
  }

  const observer = new MutationObserver((records) => {
    const time = now();
    for (const { target, attributeName } of records) {
      if (attributeName === "style") continue;
      const last = streaks.get(target);
      const since = last && time - last.time < 250 ? last.since : time;
      streaks.set(target, { since, time });
      if (since > began - 500) changed = time;
    }
  });
  const observe = (root) => {
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
    root.addEventListener("invalid", ({ target }) => {
      const label = target.labels?.[0]?.innerText.trim() || target.ariaLabel || target.placeholder || target.name;
      if (!idle) invalid.add((label ? label + ": " : "") + target.validationMessage);
    }, true);
    return root;
  };
  observe(document);
  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply: (attach, host, values) => observe(attach.apply(host, values)),
  });

  Object.defineProperty(window, Symbol.for("terseterm"), { value: {
    observe,
    resume() {
      for (const timer of timers.values()) if (!timer.counts) background.add(timer.kind);
      idle = false;
    },
    begin() {
      for (const timer of timers.values()) background.add(timer.kind), timer.counts = false;
      began = now();
      idle = false;
    },
    activity() {
      // The whole page is read, not only the part in view, so its frames have to load.
      for (const frame of document.querySelectorAll("iframe[loading=lazy]")) frame.loading = "eager", changed = now();
      const due = [...timers.values()].reduce((first, t) => (t.counts ? Math.min(first, t.due) : first), Infinity);
      const moving = document.getAnimations().some((animation) =>
        animation.playState === "running" && (animation.startTime ?? now()) >= began - 50 &&
        animation.effect?.getComputedTiming().endTime <= 1000);
      return {
        calm: now() - changed,
        timer: due === Infinity ? null : Math.max(0, due - now()),
        busy: moving || document.readyState === "loading",
      };
    },
    end() {
      idle = true;
      background = new Set();
      const messages = [...invalid];
      invalid.clear();
      return messages;
    },
  } });
})()`;

/** From now on, what the frame starts is a reaction to the command. */
export const begin = (frame: Frame) => frame.evaluate<void>(`${SELF}?.begin()`);

/** Goes on with the command before: what that started still counts, and so does what follows from it. */
export const resume = (frame: Frame) => frame.evaluate<void>(`${SELF}?.resume()`);

export const activity = (frame: Frame) => frame.evaluate<Activity | undefined>(`${SELF}?.activity()`);

/** Returns the messages of form fields that the browser refused, which it shows outside the page. */
export const end = (frame: Frame) => frame.evaluate<string[] | undefined>(`${SELF}?.end()`);
