// The daemon's listening socket, made again if somebody deletes it.

import { type FSWatcher, statSync, watch } from "node:fs";
import { createServer, type Server, type Socket } from "node:net";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { prepareAddress } from "./address.ts";
import { claim } from "./claim.ts";

/** Lets whoever is deleting the home finish, before the socket is made again. */
const HEAL_MS = 300;

export class Door {
  readonly #home: string;
  readonly #serve: (socket: Socket) => void;
  readonly #report: (error: unknown) => void;
  readonly #wanted: () => boolean;
  readonly #sockets = new Set<Socket>();
  #server: Server | undefined;
  #watcher: FSWatcher | undefined;
  #inode: string | undefined;
  #closed = false;
  address = "";

  /** `wanted` is asked, when the socket has been deleted, whether to make it again. */
  constructor(home: string, serve: (socket: Socket) => void, report: (error: unknown) => void, wanted: () => boolean) {
    this.#home = home;
    this.#serve = serve;
    this.#report = report;
    this.#wanted = wanted;
  }

  async open(): Promise<boolean> {
    this.address = prepareAddress(this.#home);
    const server = createServer((socket) => {
      this.#sockets.add(socket.on("close", () => this.#sockets.delete(socket)));
      this.#serve(socket);
    });
    if (!(await claim(server, this.#home, this.address))) return false;
    this.#server = server.on("error", this.#report);
    if (process.platform === "win32") return true;
    this.#inode = this.#identity();
    try {
      this.#watcher = watch(dirname(this.address), () => void this.#heal()).on("error", this.#report);
    } catch (error) {
      this.#report(error);
    }
    return true;
  }

  isOurs(): boolean {
    return this.#server !== undefined && (process.platform === "win32" || this.#identity() === this.#inode);
  }

  close(): void {
    this.#closed = true;
    this.#release();
  }

  /** A session started from now on would be stopped at once. */
  refuseCalls(): void {
    for (const socket of this.#sockets) socket.pause();
  }

  /** Gives replies that are on their way a moment to get out. */
  async hangUp(): Promise<void> {
    const flushed = [...this.#sockets].map((socket) => new Promise((resolve) => socket.write("", resolve)));
    await Promise.race([Promise.all(flushed), sleep(500)]);
  }

  #identity(): string | undefined {
    const stat = statSync(this.address, { throwIfNoEntry: false });
    return stat && `${stat.ino} ${stat.birthtimeMs}`;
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
    if (!this.#closed && this.#wanted()) await this.open().catch(this.#report);
  }
}
