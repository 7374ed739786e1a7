// A web site on loopback whose pages a test sets as it goes.

import { once } from "node:events";
import { createServer } from "node:http";

/** A route is HTML, or a handler. `?delay=MS` holds any answer back. */
export async function serveSite(routes = {}) {
  const server = createServer((request, response) => {
    const url = new URL(request.url, "http://site");
    const route = routes[url.pathname];
    const answer = () => {
      response.setHeader("content-type", "text/html; charset=utf-8");
      if (typeof route === "function") route(request, response);
      else response.writeHead(route === undefined ? 404 : 200).end(route ?? "not found");
    };
    setTimeout(answer, Number(url.searchParams.get("delay")));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    routes,
    server,
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** A route that answers only once the test says so. */
export function heldRoute(body) {
  const route = (_, response) => {
    route.release = () => response.end(body);
    arrived();
  };
  let arrived;
  route.requested = new Promise((resolve) => {
    arrived = resolve;
  });
  return route;
}
