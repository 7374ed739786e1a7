// Shows a session in the person's own terminal, passes their keys on, and leaves that terminal as it was.

import { callAction, type Engine } from "../daemon/engine.ts";
import type { Size } from "../log/history.ts";
import { LIMITS } from "../protocol/limits.ts";
import { stateText, statusLine } from "../reply/status.ts";
import type { ViewEvent } from "../session/viewer.ts";
import { Display } from "./display.ts";

const SIGNALS = ["SIGHUP", "SIGTERM", "SIGINT", "SIGQUIT"] as const;

/** Resolves with a status line, when the person detaches or the session ends. */
export async function attachTo(
  engine: Engine,
  id: string,
  { readOnly, detach }: { readOnly: boolean; detach: string },
): Promise<string> {
  const { stdin, stdout } = process;
  const leaving = new AbortController();
  const leave = () => leaving.abort();
  const display = new Display(engine);
  /** The session's size when we came, its size now, and the last one that we asked for. */
  let sizes: { first: Size; now: Size; asked?: Size } | undefined;
  const same = (a: Size, b: Size | undefined) => a.cols === b?.cols && a.rows === b.rows;
  // The session may end at any moment; the watch is what reports that.
  const resize = (size: Size) => callAction(engine, { action: "resize", id, ...size }).catch(() => {});
  const fit = () => {
    const size = ownSize();
    if (readOnly || !sizes || !size || same(size, sizes.now)) return;
    sizes.asked = sizes.now = size;
    void resize(size);
  };

  const onEvent = (event: ViewEvent) => {
    if (event.type === "output") display.write(event.text);
    if (event.type !== "screen") return;
    const size = { cols: event.cols, rows: event.rows };
    display.redraw(event.text);
    if (sizes) sizes.now = size;
    else {
      sizes = { first: size, now: size };
      fit();
    }
  };
  const onKeys = (text: string) => {
    const at = text.indexOf(detach);
    const keys = at < 0 ? text : text.slice(0, at);
    if (keys && !readOnly) {
      // Of several people, the screen fits the one who typed last.
      fit();
      engine.request("press", { id, text: keys }).catch(() => {});
    }
    if (at >= 0) leave();
  };

  const restore = () => display.restore();
  process.on("exit", restore);
  for (const signal of SIGNALS) process.on(signal, leave);
  stdin.setRawMode(true).setEncoding("utf8").on("data", onKeys).on("end", leave).on("error", leave);
  stdout.on("resize", fit).on("error", leave);
  try {
    const status = await engine.request("watch", { id }, { signal: leaving.signal, onEvent });
    return statusLine([status ? stateText(status) : "detached"]);
  } catch (error) {
    if (!leaving.signal.aborted) throw error;
    engine.throttle(false);
    // A person's large window would make every later screen cost the model more.
    if (sizes && same(sizes.now, sizes.asked)) await resize(sizes.first);
    return statusLine(["detached"]);
  } finally {
    engine.throttle(false);
    restore();
    stdin.off("data", onKeys).pause();
  }
}

function ownSize(): Size | undefined {
  const { columns, rows } = process.stdout;
  if (!columns || !rows) return undefined;
  return { cols: Math.max(LIMITS.cols.min, Math.min(LIMITS.cols.max, columns)), rows: Math.min(LIMITS.rows.max, rows) };
}
