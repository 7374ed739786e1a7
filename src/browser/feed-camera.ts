// Films one tab for the picture feed, through the browser's screencast, which sends a frame only when it repaints.

import type { CDPSession, Page } from "playwright-core";
import { FEED_LIMITS, type FeedFrame } from "../protocol/feed.ts";
import { shorten } from "./text.ts";

/** Small text is still sharp, at about 60 KB a frame. */
const SCREENCAST = { format: "jpeg", quality: 80, maxWidth: 2560, maxHeight: 1600 } as const;
/** 25 frames a second. */
const FRAME_MS = 40;
/** The browser drops frames that come while it is busy, even the last of a burst. After this calm we ask again. */
const RETAKE_MS = 300;
/** A title or an address can change with no repaint. */
const LABEL_MS = 500;

type Picture = Pick<FeedFrame, "jpeg" | "width" | "height" | "time">;

/** Films until the returned function is called. The caller then detaches `cdp`. */
export function film(page: Page, cdp: CDPSession, onFrame: (frame: FeedFrame) => void): () => void {
  let picture: Picture | undefined;
  let sent: FeedFrame | undefined;
  let title = "";
  let stopped = false;
  let pause: NodeJS.Timeout | undefined;
  let retake: NodeJS.Timeout | undefined;
  // Every call fails once the tab has closed, and some do while it is between pages.
  const ignore = () => {};

  const publish = () => {
    if (!picture || pause || stopped) return;
    const url = shorten(page.url(), FEED_LIMITS.labelChars);
    const repainted = sent?.jpeg !== picture.jpeg;
    if (!repainted && sent?.url === url && sent.title === title) return;
    sent = { type: "frame", ...picture, time: repainted ? picture.time : Date.now(), url, title };
    onFrame(sent);
    pause = setTimeout(() => {
      pause = undefined;
      publish();
    }, FRAME_MS);
  };
  const take = () => {
    cdp.send("Page.stopScreencast").catch(ignore);
    cdp.send("Page.startScreencast", SCREENCAST).catch(takeSoon);
  };
  // Also after a refusal, which is what a tab gives while it is between pages.
  const takeSoon = () => {
    clearTimeout(retake);
    if (!stopped) retake = setTimeout(take, RETAKE_MS);
  };
  // The history is the browser's own, so it answers even when the page hangs.
  const label = async () => {
    const history = await cdp.send("Page.getNavigationHistory").catch(ignore);
    title = shorten(history?.entries[history.currentIndex]?.title ?? title, FEED_LIMITS.labelChars);
    publish();
  };
  const labels = setInterval(label, LABEL_MS);

  cdp.on("Page.screencastFrame", ({ data, metadata, sessionId }) => {
    cdp.send("Page.screencastFrameAck", { sessionId }).catch(ignore);
    if (stopped || data === picture?.jpeg) return;
    const [width, height] = [Math.round(metadata.deviceWidth), Math.round(metadata.deviceHeight)];
    if (width < 1 || height < 1) return;
    picture = { jpeg: data, width, height, time: Date.now() };
    takeSoon();
    publish();
  });
  page.on("domcontentloaded", takeSoon);
  void label();
  take();

  return () => {
    stopped = true;
    page.off("domcontentloaded", takeSoon);
    clearTimeout(pause);
    clearTimeout(retake);
    clearInterval(labels);
  };
}
