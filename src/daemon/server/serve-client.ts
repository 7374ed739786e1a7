// Serves one socket: the handshake, then calls.

import type { Socket } from "node:net";
import type { Connection, Service } from "../../engine/service.ts";
import { CallError, messageOf } from "../../protocol/errors.ts";
import { frameReader } from "../../protocol/json-lines.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { PROTOCOL, VERSION } from "../../protocol/version.ts";
import { ClientFrame, type ClientHello, sendFrame } from "../frames.ts";

/** With more than this waiting to go out, a viewer is left behind: a slow terminal needs seconds for it. */
const CONGESTED_BYTES = 256 * 1024;
/** With more than this, a caller's next request stays unread until it has taken its replies. */
const BACKLOG_BYTES = 8 * 1024 * 1024;
/** A client says hello as it connects, so one that is silent for this long only holds a descriptor. */
const HELLO_MS = 10_000;

/** Why a daemon ends: by `kill-server`, by a signal, or as nobody needs it. */
export type Leaving = "asked" | "signalled" | "unneeded";

export interface Daemon {
  service: Service;
  leave(why: Leaving): void;
  report(error: unknown): void;
}

export function serveClient(socket: Socket, daemon: Daemon): void {
  const { service, report } = daemon;
  let connection: Connection | undefined;
  let draining: Promise<void> | undefined;
  const congested = () => socket.writableLength > CONGESTED_BYTES;
  const drained = () => {
    if (!socket.writableNeedDrain) return Promise.resolve();
    draining ??= new Promise<void>((resolve) => {
      const done = () => {
        socket.off("drain", done).off("close", done);
        draining = undefined;
        resolve();
      };
      socket.on("drain", done).on("close", done);
    });
    return draining;
  };

  const answer = async (open: Connection, { id, method, params }: Extract<ClientFrame, { method: string }>) => {
    try {
      const result = await open.run(id, method, params, {
        send: (event) => sendFrame(socket, { id, event }),
        congested,
        drained,
      });
      sendFrame(socket, { id, result }, LIMITS.replyFrameBytes);
    } catch (error) {
      open.undeliver(id);
      if (!(error instanceof CallError) && (error as Error | undefined)?.name !== "AbortError") report(error);
      sendFrame(socket, { id, error: messageOf(error) });
    }
    if (socket.writableLength <= BACKLOG_BYTES) return;
    socket.pause();
    await drained();
    socket.resume();
  };

  const onFrame = (frame: ClientFrame) => {
    if (!socket.writable) return;
    // Hanging up sends the client's next call to a new daemon.
    if (connection && "method" in frame && service.closing)
      refuse("it is ending, and its sessions with it; call again");
    else if (connection && "method" in frame) void answer(connection, frame);
    else if (connection && "cancel" in frame) connection.cancel(frame.cancel);
    else if (!connection && "hello" in frame) {
      clearTimeout(silent);
      connection = greet(socket, frame.hello, daemon);
    } else refuse("a connection starts with one hello");
  };
  const refuse = (why: string) => {
    sendFrame(socket, { id: 0, error: why });
    socket.destroySoon();
    connection?.close();
    connection = undefined;
  };

  const silent = setTimeout(() => socket.destroy(), HELLO_MS);
  socket.on("data", frameReader(ClientFrame, LIMITS.requestFrameBytes, onFrame, refuse));
  // A client that vanishes is no error of ours; `close` follows.
  socket.on("error", () => {});
  socket.on("close", () => {
    clearTimeout(silent);
    connection?.close();
  });
}

/** Answers a hello, and gives a connection if this daemon stays and can serve that client. */
function greet(socket: Socket, hello: ClientHello, { service, leave }: Daemon): Connection | undefined {
  const { registry } = service;
  const understood = hello.protocol === PROTOCOL;
  // A newer client may well have come to read how a session ended while it was away.
  const outdated = !understood || (isNewer(hello.version, VERSION) && !registry.hasUnreadEnd);
  if (hello.kill) leave("asked");
  else if (outdated && service.idle) leave("unneeded");
  const leaving = service.closing;
  sendFrame(socket, {
    hello: { protocol: PROTOCOL, version: VERSION, pid: process.pid, sessions: registry.live.length, leaving },
  });
  // A leaving daemon's socket closes with its process, which is how the client knows that it has gone.
  if (leaving) return undefined;
  if (understood) return service.connect(hello.operator);
  socket.destroySoon();
  return undefined;
}

function isNewer(version: string, than: string): boolean {
  // "1.0.0" comes after "1.0.0-rc.1".
  const key = (text: string) => (text.includes("-") ? text : `${text}-zzz`);
  return version !== than && key(version).localeCompare(key(than), "en", { numeric: true }) > 0;
}
