// Serves one socket: the handshake, then calls.

import type { Socket } from "node:net";
import { CallError, messageOf } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import { PROTOCOL, VERSION } from "../protocol/version.ts";
import { ClientFrame, frameReader, sendFrame } from "./frames.ts";
import type { Connection, Service } from "./service.ts";

/** With more than this waiting to go out, a viewer is left behind and a caller's next request stays unread. */
const CONGESTED_BYTES = 1024 * 1024;
const HELLO_MS = 10_000;

export function serveClient(socket: Socket, service: Service, report: (error: unknown) => void): void {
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
      sendFrame(socket, { id, result });
    } catch (error) {
      if (!(error instanceof CallError) && (error as Error | undefined)?.name !== "AbortError") report(error);
      sendFrame(socket, { id, error: messageOf(error) });
    }
    if (socket.writableLength <= 8 * CONGESTED_BYTES) return;
    socket.pause();
    await drained();
    socket.resume();
  };

  const onFrame = (frame: ClientFrame) => {
    if (connection && "method" in frame) void answer(connection, frame);
    else if (connection && "cancel" in frame) connection.cancel(frame.cancel);
    else if (!connection && "hello" in frame) {
      const { protocol, version, operator, kill } = frame.hello;
      const leaving = kill === true || (service.idle && (protocol !== PROTOCOL || isNewer(version, VERSION)));
      sendFrame(socket, {
        hello: {
          protocol: PROTOCOL,
          version: VERSION,
          pid: process.pid,
          sessions: service.registry.live.length,
          leaving,
        },
      });
      clearTimeout(silent);
      if (leaving) service.shutDown();
      else if (protocol === PROTOCOL) connection = service.connect(operator);
      else socket.end();
    } else socket.destroy();
  };

  const silent = setTimeout(() => socket.destroy(), HELLO_MS);
  socket.on(
    "data",
    frameReader(ClientFrame, LIMITS.requestFrameBytes, onFrame, (why) => {
      sendFrame(socket, { id: 0, error: why });
      socket.destroySoon();
    }),
  );
  // A client that vanishes is no error of ours; `close` follows.
  socket.on("error", () => {});
  socket.on("close", () => {
    clearTimeout(silent);
    connection?.close();
  });
}

function isNewer(version: string, than: string): boolean {
  return version.localeCompare(than, "en", { numeric: true }) > 0;
}
