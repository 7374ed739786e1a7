// Turns a person's pointer, wheel and keys on the picture into input for its feed.

import { FEED_LIMITS, type FeedInput } from "../../protocol/feed.ts";
import { byId, notify } from "./dom.ts";

export interface Forwarding {
  /** The size that the feed counts positions in. */
  size(): { width: number; height: number };
  mayAct(quietly?: boolean): boolean;
  send(input: FeedInput): void;
  signal: AbortSignal;
}

const BUTTONS = ["left", "middle", "right"] as const;
const MODIFIERS = ["Alt", "Control", "Meta", "Shift"] as const;
/** Keys that do nothing by themselves, or whose text arrives as an `input` event. */
const SILENT_KEY = /^(Alt|AltGraph|Control|Meta|Shift|CapsLock|NumLock|Dead|Process|Unidentified)?$/;
/** What Chromium scrolls for one line of a wheel that counts in lines. */
const LINE_PIXELS = 40;

const modifiersOf = (event: MouseEvent | KeyboardEvent) => MODIFIERS.filter((name) => event.getModifierState(name));

export function forwardInput({ size, mayAct, send, signal }: Forwarding): void {
  const surface = byId("surface");
  // Only a field gets pasted and composed text.
  const keys = byId<HTMLTextAreaElement>("page-keys");
  const options = { signal, passive: false };
  const held = new Set<number>();
  let clicked = false;

  const positionOf = ({ clientX, clientY }: MouseEvent) => {
    const box = surface.getBoundingClientRect();
    const { width, height } = size();
    return { x: ((clientX - box.x) * width) / box.width, y: ((clientY - box.y) * height) / box.height };
  };
  const point = (action: "move" | "down" | "up", event: MouseEvent) => {
    const button = BUTTONS[event.button];
    const clicks = event.detail > 2 ? 3 : event.detail === 2 ? 2 : 1;
    if (button && surface.offsetWidth > 0)
      send({ type: "pointer", action, ...positionOf(event), button, clicks, modifiers: modifiersOf(event) });
  };
  const onDown = (event: MouseEvent) => {
    event.preventDefault();
    if (!mayAct()) return;
    keys.focus({ preventScroll: true });
    held.add(event.button);
    clicked = true;
    point("down", event);
  };
  // Until the person has clicked the picture, their pointer is only passing over it.
  const onMove = (event: MouseEvent) => {
    const hovers =
      clicked && document.activeElement === keys && event.target instanceof Node && surface.contains(event.target);
    if ((held.size > 0 || hovers) && mayAct(true)) point("move", event);
  };
  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    const unit = [1, LINE_PIXELS, size().height][event.deltaMode] ?? 1;
    if (mayAct()) send({ type: "wheel", ...positionOf(event), dx: event.deltaX * unit, dy: event.deltaY * unit });
  };
  const onKey = (event: KeyboardEvent) => {
    const { key } = event;
    const pastes = (event.ctrlKey || event.metaKey) && key.toLowerCase() === "v";
    // AltGr, and Option on a Mac, make characters.
    const composes = event.getModifierState("AltGraph") || (event.altKey && /^[^a-z0-9]$/i.test(key));
    if (event.isComposing || pastes || composes || SILENT_KEY.test(key)) return;
    event.preventDefault();
    if (mayAct()) send({ type: "key", key, modifiers: modifiersOf(event) });
  };
  const sendText = () => {
    const text = keys.value;
    keys.value = "";
    if (text.length > FEED_LIMITS.textChars) notify("That is over the limit of 100,000 characters, and was not sent.");
    else if (text && mayAct()) send({ type: "text", text });
  };

  surface.addEventListener("mousedown", onDown, options);
  surface.addEventListener("wheel", onWheel, options);
  surface.addEventListener("contextmenu", (event) => event.preventDefault(), options);
  // On the window, because a drag can leave the picture.
  window.addEventListener("mousemove", onMove, options);
  window.addEventListener("mouseup", (event) => held.delete(event.button) && point("up", event), options);
  keys.addEventListener("keydown", onKey, options);
  keys.addEventListener("input", (event) => (event as InputEvent).isComposing || sendText(), options);
  keys.addEventListener("compositionend", sendText, options);
}
