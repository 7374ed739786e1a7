import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import WebSocket from "ws";
import { connected, ROOT, sandbox, statusOf } from "../support/sandbox.js";
import { eventually, isAlive } from "../support/system.js";
import { served } from "./support.js";

async function get(url, options) {
  const [response] = await once(request(url, { agent: false, ...options }).end(), "response");
  return { status: response.statusCode, headers: response.headers, body: (await response.toArray()).join("") };
}

/** Resolves with the open socket and its events, or with the status that refused it. */
function channel(box, path, options = { origin: new URL(box.url).origin }) {
  const socket = new WebSocket(new URL(path, box.url.replace("http", "ws")), options);
  const events = [];
  box.onEnd(() => socket.terminate());
  socket.on("message", (data) => events.push(JSON.parse(data))).on("error", () => {});
  return new Promise((resolve) => {
    socket.on("open", () => resolve({ socket, events }));
    socket.on("unexpected-response", (_, response) => resolve(response.statusCode));
  });
}

async function terminalPath(box, id) {
  const { pid } = JSON.parse((await box.cli(["ls", "--json"])).stdout).find((session) => session.id === id);
  return `terminal?id=${id}&pid=${pid}`;
}

test("only the right token, Host and Origin are served", async (t) => {
  const box = await served(t);
  const { origin, port, pathname } = new URL(box.url);
  const page = await get(box.url);
  assert.equal(page.status, 200);
  assert.match(page.headers["content-security-policy"], /default-src 'none'.*frame-ancestors 'none'/);
  assert.equal(page.headers["referrer-policy"], "no-referrer");
  assert.equal((await get(box.url, { headers: { host: `localhost:${port}` } })).status, 200);
  assert.equal((await get(box.url.slice(0, -1))).headers.location, pathname);
  assert.equal((await get(box.url, { method: "POST" })).status, 405);
  for (const name of ["constructor", "..%2f..%2fpackage.json"]) assert.equal((await get(box.url + name)).status, 404);
  assert.ok((await channel(box, "sessions")).socket);

  const token = pathname.slice(1, -1);
  const nearly = `${token[0] === "A" ? "B" : "A"}${token.slice(1)}`;
  for (const path of ["/", "/page.js/", `/${nearly}/`, `/${token.slice(0, -1)}/`, `/${token}A/`]) {
    const { status, body } = await get(origin + path);
    assert.deepEqual([status, body.includes(token)], [403, false], path);
    assert.equal(await channel(box, `${path}sessions`), 403, path);
  }
  for (const host of [`other.test:${port}`, "127.0.0.1", `127.0.0.1.other.test:${port}`]) {
    assert.match((await get(box.url, { headers: { host } })).body, /^wrong Host/);
    assert.equal(await channel(box, "sessions", { origin: `http://${host}`, headers: { host } }), 403, host);
  }
  for (const other of ["http://other.test", "null", "http://127.0.0.1:1", `${origin}.other.test`]) {
    assert.match((await get(box.url, { headers: { origin: other } })).body, /^wrong Origin/);
    assert.equal(await channel(box, "sessions", { origin: other }), 403, other);
  }
  assert.equal(await channel(box, "sessions", {}), 403);
});

test("it listens on loopback only", { skip: process.platform !== "linux" && "reads /proc" }, async (t) => {
  const port = Number(new URL((await served(t)).url).port)
    .toString(16)
    .toUpperCase()
    .padStart(4, "0");
  const listening = readFileSync("/proc/net/tcp", "utf8").match(new RegExp(`\\w+(?=:${port} \\S+ 0A )`, "g"));
  assert.deepEqual(listening, ["0100007F"]);
});

test("a busy port gives the next free one; the address stays until --stop, and never works again", async (t) => {
  const box = sandbox(t);
  const squatter = createServer().listen(0, "127.0.0.1");
  await once(squatter, "listening");
  t.after(() => squatter.close());
  const busy = squatter.address().port;
  const web = async (...args) => (await box.cli(["web", ...args])).stdout.trim();

  const [url, twin] = await Promise.all([web("--port", String(busy)), web("--port", String(busy))]);
  const { port, pathname } = new URL(url);
  assert.ok(port > busy && port < busy + 20, url);
  assert.deepEqual([twin, await web()], [url, url]);
  await box.cli(["start", "demo", "cat"]);
  assert.equal(await web("demo"), `${url}#demo`);
  assert.match((await box.cli(["web", "dmeo"])).stderr, /no session "dmeo"; running: demo/);
  assert.match((await box.cli(["web", "--port", String(busy - 1)])).stderr, /is on port \d+; .*--stop/);
  assert.match((await box.cli(["web", "--port", "http"])).stderr, /--port is "http"; give a number/);

  const { socket } = await channel({ ...box, url }, "sessions");
  await Promise.all([once(socket, "close"), web("--stop")]);
  const next = new URL(await web("--port", port));
  assert.equal((await get(next.origin + pathname)).status, 403);
  assert.equal((await get(next)).status, 200);
});

for (const TERSETERM_DAEMON of ["on", "off"]) {
  test(`TERSETERM_WEB gives each client the address once, with the daemon ${TERSETERM_DAEMON}`, async (t) => {
    const box = await connected(t, { TERSETERM_WEB: "1", TERSETERM_DAEMON });
    const [, url] = /, watch at (http:\S+)\]$/.exec(await box.start("true"));
    const { port } = new URL(url);
    assert.ok(port >= 7878 && port < 7978, url);
    assert.equal((await get(url)).status, 200);
    assert.doesNotMatch(await box.start("true"), /http/);
    assert.match(await (await box.mcp()).start("true"), /watch at http/);
    assert.doesNotMatch(await (await box.mcp({ env: { TERSETERM_WEB: "" } })).start("true"), /http/);
    await box.client.close();
    await eventually("the server exits", () => !isAlive(box.serverPid));
  });
}

test("a bad message is refused without being quoted, and the connection goes on", async (t) => {
  const box = await served(t);
  await box.start("cat", { name: "cat" });
  const { socket, events } = await channel(box, await terminalPath(box, "cat"));
  const bad = ["{secret", '{"type":"press","text":["secret"]}', '{"type":"resize","cols":1e9,"rows":1}', Buffer.of(0)];
  for (const message of bad) socket.send(message);
  socket.send('{"type":"press","text":"fine\\r"}');
  assert.match(await box.call({ action: "stream", id: "cat", until: "fine" }), /fine.*a person typed/s);
  await eventually("four refusals", () => events.filter(({ type }) => type === "refused").length === 4);
  assert.doesNotMatch(JSON.stringify(events), /secret/);

  const stale = await channel(box, "terminal?id=cat&pid=0");
  await eventually("a refusal", () => stale.events[0]);
  assert.deepEqual(stale.events, [{ type: "refused", why: "another session has that name now" }]);
});

test("a page that stops drawing holds nothing up, and then gets the present screen", async (t) => {
  const box = await served(t);
  await box.start("read go; seq 3000000; echo finished; cat", { name: "flood", timeout: 0 });
  const { socket, events } = await channel(box, await terminalPath(box, "flood"));
  await eventually("the first screen", () => events[0]);
  assert.match(statusOf(await box.type("flood", "\r", { until: "finished", timeout: 50 })), /matched/);
  const texts = () => events.filter((event) => "text" in event);
  let answered = 0;
  await eventually("a second screen", () => {
    for (; answered < texts().length; answered++) socket.send('{"type":"drawn"}');
    return events.filter(({ type }) => type === "screen").length === 2;
  });
  assert.match(events.findLast(({ type }) => type === "screen").text, /3000000\r\nfinished/);
  assert.ok(texts().reduce((sum, { text }) => sum + text.length, 0) < 2_000_000);
});

test("the notices carry the licences of the page's and the server's packages", () => {
  const notices = readFileSync(join(ROOT, "dist/NOTICES.txt"), "utf8").split("\n----\n");
  for (const name of ["@xterm/xterm", "@xterm/headless", "@xterm/addon-unicode11", "ws"]) {
    assert.match(notices.find((notice) => notice.trim().startsWith(`${name} `)) ?? "", /Copyright/, name);
  }
});
