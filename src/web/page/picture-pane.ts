// Shows a session's picture feed, such as a browser's live page, for as long as it offers one.

import type { FeedClick, FeedFrame } from "../../protocol/feed.ts";
import type { ListedSession } from "../messages.ts";
import { Channel } from "./channel.ts";
import { byId, setText } from "./dom.ts";
import { forwardInput } from "./picture-input.ts";
import { focusQuestion, forwardAnswers, isAsking, showQuestion } from "./question.ts";

const pane = byId("picture");
const surface = byId("surface");
const image = byId<HTMLImageElement>("frame");

export class PicturePane {
  readonly #session: ListedSession;
  readonly #closing = new AbortController();
  readonly #onShown: () => void;
  #channel: Channel<"picture"> | undefined;
  #size = { width: 1, height: 1 };

  constructor(session: ListedSession, mayAct: (quietly?: boolean) => boolean, onShown: () => void) {
    const { signal } = this.#closing;
    this.#session = session;
    this.#onShown = onShown;
    forwardAnswers((answer) => mayAct() && this.#channel?.send(answer), signal);
    forwardInput({ size: () => this.#size, mayAct, send: (input) => this.#channel?.send(input), signal });
    document.addEventListener("visibilitychange", () => this.#connect(), { signal });
    this.#connect();
  }

  focus(): void {
    if (isAsking()) focusQuestion();
    else byId("page-keys").focus({ preventScroll: true });
  }

  close(): void {
    this.#closing.abort();
    this.#channel?.close();
    hide();
  }

  /** Nothing is filmed for a tab that nobody is looking at. */
  #connect(): void {
    this.#channel?.close();
    if (document.hidden) return;
    this.#channel = new Channel("picture", this.#session, {
      event: (event, drawn) => {
        if (event.type === "frame") this.#draw(event).then(drawn, drawn);
        else if (event.type === "click") this.#mark(event);
        else hide();
      },
    });
  }

  #draw({ jpeg, width, height, url, title, question }: FeedFrame): Promise<void> {
    this.#size = { width, height };
    surface.style.setProperty("--ratio", String(width / height));
    surface.style.setProperty("--width", `${width}px`);
    setText(byId("page-title"), title);
    setText(byId("page-url"), url);
    image.src = `data:image/jpeg;base64,${jpeg}`;
    if (pane.hidden) {
      pane.hidden = false;
      this.#onShown();
    }
    showQuestion(question);
    return image.decode();
  }

  #mark({ x, y, by }: FeedClick): void {
    if (pane.hidden) return;
    const ring = surface.appendChild(document.createElement("span"));
    ring.className = "click";
    ring.dataset.by = by;
    ring.style.left = `${(100 * x) / this.#size.width}%`;
    ring.style.top = `${(100 * y) / this.#size.height}%`;
    ring.addEventListener("animationend", () => ring.remove());
  }
}

function hide(): void {
  pane.hidden = true;
  showQuestion(undefined);
  image.removeAttribute("src");
  for (const ring of surface.querySelectorAll(".click")) ring.remove();
}
