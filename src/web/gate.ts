// Decides which requests are served. Whoever passes can type into every session.

import { randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";

export type Verdict = { refusal: string } | { refusal?: undefined; name: string | undefined; query: URLSearchParams };

/** 128 bits, which are 22 characters of an address. */
export const newToken = () => randomBytes(16).toString("base64url");

/** `name` is what follows `/TOKEN/` in the path; undefined if that last slash is missing. */
export function judge({ headers, url = "", socket }: IncomingMessage, token: string, upgrade: boolean): Verdict {
  // A site whose name has been pointed at 127.0.0.1 still sends that name.
  const hosts = ["127.0.0.1", "localhost"].map((name) => `${name}:${socket.localPort}`);
  if (!hosts.includes(headers.host ?? ""))
    return { refusal: `wrong Host; use ${hosts[0]}, with the same port number at both ends of a tunnel` };
  // Any site may open a WebSocket to any address, but the browser always says which site it was.
  if ((upgrade || headers.origin !== undefined) && headers.origin !== `http://${headers.host}`) {
    return { refusal: "wrong Origin; only terseterm's own page may connect" };
  }
  const [, given = "", name, query] = /^\/([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/.exec(url) ?? [];
  const [offered, expected] = [Buffer.from(given), Buffer.from(token)];
  if (offered.length !== expected.length || !timingSafeEqual(offered, expected)) {
    return { refusal: "wrong or expired token; terseterm web prints the present address" };
  }
  return { name, query: new URLSearchParams(query) };
}
