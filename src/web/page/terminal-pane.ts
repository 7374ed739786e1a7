// Shows one session in xterm.js at the session's own size, scaling the type to the window, and sends a person's keys.

import { Unicode11Addon } from "@xterm/addon-unicode11";
import { Terminal } from "@xterm/xterm";
import { LIMITS } from "../../protocol/limits.ts";
import type { ViewEvent } from "../../session/viewer.ts";
import type { ListedSession } from "../messages.ts";
import { Channel } from "./channel.ts";
import { byId, lingering, notify, setText } from "./dom.ts";
import { DARK, LIGHT } from "./palette.ts";

/**
 * The smallest shows 80 columns in a 390-pixel window. For want of height alone, type stays readable, and the pane
 * scrolls after the cursor.
 */
const FONT = { smallest: 7, readable: 11, fitted: 14, largest: 16, step: 0.25 };
/** The model types in an instant; the sign stays long enough to be seen. */
const TYPING_MS = 1500;
const TITLE_CHARS = 300;
/**
 * Reports of the focus and of a passing pointer: looking at a session must not act on it.
 * Queries, which xterm.js would answer, never reach the page.
 */
const NOT_TYPED = /^\x1b\[([IO]|<(35|39|43|47|51|55|59|63);\d+;\d+M|M[CGKOSW[_]..)$/;

const stage = byId("terminal-stage");
const showTyping = lingering(TYPING_MS, (on) => {
  byId("typing").hidden = !on;
  document.body.classList.toggle("model-typing", on);
});

export class TerminalPane {
  readonly #channel: Channel<"terminal">;
  #frame: number | undefined;
  readonly #resizes = new ResizeObserver(() => this.#scale());
  readonly #terminal = new Terminal({
    allowProposedApi: true,
    fontFamily: getComputedStyle(stage).getPropertyValue("--mono"),
    scrollback: LIMITS.scrollbackRows,
    logLevel: "off",
  });

  /** `mayAct` says whether input is allowed now, and tells the person if it is not. */
  constructor(session: ListedSession, mayAct: () => boolean) {
    const terminal = this.#terminal;
    terminal.loadAddon(new Unicode11Addon());
    terminal.unicode.activeVersion = "11";
    terminal.resize(session.cols, session.rows);
    terminal.open(stage);
    setText(byId("title"), "Terminal");
    this.#channel = new Channel("terminal", session, { event: (event, drawn) => this.#show(event, drawn) });
    this.#resizes.observe(stage, { box: "border-box" });

    const press = (text: string) => {
      if (NOT_TYPED.test(text) || !mayAct()) return;
      if (new Blob([text]).size > LIMITS.dataBytes) notify("That is over the limit of 1 MiB, and was not sent.");
      else this.#channel.send({ type: "press", text });
    };
    terminal.onData(press);
    terminal.onCursorMove(() => {
      this.#frame ??= requestAnimationFrame(() => this.#revealCursor());
    });
    // The oldest mouse protocol, whose bytes beyond column 95 are no text.
    terminal.onBinary((bytes) => /^[\x00-\x7f]*$/.test(bytes) && press(bytes));
    terminal.onTitleChange((title) => setText(byId("title"), title.slice(0, TITLE_CHARS) || "Terminal"));
    terminal.attachCustomKeyEventHandler((event) => {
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
    // Programs are told that the background is dark, and choose their colours for that.
    this.#terminal.options.minimumContrastRatio = dark ? 1 : 4.5;
  }

  focus(): void {
    this.#terminal.focus();
  }

  /** The only thing that resizes the session. */
  fitSession(): void {
    const { cols, rows, options } = this.#terminal;
    options.fontSize = FONT.fitted;
    const { across, down } = this.#room();
    const clamp = (count: number, { min, max }: { min: number; max: number }) =>
      Math.max(min, Math.min(max, Math.floor(count)));
    this.#channel.send({
      type: "resize",
      cols: clamp(cols * across, LIMITS.cols),
      rows: clamp(rows * down, LIMITS.rows),
    });
    this.#scale();
  }

  close(): void {
    this.#channel.close();
    this.#resizes.disconnect();
    cancelAnimationFrame(this.#frame ?? 0);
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
        this.#scale();
      });
    }
    if ("text" in event) terminal.write(event.text, drawn);
  }

  /** How many times the screen, as it is drawn now, goes into the pane. */
  #room(): { across: number; down: number } {
    const whole = this.#terminal.element;
    const screen = whole?.querySelector<HTMLElement>(".xterm-screen");
    if (!whole || !screen?.offsetWidth) return { across: 1, down: 1 };
    const scrollBar = whole.offsetWidth - screen.offsetWidth;
    return {
      across: (stage.clientWidth - scrollBar) / screen.offsetWidth,
      down: stage.offsetHeight / screen.offsetHeight,
    };
  }

  #scale(): void {
    const { options } = this.#terminal;
    const largestThatFits = () => {
      const size = options.fontSize ?? FONT.fitted;
      const { across, down } = this.#room();
      return Math.min(FONT.largest, size * across, Math.max(FONT.readable, size * down));
    };
    // Cells are whole pixels high, so the estimate starts a little large and steps down.
    const estimate = Math.max(FONT.smallest, Math.min(FONT.largest, Math.ceil(largestThatFits()) + 1));
    for (let size = estimate; size >= FONT.smallest; size -= FONT.step) {
      options.fontSize = size;
      if (size <= largestThatFits()) break;
    }
    this.#revealCursor();
  }

  #revealCursor(): void {
    this.#frame = undefined;
    const { rows, buffer } = this.#terminal;
    const rowHeight = stage.scrollHeight / rows;
    const top = buffer.active.cursorY * rowHeight;
    stage.scrollTop = Math.max(top + rowHeight - stage.clientHeight, Math.min(top, stage.scrollTop));
  }
}
