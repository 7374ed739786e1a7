// Hears where each real click lands, in any frame, whether a command made it or a person at the browser's window.

import type { BrowserContext } from "playwright-core";

export interface Landing {
  time: number;
  /** In the tab's viewport. */
  x: number;
  y: number;
}

const BINDING = "__tersetermClick";

// A popup's first document takes over the window of the empty one before it, so this can run twice in one window.
const LISTENER = `(() => {
  const tell = window.${BINDING}, now = Date.now;
  delete window.${BINDING};
  if (tell) addEventListener("pointerdown", (event) => event.isTrusted && tell(now(), event.clientX, event.clientY), true);
})()`;

export async function hearClicks(context: BrowserContext, onClick: (landing: Landing) => void): Promise<void> {
  await context.exposeBinding(BINDING, async ({ frame }, time, x, y) => {
    // A page can call this with anything.
    if (![x, y, time - Date.now()].every((value) => typeof value === "number" && Math.abs(value) < 30_000)) return;
    const element = frame.parentFrame() && (await frame.frameElement().catch(() => undefined));
    const box = element ? await element.boundingBox().catch(() => null) : undefined;
    element?.dispose().catch(() => {});
    if (element === null || box) onClick({ time: Number(time), x: x + (box?.x ?? 0), y: y + (box?.y ?? 0) });
  });
  await context.addInitScript(LISTENER);
}
