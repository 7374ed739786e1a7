// What a program tells a person outside its text: where a link leads (OSC 8), and desktop notifications (OSC 9, 777).

export type Notice = { serial: number; text: string } & ({ kind: "link"; address: string } | { kind: "notification" });

const MOST_NOTICES = 200;
/** Room for an address to sign in at. */
const MOST_CHARS = 1500;

export class Notices {
  #kept: Notice[] = [];
  #link: { address: string; text: string } | undefined;
  /** Counts them. */
  serial = 0;

  /** The text that comes next is a link's, and is wanted here. */
  get inLink(): boolean {
    return this.#link !== undefined && this.#link.text.length < MOST_CHARS;
  }

  after(serial: number): Notice[] {
    return this.#kept.filter((notice) => notice.serial > serial);
  }

  text(text: string): void {
    if (this.#link && this.inLink) this.#link.text += text;
  }

  /** `payload` is all of an OSC string, from its number on. */
  see(payload: string): void {
    const [number, first = "", ...rest] = payload.split(";");
    if (number === "8") this.#setLink(rest.join(";"));
    // After 9, a number is one of ConEmu's commands.
    else if (number === "9" && !/^\d+$/.test(first)) this.#notify([first, ...rest].join(";"));
    else if (number === "777" && first === "notify")
      this.#notify([rest[0], rest.slice(1).join(";")].filter(Boolean).join(": "));
  }

  #notify(text: string): void {
    if (text.trim()) this.#add({ kind: "notification", serial: ++this.serial, text: text.slice(0, MOST_CHARS) });
  }

  #setLink(next: string): void {
    const { address, text } = this.#link ?? { address: "", text: "" };
    this.#link = next && next.length <= MOST_CHARS ? { address: next, text: "" } : undefined;
    // A full-screen program draws its links again with every frame.
    if (!addsToText(address, text.trim()) || this.#kept.some((old) => old.kind === "link" && old.address === address))
      return;
    this.#add({ kind: "link", serial: ++this.serial, text: text.trim(), address });
  }

  #add(notice: Notice): void {
    if (this.#kept.push(notice) > MOST_NOTICES) this.#kept.shift();
  }
}

/** Not if the text is the address, names the file that it leads to, or is a term that it looks up in a manual. */
function addsToText(address: string, text: string): boolean {
  if (!text || !URL.canParse(address)) return false;
  const { protocol, pathname, hash } = new URL(address);
  const bare = address.replace(/^\w+:\/*|\/$/g, "");
  if (text.includes(bare)) return false;
  const letters = (some: string) => some.replace(/%[\da-f]{2}|[^a-z\d]/gi, "").toLowerCase();
  // An option may be given as another's value: `-Werror=shadow`.
  const term = letters(text.replace(/^-\w+=(?=\D)/, ""));
  if (protocol === "http:" || protocol === "https:") return !term || !letters(hash).includes(term);
  const name = pathname.split("/").findLast(Boolean) ?? "";
  // Tools link a match's line number to its file too.
  return /\p{L}/u.test(text) && !letters(text).includes(letters(name.replace(/(:\d+)+$/, "")));
}
