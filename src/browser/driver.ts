// Runs one typed line against the browser: the command, the wait for the page to come to rest, and the reply.

import { setTimeout as sleep } from "node:timers/promises";
import type { BrowserContext, Page } from "playwright-core";
import type { Call, Command, Outcome } from "./commands/command.ts";
import { COMMANDS } from "./commands/table.ts";
import { Dialogs } from "./dialogs.ts";
import { saveDownload } from "./downloads.ts";
import { BrowseError, explain, NotResponding, within } from "./errors.ts";
import { Journal } from "./journal.ts";
import { firstWord, takeOptions } from "./line.ts";
import { Network } from "./network.ts";
import { askFrames, settle } from "./page/settle.ts";
import { begin, end } from "./page/watcher.ts";
import type { Reply } from "./prompt.ts";
import { Spans } from "./spans.ts";
import { Tabs } from "./tabs.ts";
import { resolve } from "./target.ts";
import { relativeUrl } from "./text.ts";
import { View } from "./view.ts";

/** The page was at rest before the command, so an element that isn't ready in this time has a reason to report. */
const ACTION_MS = 3000;
/** Ends a command that a hung page would hold for ever. `wait` has its own limit. */
const COMMAND_MS = 50_000;

/** How long a command waits for a navigation that is under way to arrive or to be stopped. */
const ARRIVAL_MS = 1000;

/** A tab that opens this soon after a person's click or key is where they meant to go. */
const FOLLOW_MS = 3000;
const USED = "[a person used the page: wait shows what changed]";

export class Driver {
  /** When commands were running. */
  readonly commands = new Spans();
  reveal: Call["reveal"] = async () => {};
  readonly journal: Journal;
  readonly tabs: Tabs;
  readonly dialogs: Dialogs;
  /** When the last command that acts on the page began. */
  actedAt = 0;
  private readonly network: Network;
  private readonly view: View;
  /** The options of the line that is running, which hold its answer to dialogs. */
  private options?: Call["options"];
  /** A person has used the page since the last command began. */
  private used = false;

  constructor(context: BrowserContext, first: Page, downloads: string) {
    this.journal = new Journal(context);
    this.dialogs = new Dialogs(this.journal);
    this.network = new Network(context);
    this.tabs = new Tabs(context, this.journal, first);
    this.view = new View(this.tabs);
    const watch = (page: Page) => {
      this.network.watch(page);
      page.on("download", async (download) => {
        const entry = { name: download.suggestedFilename() };
        this.network.downloads.add(entry);
        this.journal.note(await saveDownload(download, downloads));
        this.network.downloads.delete(entry);
      });
    };
    watch(first);
    context.on("page", watch).on("dialog", (dialog) => this.dialogs.opened(dialog, this.options));
  }

  /** Returns what to print at once, if this is news and no reply is under way to carry it. */
  personActed(): string | undefined {
    const known = this.used;
    this.used = true;
    this.tabs.followUntil = Date.now() + FOLLOW_MS;
    if (known || this.options) return undefined;
    // The next command waits for what they set off, as it does for its own.
    this.network.begin();
    void askFrames(this.tabs.current.page, begin);
    return USED;
  }

  async run(line: string, signal: AbortSignal): Promise<Reply> {
    const [name, rest] = firstWord(line || "wait 0");
    const command = COMMANDS.get(name);
    if (!command)
      return { lines: [`error: no command ${name}; there are: ${[...COMMANDS.keys()].join(" ")}`], status: 2 };
    const [text, options] = takeOptions(rest, ["accept", "dismiss", ...(command.options ?? [])]);

    const { page } = this.tabs.current;
    // Only during a command: a person at the window needs the real chooser.
    const chooser = () => name !== "upload" && this.journal.note("a file chooser opened: use upload TARGET FILE");
    const ended = this.commands.open();
    const { used } = this;
    this.used = false;
    const finish = () => {
      ended();
      if (this.options !== options) return;
      page.off("filechooser", chooser);
      this.options = undefined;
      this.tabs.following = false;
    };
    page.on("filechooser", chooser);
    this.options = options;
    this.tabs.following = true;
    signal.addEventListener("abort", finish);

    const errors: unknown[] = [];
    const attempt = <T>(step: Promise<T>) => step.catch((error) => void errors.push(error));
    const outcome = await attempt(this.perform(command, text, options, signal, used));
    // A command that failed may still have changed the page, and a stale ref is explained by what changed.
    const hung = this.dialogs.obstacle || errors.some((error) => error instanceof NotResponding);
    const looks = !hung && (used || !outcome?.lines);
    const changes = looks ? await attempt(this.report(command, outcome, signal)) : [];
    finish();
    const { obstacle } = this.dialogs;
    if (obstacle) errors.splice(0, errors.length, obstacle);
    const lines = [
      ...(outcome?.before ?? []),
      ...(outcome?.lines ?? []),
      ...(changes ?? []),
      ...(this.used ? [USED] : []),
      ...(signal.aborted ? [] : this.journal.take()),
      ...errors.map((error) => `error: ${explain(error)}`),
    ];
    return {
      lines: lines.length > 0 || outcome?.entered !== undefined ? lines : ["[no change]"],
      status: errors.length > 0 ? 1 : 0,
    };
  }

  private async perform(command: Command, text: string, options: Call["options"], signal: AbortSignal, used: boolean) {
    const { tabs, view, journal } = this;
    await this.dialogs.clear(options);
    if (!command.passive) this.actedAt = Date.now();
    const { page } = tabs.current;
    for (const deadline = Date.now() + ARRIVAL_MS; !command.anytime && this.network.destination(page); ) {
      if (Date.now() > deadline) throw new BrowseError("the tab is between pages");
      await sleep(ARRIVAL_MS / 40, undefined, { signal });
    }
    if (!command.passive && !used) {
      this.network.begin();
      await askFrames(page, begin);
    }
    const misuse = () => new BrowseError(`usage: ${command.usage}`);
    const find = async (target: string) => {
      if (!target) throw misuse();
      const locator = await resolve(tabs.current, target);
      signal.throwIfAborted();
      return locator;
    };
    signal.throwIfAborted();
    const limits = { timeout: ACTION_MS, signal };
    const running = command
      .run({ text, options, page, tabs, view, journal, signal, limits, find, misuse, reveal: this.reveal })
      .catch((error) => {
        // A button that closes its own window has done its job.
        if (!page.isClosed() || command.passive) throw error;
        return undefined;
      });
    if (command.anytime) return running;
    const done = await within(COMMAND_MS, Promise.all([running]));
    if (!done) throw new NotResponding();
    return done[0];
  }

  private async report(command: Command, outcome: Outcome | undefined, signal: AbortSignal): Promise<string[]> {
    const page = () => this.tabs.current.page;
    const onPause = () => this.view.glimpse().catch(() => {});
    const unfinished = await settle({ page, network: this.network, signal, patience: outcome?.patience, onPause });
    const destination = this.network.destination(page());
    if (destination) return [`[still loading ${relativeUrl(destination, page().url())}: wait]`];

    const sight = await this.view.look();
    const refused = (await askFrames(page(), end)).flatMap((messages) => messages ?? []);
    signal.throwIfAborted();
    for (const message of refused) this.journal.note(`invalid ${message}`);
    return [
      ...this.view.changes(sight, { focus: command.movesFocus, entered: outcome?.entered }),
      ...(unfinished ? [`[${unfinished}]`] : []),
    ];
  }
}
