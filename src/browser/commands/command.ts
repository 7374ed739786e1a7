// What a command is, and what it is given.

import type { Locator, Page } from "playwright-core";
import type { Journal } from "../journal.ts";
import type { Tabs } from "../tabs.ts";
import type { View } from "../view.ts";

export interface Call {
  /** What follows the command's name, without its options. */
  text: string;
  options: Map<string, string | undefined>;
  page: Page;
  tabs: Tabs;
  view: View;
  journal: Journal;
  signal: AbortSignal;
  /** The options for one of Playwright's actions. */
  limits: { timeout: number; signal: AbortSignal };
  /** The element for a ref or selector. An empty target is a usage error. */
  find(target: string): Promise<Locator>;
  /** If the page is being filmed, brings the element into view and lets that be seen before it is clicked. */
  reveal(target: Locator): Promise<void>;
  /** The error that shows how the command is written. */
  misuse(): Error;
}

export interface Outcome {
  /** The reply itself. Without it, the reply is what changed once the page has come to rest. */
  lines?: string[];
  /** Lines to print above what changed. */
  before?: string[];
  /** The text put in a field. That the field now has it is no news, like the echo of a typed line. */
  entered?: string;
  /** Wait up to this many milliseconds for the page to come to rest, counting what earlier commands started. */
  patience?: number;
}

export interface Command {
  usage: string;
  about?: string;
  options?: string[];
  /** Starts nothing in the page, so what the command before started is still awaited. */
  passive?: boolean;
  /** Works while the tab is on its way to another page. */
  anytime?: boolean;
  /** The reply says where the focus went. */
  movesFocus?: boolean;
  run(call: Call): Promise<Outcome | undefined>;
}
