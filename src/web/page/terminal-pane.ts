// Shows one session in xterm.js at the session's own size, and sends a person's keys.

import { Terminal } from "@xterm/xterm";
import { LIMITS } from "../../protocol/limits.ts";
import type { ViewEvent } from "../../session/viewer.ts";
import { useWidths } from "../../terminal/width.ts";
import type { ListedSession } from "../messages.ts";
import { Channel } from "./channel.ts";
import { byId, lingering, notify, setText } from "./dom.ts";
import { DARK, LIGHT } from "./palette.ts";
import { fittingSize, revealCursor, scale } from "./terminal-scale.ts";

/** The model types in an instant; the sign stays long enough to be seen. */
const TYPING_MS = 1500;
const TITLE_CHARS = 300;
/**
 * Reports of the focus and of a passing pointer: looking at a session must not act on it.
 * Queries, which xterm.js would answer, never reach the page.
 */
const NOT_TYPED = /^\x1b\[([IO]|<(35|39|43|47|51|55|59|63);\d+;\d+M|M[CGKOSW[_]..)$/;

/** There Cmd+V pastes, so Ctrl+V is free for the program. */
const MAC = /Mac|iP/.test(navigator.platform);

const stage = byId("terminal-stage");
const showTyping = lingering(TYPING_MS, (on) => {
  byId("typing").hidden = !on;
  document.body.classList.toggle("model-typing", on);
});

export class TerminalPane {
  readonly #channel: Channel<"terminal">;
  #fit: { cols: number; rows: number } | undefined;
  /** When the person last typed here. */
  typedAt = Number.NEGATIVE_INFINITY;
  readonly #resizes = new ResizeObserver(() => scale(this.#terminal));
  readonly #terminal = new Terminal({
    allowProposedApi: true,
    fontFamily: getComputedStyle(stage).getPropertyValue("--mono"),
    scrollback: LIMITS.scrollbackRows,
    logLevel: "off",
    // Programs choose colours for a background that they can only guess.
    minimumContrastRatio: 4.5,
  });

  /** `mayAct` says whether input is allowed now, and tells the person if it is not. */
  constructor(session: ListedSession, mayAct: () => boolean) {
    const terminal = this.#terminal;
    useWidths(terminal);
    if (session.windowsPty) terminal.options.windowsPty = session.windowsPty;
    terminal.resize(session.cols, session.rows);
    terminal.open(stage);
    setText(byId("title"), "Terminal");
    this.#channel = new Channel("terminal", session, {
      event: (event, drawn) => this.#show(event, drawn),
      found: () => this.#fit && this.#channel.send({ type: "resize", ...this.#fit }),
    });
    byId("fit").setAttribute("aria-pressed", "false");
    this.#resizes.observe(stage, { box: "border-box" });

    const press = (text: string) => {
      if (NOT_TYPED.test(text) || !mayAct()) return;
      this.typedAt = performance.now();
      if (new Blob([text]).size > LIMITS.dataBytes) notify("That is over the limit of 1 MiB, and was not sent.");
      else this.#channel.send({ type: "press", text });
    };
    terminal.onData(press);
    let moved = false;
    terminal.onCursorMove(() => {
      moved = true;
    });
    terminal.onRender(() => {
      if (moved) revealCursor(terminal);
      moved = false;
    });
    terminal.buffer.onBufferChange(() => scale(terminal));
    // xterm.js would turn the wheel into arrow keys for a full-screen program that has not asked for the mouse.
    terminal.attachCustomWheelEventHandler(
      () => terminal.buffer.active.type === "normal" || terminal.modes.mouseTrackingMode !== "none",
    );
    // The oldest mouse protocol, whose bytes beyond column 95 are no text.
    terminal.onBinary((bytes) => /^[\x00-\x7f]*$/.test(bytes) && press(bytes));
    terminal.onTitleChange((title) => setText(byId("title"), title.slice(0, TITLE_CHARS) || "Terminal"));
    terminal.attachCustomKeyEventHandler((event) => {
      // Left alone, the browser pastes.
      if (event.ctrlKey && !event.altKey && event.key.toLowerCase() === "v" && !MAC) return false;
      const copies = event.ctrlKey && event.key.toLowerCase() === "c" && terminal.hasSelection();
      if (!copies || event.type !== "keydown") return true;
      event.preventDefault();
      // With the selection gone, the next Ctrl+C interrupts.
      void navigator.clipboard.writeText(terminal.getSelection()).then(() => notify("Copied."));
      terminal.clearSelection();
      return false;
    });
  }

  setDark(dark: boolean): void {
    this.#terminal.options.theme = dark ? DARK : LIGHT;
  }

  focus(): void {
    this.#terminal.focus();
  }

  /** The only thing on the page that resizes the session. It lasts while this pane is open. */
  toggleFit(): void {
    this.#fit = this.#fit ? undefined : fittingSize(this.#terminal);
    byId("fit").setAttribute("aria-pressed", String(this.#fit !== undefined));
    this.#channel.send(this.#fit ? { type: "resize", ...this.#fit } : { type: "unfit" });
  }

  close(): void {
    this.#channel.close();
    this.#resizes.disconnect();
    this.#terminal.dispose();
    showTyping(false);
  }

  #show(event: ViewEvent, drawn: () => void): void {
    const terminal = this.#terminal;
    if (event.type === "typed" && event.by === "model") showTyping();
    if (event.type === "screen") {
      // Through the stream, so that it comes after the output that is still waiting to be drawn.
      terminal.write("\x1bc\x1b[?25h", () => {
        terminal.resize(event.cols, event.rows);
        scale(this.#terminal);
      });
    }
    if ("text" in event) terminal.write(event.text, drawn);
  }
}
