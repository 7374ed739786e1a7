// Answers a page's dialogs: as the running command says, or as the person does who set one off on the live page.

import type { Dialog } from "playwright-core";
import type { Call } from "./commands/command.ts";
import { BrowseError, within } from "./errors.ts";
import type { Journal } from "./journal.ts";

type Options = Call["options"] | undefined;

/** A person's answer comes as undefined if they leave without giving one. */
export interface Asking {
  answer: Promise<{ accept: boolean; text?: string } | undefined>;
  withdraw(): void;
}

/** Inside the 10 seconds that a call waits by default. */
const PERSON_MS = 6000;

const answers = (options: Options) => options?.has("accept") || options?.has("dismiss");

export class Dialogs {
  /** Undefined if the dialog is none of a person's doing. */
  askPerson: (dialog: Dialog) => Asking | undefined = () => undefined;
  readonly #journal: Journal;
  /** The one that a person is being asked. The page stands still until it is closed. */
  #open: { dialog: Dialog; asking: Asking; closed: Promise<void>; overruledBy?: Options } | undefined;

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  /** Why the page does not respond, if a dialog is the reason. */
  get obstacle(): BrowseError | undefined {
    if (!this.#open) return undefined;
    const what = describe(this.#open.dialog);
    return new BrowseError(
      `a person has not answered ${what} yet; "wait", or answer it with "wait --accept" or --dismiss`,
    );
  }

  /** `options` are those of the running command. */
  opened(dialog: Dialog, options: Options): void {
    const asking = answers(options) ? undefined : this.askPerson(dialog);
    if (!asking) return void this.#obey(dialog, options);
    const closed = asking.answer.then((answer) => {
      const options = this.#open?.overruledBy;
      this.#open = undefined;
      if (!answer) return this.#obey(dialog, options);
      this.#journal.note(`${describe(dialog)} ${answer.accept ? "accepted" : "dismissed"} by a person`);
      return close(dialog, answer.accept, answer.text);
    });
    this.#open = { dialog, asking, closed };
  }

  /** Before a command: gives a person time to answer, unless the command's `options` do. */
  async clear(options: Options): Promise<void> {
    if (!this.#open) return;
    const { asking, closed } = this.#open;
    if (answers(options)) {
      this.#open.overruledBy = options;
      asking.withdraw();
    }
    await within(PERSON_MS, closed);
    if (this.obstacle) throw this.obstacle;
  }

  #obey(dialog: Dialog, options: Options): Promise<void> {
    const accept = options?.has("accept") ?? false;
    const how = dialog.type() === "prompt" ? "--accept=TEXT" : "--accept";
    const advice = options?.has("dismiss") ? "" : `; to accept, end the command with ${how}`;
    const outcome = dialog.type() === "alert" ? "" : accept ? " accepted" : ` dismissed${advice}`;
    this.#journal.note(describe(dialog) + outcome);
    return close(dialog, accept, options?.get("accept"));
  }
}

function describe(dialog: Dialog): string {
  const kind = dialog.type();
  return `${kind} ${kind === "beforeunload" ? '"Leave this page?"' : JSON.stringify(dialog.message().slice(0, 300))}`;
}

/** It is gone already if its page closed, or a person at the browser's window answered first. */
function close(dialog: Dialog, accept: boolean, text = dialog.defaultValue()): Promise<void> {
  return (accept ? dialog.accept(text) : dialog.dismiss()).catch(() => {});
}
