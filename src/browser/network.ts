// Knows which requests, socket messages and downloads a reply should still wait for.

import type { BrowserContext, Page, Request } from "playwright-core";
import { relativeUrl } from "./text.ts";

/** Kinds of request whose answer can change the page's text. Event streams and media never end. */
const AWAITED = /^(document|script|stylesheet|xhr|fetch)$/;
/** A socket message need not get an answer, so one is expected only for this long. */
const SOCKET_ANSWER_MS = 1000;

/** Undefined for a service worker's request, and for the first one of a tab that is still opening. */
export function pageOf(request: Request): Page | undefined {
  try {
    return request.frame().page();
  } catch {
    return undefined;
  }
}

export class Network {
  lastEvent = 0;
  readonly downloads = new Set<{ name: string }>();
  private readonly requests = new Map<Request, number>();
  private socketSentAt = 0;
  private since = 0;

  constructor(context: BrowserContext) {
    context.on("request", (request) => {
      if (AWAITED.test(request.resourceType())) this.requests.set(request, Date.now());
    });
    const finish = (request: Request) => {
      if (this.requests.delete(request)) this.lastEvent = Date.now();
    };
    context.on("requestfinished", finish).on("requestfailed", finish);
  }

  watch(page: Page): void {
    page.on("websocket", (socket) => {
      const sent = () => (this.socketSentAt = Date.now());
      const answered = () => {
        if (this.socketSentAt) this.lastEvent = Date.now();
        this.socketSentAt = 0;
      };
      sent();
      socket.on("framesent", sent).on("framereceived", answered).on("close", answered);
    });
    // A request gets no last event when its document goes away.
    const forget = (gone: (request: Request) => boolean) => {
      for (const request of this.requests.keys())
        if (pageOf(request) === page && gone(request)) this.requests.delete(request);
    };
    page.on("close", () => forget(() => true));
    page.on("framedetached", (frame) => forget((request) => request.frame() === frame));
    page.on("response", (response) => {
      const loaded = response.request();
      const replaces =
        loaded.isNavigationRequest() && response.status() !== 204 && !response.headers()["content-disposition"];
      if (replaces) forget((request) => request !== loaded && request.frame() === loaded.frame());
    });
  }

  /** From now on only new requests count: an older one was reported already, and may be a long poll. */
  begin(): void {
    this.since = Date.now();
  }

  /** The URL that the tab is on its way to. Until that answers, the tab can't be read. */
  destination(page: Page): string | undefined {
    const leaving = (request: Request) =>
      request.isNavigationRequest() && pageOf(request) === page && request.frame() === page.mainFrame();
    return [...this.requests.keys()].find((request) => leaving(request) && request.timing().responseStart < 0)?.url();
  }

  /** Names one thing that is outstanding. */
  pending(page: Page): string | undefined {
    for (const [request, started] of this.requests) {
      if (started >= this.since && (pageOf(request) ?? page) === page) return relativeUrl(request.url(), page.url());
    }
    for (const { name } of this.downloads) return name;
    const asked = this.socketSentAt >= this.since && Date.now() - this.socketSentAt < SOCKET_ANSWER_MS;
    return asked ? "over a WebSocket" : undefined;
  }
}
