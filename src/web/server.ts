// The web view's server: it listens on loopback, serves the page, and hands each WebSocket to its channel.

import { once } from "node:events";
import { createServer, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { type WebSocket, WebSocketServer } from "ws";
import { CallError, codeOf, messageOf } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import { Presence } from "../session/presence.ts";
import type { Registry } from "../session/registry.ts";
import type { Session } from "../session/session.ts";
import { respond, sendFile } from "./files.ts";
import { judge, newToken } from "./gate.ts";
import { sendLog, serveLog } from "./log-channel.ts";
import { sessionAt } from "./named-session.ts";
import { Peer } from "./peer.ts";
import { servePicture } from "./picture-channel.ts";
import { SessionsChannel } from "./sessions-channel.ts";
import { serveTerminal } from "./terminal-channel.ts";
import { serveTimeline } from "./timeline-channel.ts";

export interface WebView {
  url: string;
  close(): void;
}

/** More than there will be daemons on one machine. */
const PORTS_TRIED = 100;
const LAST_PORT = 65_535;

/** `hold` keeps the engine alive until what it returns is called. Port 0 is any free one. */
export async function openWebView(registry: Registry, hold: () => () => void, firstPort: number): Promise<WebView> {
  // Never stored or reused: an open page goes on sending it to whoever has this port after us.
  const token = newToken();
  const sessions = new SessionsChannel(registry);
  const pages = new Presence<unknown>();
  const sockets = new WebSocketServer({ noServer: true, maxPayload: LIMITS.requestFrameBytes });

  const named = (query: URLSearchParams): Session =>
    sessionAt(registry, query.get("id") ?? "", Number(query.get("pid")));
  const download = async (response: ServerResponse, query: URLSearchParams) => sendLog(response, named(query));

  const server = createServer((request, response) => {
    const verdict = judge(request, token, false);
    if (verdict.refusal !== undefined) respond(response, 403, `${verdict.refusal}\n`);
    else if (request.method !== "GET" && request.method !== "HEAD") respond(response, 405, "only GET is served\n");
    else if (verdict.name === undefined) respond(response.setHeader("location", `/${token}/`), 308, "");
    else if (verdict.name === "log.txt")
      download(response, verdict.query).catch((error) => respond(response, 404, `${messageOf(error)}\n`));
    else sendFile(response, verdict.name || "index.html");
  });

  const serve = async (socket: WebSocket, name: string | undefined, query: URLSearchParams) => {
    const { person, leave } = pages.enter(query.get("page") ?? socket);
    socket.on("close", leave);
    if (name === "sessions") return sessions.add(new Peer(socket, person));
    const session = named(query);
    if (name === "terminal") return serveTerminal(new Peer(socket, person), session);
    if (name === "picture") return servePicture(new Peer(socket, person), session, registry.home);
    if (name === "timeline") return serveTimeline(new Peer(socket, person), session);
    if (name === "log") return serveLog(new Peer(socket, person), session);
    throw new CallError("no such channel");
  };

  server.on("upgrade", (request, connection, head) => {
    connection.on("error", () => connection.destroy());
    const verdict = judge(request, token, true);
    if (verdict.refusal !== undefined) {
      const answer = `HTTP/1.1 403 Forbidden\r\nconnection: close\r\n\r\n${verdict.refusal}\n`;
      return connection.end(answer, () => connection.destroy());
    }
    return sockets.handleUpgrade(request, connection, head, (socket) => {
      socket.on("error", () => socket.terminate()).on("close", hold());
      serve(socket, verdict.name, verdict.query).catch((error) => {
        socket.send(JSON.stringify({ type: "refused", why: messageOf(error) }));
        socket.close();
      });
    });
  });

  await listen(server, firstPort);
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/`,
    close() {
      server.close().closeAllConnections();
      for (const socket of sockets.clients) socket.terminate();
    },
  };
}

async function listen(server: Server, first: number): Promise<void> {
  const last = Math.min(first + PORTS_TRIED - 1, LAST_PORT);
  for (let port = first; port <= last; port++) {
    try {
      await once(server.listen(port, "127.0.0.1"), "listening");
      return void server.unref();
    } catch (error) {
      // Windows reserves ranges of ports, and refuses them as if they were privileged.
      if (codeOf(error) !== "EADDRINUSE" && codeOf(error) !== "EACCES") throw error;
    }
  }
  throw new CallError(`no port from ${first} to ${last} is free; choose another with terseterm web --port`);
}
