// A client's configuration file: what it says of our server, and changes that are proved to touch nothing else.

import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { writeWhole } from "../../os/home.ts";
import { codeOf, messageOf } from "../../protocol/errors.ts";
import { type Client, SERVER_NAME } from "./clients.ts";
import { isTable, type Table } from "./format.ts";

const BOM = "\ufeff";

export class ConfigFile {
  readonly path: string;
  /** Our server's, if it has one. */
  readonly entry: Table | undefined;
  readonly #client: Client;
  readonly #bom: string;
  readonly #text: string;

  /** Throws with the reason if the file cannot be understood. */
  static of(client: Client): ConfigFile {
    const existing = client.files.filter((path) => existsSync(path)).map((path) => new ConfigFile(client, path));
    return existing.find(({ entry }) => entry) ?? existing[0] ?? new ConfigFile(client, client.files[0]);
  }

  private constructor(client: Client, path: string) {
    this.#client = client;
    this.path = path;
    try {
      const text = existsSync(path)
        ? new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path))
        : "";
      this.#bom = text.startsWith(BOM) ? BOM : "";
      this.#text = text.slice(this.#bom.length);
      this.entry = this.#split(this.#text).entry;
    } catch (error) {
      const why = codeOf(error) === "ERR_ENCODING_INVALID_ENCODED_DATA" ? "it is not UTF-8" : messageOf(error);
      throw new Error(`${path}: ${why}`);
    }
  }

  /** The command that the entry runs. Empty if it runs none, as when it gives a URL. */
  get words(): string[] {
    return [this.entry?.command ?? [], this.entry?.args ?? []].flat().map(String);
  }

  /** The client's own command can be trusted with it. Those of Codex and Gemini CLI change line ends and indents. */
  get isPlain(): boolean {
    return !this.#bom && this.#client.format.isPlain(this.#text);
  }

  add(entry: Table): void {
    this.#save(this.#client.format.add(this.#text, this.#client.section, SERVER_NAME, entry), entry);
  }

  remove(): void {
    this.#save(this.#client.format.remove(this.#text, this.#client.section, SERVER_NAME), undefined);
  }

  /** Keeps the rest of the entry, such as variables that a person has added. */
  replaceWords(words: string[]): void {
    const changes = new Map(this.words.map((old, at) => [old, words[at] ?? old]));
    const expected = JSON.parse(JSON.stringify(this.entry), (_key, value) => changes.get(value) ?? value);
    this.#save(this.#client.format.replace(this.#text, this.#client.section, SERVER_NAME, changes), expected);
  }

  /** Our entry, and all else that the text says. */
  #split(text: string): { entry: Table | undefined; rest: unknown } {
    const { format, section } = this.#client;
    const { [section]: servers = {}, ...settings } = structuredClone(format.parse(text));
    if (!isTable(servers)) throw new Error(`${section} is not a table of servers`);
    const { [SERVER_NAME]: entry, ...others } = servers;
    if (entry !== undefined && !isTable(entry)) throw new Error(`${section}.${SERVER_NAME} is not a server's entry`);
    return { entry, rest: [settings, others] };
  }

  #isOnlyChange(text: string, entry: Table | undefined): boolean {
    try {
      return isDeepStrictEqual(this.#split(text), { entry, rest: this.#split(this.#text).rest });
    } catch {
      return false;
    }
  }

  #save(text: string, entry: Table | undefined): void {
    const { path } = this;
    if (!this.#isOnlyChange(text, entry))
      throw new Error(`${path}: ${this.#client.section} is repeated or written inline, and cannot be changed safely`);
    mkdirSync(dirname(path), { recursive: true });
    if (!existsSync(path)) writeFileSync(path, "", { mode: 0o600 });
    // It may be a link into a folder of dotfiles, and must stay one.
    const real = realpathSync(path);
    const { mode } = statSync(real);
    accessSync(real, constants.W_OK);
    writeWhole(real, this.#bom + text);
    chmodSync(real, mode);
  }
}
