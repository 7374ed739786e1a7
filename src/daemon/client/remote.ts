// One connection to a running daemon.

import { connect, type Socket } from "node:net";
import type { Engine, EventOf, MethodName, ParamsOf, RequestOptions, ResultOf } from "../../engine/engine.ts";
import { CallError, codeOf } from "../../protocol/errors.ts";
import { frameReader } from "../../protocol/json-lines.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { PROTOCOL, VERSION } from "../../protocol/version.ts";
import { DaemonFrame, type DaemonHello, sendFrame } from "../frames.ts";
import { OlderDaemon } from "./older-daemon.ts";

interface Pending {
  resolve(result: never): void;
  reject(error: unknown): void;
  onEvent?(event: never): void;
}

/** A daemon that takes longer than this to say hello is stopped or stuck. */
const HELLO_MS = 10_000;
const READ_BYTES = 64 * 1024;
/** What connecting gives when there is no daemon, or one that is on its way out. */
const NOBODY_THERE = ["ENOENT", "ECONNREFUSED", "ENOTSOCK", "ECONNRESET", "EPIPE"];

export class Remote implements Engine {
  readonly #socket: Socket;
  readonly #pending = new Map<number, Pending>();
  /** Resolves when the daemon has closed its end. */
  readonly gone: Promise<void>;
  /** Undefined if nobody is listening. */
  readonly hello: Promise<DaemonHello | undefined>;
  #older: OlderDaemon | undefined;
  #lastId = 0;
  /** What calls are told once the connection is gone. */
  #whyClosed = "the daemon has ended, and its sessions with it; start them again";

  constructor(address: string, greeting: { operator: boolean; kill?: boolean }) {
    let read = (_: Buffer) => {};
    const buffer = Buffer.allocUnsafeSlow(READ_BYTES);
    // `onread` spares each reply the way through a stream.
    const callback = (count: number) => {
      read(buffer.subarray(0, count));
      return true;
    };
    const socket = connect({ path: address, onread: { buffer, callback } });
    this.#socket = socket;
    this.gone = new Promise((resolve) => socket.once("close", () => resolve()));
    this.hello = new Promise((resolve, reject) => {
      const fail = (why: string) => {
        this.#whyClosed = `the daemon at ${address} ${why}; end that process, or set another TERSETERM_HOME`;
        reject(new CallError(this.#whyClosed));
        socket.destroy();
      };
      const timer = setTimeout(() => fail("does not answer"), HELLO_MS);
      const onFrame = (frame: DaemonFrame) => {
        if (!("hello" in frame)) return this.#settle(frame);
        clearTimeout(timer);
        if (!frame.hello.leaving) socket.unref();
        this.#older = OlderDaemon.of(frame.hello.version);
        resolve(frame.hello);
      };
      read = frameReader(DaemonFrame, LIMITS.replyFrameBytes, onFrame, (why) => fail(`is not understood (${why})`));
      socket.on(
        "error",
        (error) => NOBODY_THERE.includes(codeOf(error) ?? "") || fail(`cannot be reached (${codeOf(error)})`),
      );
      socket.on("close", () => {
        clearTimeout(timer);
        resolve(undefined);
        const error = new CallError(this.#whyClosed);
        for (const { reject } of this.#pending.values()) reject(error);
        this.#pending.clear();
      });
    });
    sendFrame(socket, { hello: { protocol: PROTOCOL, version: VERSION, ...greeting } });
  }

  get closed(): boolean {
    return !this.#socket.writable || this.#socket.readableEnded;
  }

  request<M extends MethodName>(
    method: M,
    params: ParamsOf<M>,
    { signal, onEvent }: RequestOptions<EventOf<M>> = {},
  ): Promise<ResultOf<M>> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.closed) throw new CallError(this.#whyClosed);
      const id = ++this.#lastId;
      const checked = method === "call" && this.#older ? this.#older.check(params as ParamsOf<"call">) : params;
      sendFrame(this.#socket, { id, method, params: checked }, LIMITS.requestFrameBytes);
      this.#pending.set(id, { resolve, reject, onEvent });
      this.#socket.ref();
      const cancel = () => {
        sendFrame(this.#socket, { cancel: id });
        this.#forget(id);
        reject(signal?.reason);
      };
      signal?.addEventListener("abort", cancel, { once: true });
    });
  }

  throttle(paused: boolean): void {
    if (paused) this.#socket.pause();
    else this.#socket.resume();
  }

  async close(): Promise<void> {
    if (!this.closed) this.#whyClosed = "this connection has been closed; connect again";
    this.#socket.ref().end(() => this.#socket.destroy());
    await this.gone;
  }

  #settle(frame: Exclude<DaemonFrame, { hello: unknown }>): void {
    if (frame.id === 0 && "error" in frame) this.#whyClosed = `the daemon hung up: ${frame.error}`;
    const pending = this.#pending.get(frame.id);
    if (!("event" in frame)) this.#forget(frame.id);
    if ("event" in frame) pending?.onEvent?.(frame.event as never);
    else if ("error" in frame) pending?.reject(new CallError(frame.error));
    else pending?.resolve(frame.result as never);
  }

  /** An idle connection keeps no program from ending. */
  #forget(id: number): void {
    this.#pending.delete(id);
    if (this.#pending.size === 0 && !this.closed) this.#socket.unref();
  }
}
