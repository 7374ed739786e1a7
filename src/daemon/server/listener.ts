// The daemon's listening socket, made again if somebody deletes it.

import { EventEmitter } from "node:events";
import { type FSWatcher, statSync, watch } from "node:fs";
import { createServer, type Server, type Socket } from "node:net";
import { basename, dirname } from "node:path";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { retireAddress } from "../address.ts";
import { claim } from "./claim.ts";

/** Long enough for whoever is deleting the home to finish, and too short for a client to start another daemon. */
const HEAL_MS = 40;
/** How often the socket is tried for again, while another daemon has it or the folder cannot be made. */
const RETRY_MS = 2000;
/** How long a client that does not read can hold up the daemon's end. */
const FLUSH_MS = 500;

/** Emits `deleted` when the socket has gone, and `open` each time it has been made. */
export class Listener extends EventEmitter<{ client: [Socket]; open: []; deleted: []; error: [unknown] }> {
  readonly #home: string;
  readonly #sockets = new Set<Socket>();
  #server: Server | undefined;
  #watcher: FSWatcher | undefined;
  #inode: string | undefined;
  #closed = false;
  address = "";

  constructor(home: string) {
    super();
    this.#home = home;
  }

  /** False if another daemon is listening. */
  async open(): Promise<boolean> {
    const server = createServer((socket) => {
      this.#sockets.add(socket.on("close", () => this.#sockets.delete(socket)));
      this.emit("client", socket);
    });
    const address = await claim(server, this.#home);
    if (!address) return false;
    this.address = address;
    this.#server = server.on("error", (error) => this.emit("error", error));
    if (process.platform !== "win32") this.#guard();
    this.emit("open");
    return true;
  }

  isOurs(): boolean {
    return this.#server !== undefined && this.#identity() === this.#inode;
  }

  close(): void {
    this.#closed = true;
    retireAddress(this.#home);
    this.#release();
  }

  /** Gives replies that are on their way a moment to get out. */
  async flush(): Promise<void> {
    const flushed = [...this.#sockets].map((socket) => new Promise((resolve) => socket.write("", resolve)));
    await Promise.race([Promise.all(flushed), sleep(FLUSH_MS)]);
  }

  #guard(): void {
    this.#inode = this.#identity();
    const folder = dirname(this.address);
    const names = [basename(this.address), basename(folder)];
    try {
      this.#watcher = watch(folder, (_event, name) => {
        if (!name || names.includes(name)) void this.#heal();
      }).on("error", (error) => this.emit("error", error));
    } catch (error) {
      this.emit("error", error);
    }
  }

  #identity(): string | undefined {
    try {
      // A pipe on Windows is no file, and looking at it would connect to it.
      const stat = process.platform === "win32" ? undefined : statSync(this.address);
      return stat && `${stat.ino} ${stat.birthtimeMs}`;
    } catch {
      return undefined;
    }
  }

  #release(): void {
    this.#watcher?.close();
    // Closing a server unlinks its path, whoever's socket is there by now.
    if (this.isOurs() || this.#identity() === undefined) this.#server?.close();
    this.#server = undefined;
  }

  async #heal(): Promise<void> {
    if (!this.#server || this.isOurs()) return;
    this.#release();
    await sleep(HEAL_MS);
    this.emit("deleted");
    // A daemon that takes this as its cue to leave closes the listener first.
    await nextTurn();
    for (let first = true; !this.#closed; first = false) {
      try {
        if (await this.open()) return;
        throw new Error("the socket was deleted, and another daemon has taken its place");
      } catch (error) {
        if (first) this.emit("error", error);
      }
      await sleep(RETRY_MS);
    }
  }
}
