// The picture feed that any program in a session can offer: pictures and clicks go out, a person's input comes in.
// Each message is a line of JSON on a private socket. Positions are in the units of the frame's `width` and `height`.

import * as v from "valibot";

export const FEED_LIMITS = {
  /** A busy 4K screen is about 3 MiB as a JPEG, and a third more in base64. */
  eventBytes: 16 * 1024 * 1024,
  /** A long paste. */
  textChars: 100_000,
  /** The longest text, even if JSON spends six bytes on each character. */
  inputBytes: 1024 * 1024,
  /** For an address or a title: more than anybody reads, and a `data:` address can be megabytes. */
  labelChars: 2000,
  /** Of a `<select>`: every country or time zone, several times over. */
  options: 2000,
  /** The longest side that a JPEG can have. */
  side: 65_535,
} as const;

const within = (min: number, max: number) => v.pipe(v.number(), v.minValue(min), v.maxValue(max));
const offset = within(-FEED_LIMITS.side, FEED_LIMITS.side);
const side = v.pipe(within(1, FEED_LIMITS.side), v.integer());
const label = v.pipe(v.string(), v.maxLength(FEED_LIMITS.labelChars));
/** Milliseconds since 1970. */
const time = within(0, Number.MAX_SAFE_INTEGER);
const modifiers = v.optional(v.pipe(v.array(v.picklist(["Alt", "Control", "Meta", "Shift"])), v.maxLength(4)), []);

/** The consumer shows a frame's `question`, so one that this input raises can be left to it. */
const answers = v.optional(v.boolean());

/** What the program asks outside its picture: a dialog with its `text` and a prompt's first `value`, or a list. */
const Question = v.object({
  id: v.number(),
  kind: v.picklist(["alert", "confirm", "prompt", "select"]),
  text: v.optional(label, ""),
  value: v.optional(label, ""),
  options: v.optional(
    v.pipe(
      v.array(v.object({ text: label, selected: v.optional(v.boolean()), disabled: v.optional(v.boolean()) })),
      v.maxLength(FEED_LIMITS.options),
    ),
    [],
  ),
});

/** Sent only in reply to a question, so a program that asks none need not know it. */
const Answer = v.object({
  type: v.literal("answer"),
  id: v.number(),
  accept: v.boolean(),
  text: v.optional(v.pipe(v.string(), v.maxLength(FEED_LIMITS.textChars))),
  /** An index into the question's `options`. */
  option: v.optional(v.pipe(within(0, FEED_LIMITS.options), v.integer())),
});

/** Sent on connecting and then whenever the picture changes. A consumer that is behind gets only the newest. */
const Frame = v.object({
  type: v.literal("frame"),
  time,
  /** In base64. On a dense display it may have more pixels than `width` and `height`; both can change at any frame. */
  jpeg: v.pipe(v.string(), v.startsWith("/9j/")),
  width: side,
  height: side,
  url: label,
  title: label,
  question: v.optional(Question),
});

const Click = v.object({ type: v.literal("click"), time, x: offset, y: offset, by: v.picklist(["model", "person"]) });

export const FeedEvent = v.variant("type", [Frame, Click]);

export const FeedInput = v.variant("type", [
  v.object({
    type: v.literal("pointer"),
    action: v.picklist(["move", "down", "up"]),
    x: offset,
    y: offset,
    button: v.optional(v.picklist(["left", "middle", "right"]), "left"),
    /** 2 for the second press of a double click. */
    clicks: v.optional(v.picklist([1, 2, 3]), 1),
    modifiers,
    answers,
  }),
  v.object({ type: v.literal("wheel"), x: offset, y: offset, dx: offset, dy: offset }),
  /** A whole press, so that no key is left down by a consumer that goes away. Named as in `KeyboardEvent.key`. */
  v.object({ type: v.literal("key"), key: v.pipe(v.string(), v.nonEmpty(), v.maxLength(32)), modifiers, answers }),
  /** Pasted or composed. */
  v.object({ type: v.literal("text"), text: v.pipe(v.string(), v.maxLength(FEED_LIMITS.textChars)) }),
  Answer,
]);

export type FeedFrame = v.InferOutput<typeof Frame>;
export type FeedClick = v.InferOutput<typeof Click>;
export type FeedQuestion = v.InferOutput<typeof Question>;
export type FeedAnswer = v.InferOutput<typeof Answer>;
export type FeedEvent = v.InferOutput<typeof FeedEvent>;
export type FeedInput = v.InferOutput<typeof FeedInput>;
