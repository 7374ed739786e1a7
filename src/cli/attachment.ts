// Shows a session in the person's own terminal, passes their keys on, and leaves that terminal as it was.

import type { Engine } from "../engine/engine.ts";
import { MARKER } from "../os/shell/environment.ts";
import type { Status } from "../protocol/results.ts";
import { stateText, statusLine } from "../reply/status.ts";
import type { ViewEvent } from "../session/viewer.ts";
import { Display, windowSize } from "./display.ts";

export interface AttachOptions {
  readOnly: boolean;
  /** The bytes of the key that detaches, and its name. */
  detach: string;
  detachKey: string;
}

const SIGNALS = ["SIGHUP", "SIGTERM", "SIGINT", "SIGQUIT"] as const;
/** Output of this size can keep a slow terminal busy for a noticeable time. */
const LARGE_CHARS = 4096;

/** Resolves with a status line, when the person detaches or the session ends. */
export async function attachTo(engine: Engine, id: string, options: AttachOptions): Promise<string> {
  const { readOnly, detach, detachKey } = options;
  const { stdin, stdout } = process;
  const display = new Display(`${id} (${readOnly ? "read-only; " : ""}${detachKey} detaches)`);
  let watching: AbortController | undefined;
  /** A fresh screen has been asked for, and has not come yet. */
  let asking = false;
  let end = { resolve: (_status?: Status) => {}, reject: (_error: unknown) => {} };
  const ended = new Promise<Status | undefined>((resolve, reject) => {
    end = { resolve, reject };
  });
  const leave = () => end.resolve();

  const onEvent = (event: ViewEvent) => {
    if (event.type === "typed") return;
    if (event.type === "output") display.write(event.text);
    else {
      asking = false;
      display.redraw(event.text, event);
    }
    if (event.text.length < LARGE_CHARS && !stdout.writableNeedDrain) return;
    // Lets the person's keys in between, or Ctrl+C would queue behind a flood.
    engine.throttle(true);
    stdout.write("", () => setImmediate(() => engine.throttle(false)));
  };
  /** Each watch starts with the screen, and fits the session to this window. The last one goes only after that. */
  const watch = () => {
    const last = watching;
    watching = new AbortController();
    const { signal } = watching;
    asking = true;
    const params = { id, size: readOnly ? undefined : windowSize(), scrollback: !last, inside: process.env[MARKER] };
    engine
      .request("watch", params, { signal, onEvent })
      .then(end.resolve, (error) => signal.aborted || end.reject(error));
    last?.abort();
  };
  const onKeys = (text: string) => {
    const at = text.indexOf(detach);
    const keys = at < 0 ? text : text.slice(0, at);
    if (keys && !readOnly) {
      // Of several people, the screen fits the one who typed last.
      if (!display.fits && !asking) watch();
      // The session may end at any moment; the watch is what reports that.
      engine.request("press", { id, text: keys }).catch(() => {});
    }
    if (at >= 0) leave();
  };

  const restore = () => display.restore();
  process.on("exit", restore);
  for (const signal of SIGNALS) process.on(signal, leave);
  stdin.setRawMode(true).setEncoding("utf8").on("data", onKeys).on("end", leave).on("error", leave);
  stdout.on("resize", watch).on("error", leave);
  watch();
  try {
    const status = await ended;
    return statusLine([status ? stateText(status) : "detached"]);
  } finally {
    stdout.off("resize", watch);
    watching?.abort();
    engine.throttle(false);
    stdin.off("data", onKeys).pause();
    restore();
  }
}
