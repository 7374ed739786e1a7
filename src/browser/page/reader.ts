// Reads a tab's accessibility tree and owns its refs. This is the only user of Playwright's undocumented `aria-ref=`.
// Playwright numbers every element, and in some versions starts again in each document, where an old ref would
// then name another element. The refs given out here are short, only for what is shown, and never reused.

import type { Locator, Page } from "playwright-core";
import { BrowseError, NotResponding, within } from "../errors.ts";
import { type AriaNode, ariaNode, descendants, parseAria } from "./aria.ts";
import { askFrames } from "./settle.ts";
import { supplement } from "./supplement.ts";

/** A page that doesn't answer a trivial question in this time hangs. */
const ANSWER_MS = 4000;
/** One that answers gets much longer for its tree: 3,000 table rows take a second or two. */
const SNAPSHOT_MS = 40_000;
/** A frame that is still loading can't say which document it has. */
const FRAME_MS = 1000;

export interface Reading {
  /** Differs after each load. */
  document: number;
  title: string;
  url: string;
  root: AriaNode;
}

const loadedAt = () => performance.timeOrigin;
const frameOf = (ownRef: string) => ownRef.replace(/e\d+$/, "");

export class Reader {
  private static lastRef = 0;
  private document = 0;
  /** The document in each frame, by the prefix of Playwright's refs. */
  private frames = new Map<string, number>();
  private readonly refs = new Map<string, string>();
  private readonly keys = new Map<string, string>();
  private present = new Map<string, AriaNode>();

  private address = "";

  constructor(private readonly page: Page) {
    let requested = "";
    page.on("framenavigated", (frame) => {
      if (frame === page.mainFrame()) this.address = requested;
    });
    page.on("request", (request) => {
      if (request.isNavigationRequest() && request.frame() === page.mainFrame()) requested = request.url();
    });
  }

  /** What the address bar shows: after a failed load, the URL that failed. */
  get url(): string {
    return this.failed ? this.address : this.page.url();
  }

  private get failed(): boolean {
    return this.page.url().startsWith("chrome-error:");
  }

  /** The whole page; or, with `part`, that element's tree as `root`. */
  async read(part?: Locator): Promise<Reading> {
    const reading = await within(SNAPSHOT_MS + ANSWER_MS, this.readSteadily(part));
    if (!reading) throw new NotResponding();
    return reading;
  }

  readonly refOf = (node: AriaNode): string | undefined => {
    const key = this.keyOf(node);
    if (!key) return undefined;
    const ref = this.refs.get(key) ?? `e${++Reader.lastRef}`;
    this.refs.set(key, ref);
    this.keys.set(ref, key);
    return ref;
  };

  async locate(ref: string): Promise<Locator> {
    const node = this.present.get(this.keys.get(ref) ?? "");
    const locator = node && this.locator(node);
    if (locator && (await locator.count().catch(() => 0)) === 1) return locator;
    if (Number(ref.slice(1)) > Reader.lastRef) throw new BrowseError(`there is no ${ref}; "snapshot" lists the refs`);
    throw new BrowseError(`${ref} is stale: its element changed or is not in this page; "snapshot" lists the refs`);
  }

  private readonly locator = (node: AriaNode) => this.page.locator(`aria-ref=${node.attributes.get("ref")}`);

  private keyOf(node: AriaNode): string | undefined {
    const ref = node.attributes.get("ref");
    return ref && `${this.frames.get(frameOf(ref)) ?? this.document} ${ref}`;
  }

  /** Reads again if the page navigated meanwhile, so that the tree and its document belong together. */
  private async readSteadily(part?: Locator): Promise<Reading> {
    for (let attempt = 1; ; attempt++) {
      try {
        const document = await within(ANSWER_MS, this.page.evaluate(loadedAt));
        if (document === undefined) throw new NotResponding();

        // Refs resolve against the latest snapshot, so the whole page has to come last.
        const partRoot = part && (await this.snapshot(part));
        const root = await this.snapshot(this.page);
        const frames = await this.framesIn(root);
        await supplement(this.page, partRoot ?? root, this.locator, !part);
        const title = await this.page.title();
        if (document !== (await this.page.evaluate(loadedAt))) throw new BrowseError("the page keeps navigating");
        this.adopt(document, frames, root);
        // The browser's error page is long, and the journal has the cause.
        if (this.failed) return { document, title: "", url: this.url, root: ariaNode("generic") };
        return { document, title, url: this.url, root: partRoot ?? root };
      } catch (error) {
        if (attempt === 3 || !/navigat|context/.test(String(error))) throw error;
      }
    }
  }

  /** Playwright waits for a frame that hangs or has no document yet until the timeout, and then returns the rest. */
  private async snapshot(of: Page | Locator): Promise<AriaNode> {
    const take = (timeout: number) => of.ariaSnapshot({ mode: "ai", timeout });
    const frames = this.page.frames();
    const answers = frames.length > 1 ? await askFrames(this.page, (frame) => frame.evaluate(loadedAt)) : [];
    const unloaded = frames.some((frame) => !frame.url()) || answers.includes(null);
    const quick = unloaded ? await take(FRAME_MS).catch(() => undefined) : undefined;
    return parseAria(quick ?? (await take(SNAPSHOT_MS)));
  }

  private async framesIn(root: AriaNode): Promise<Map<string, number>> {
    const frames = new Map<string, number>();
    const identify = async (frame: AriaNode) => {
      const inner = descendants(frame).find((node) => node !== frame && node.attributes.has("ref"));
      if (!inner) return;
      const document = await this.locator(inner)
        .evaluate(loadedAt, undefined, { timeout: FRAME_MS })
        .catch(() => Date.now());
      frames.set(frameOf(inner.attributes.get("ref") ?? ""), document);
    };
    await Promise.all(descendants(root).flatMap((node) => (node.role === "iframe" ? identify(node) : [])));
    return frames;
  }

  private adopt(document: number, frames: Map<string, number>, root: AriaNode): void {
    if (document !== this.document) {
      this.refs.clear();
      this.keys.clear();
    }
    this.document = document;
    this.frames = frames;
    this.present = new Map();
    for (const node of descendants(root)) {
      const key = this.keyOf(node);
      if (key) this.present.set(key, node);
    }
  }
}
