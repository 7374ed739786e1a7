// Opens a sandbox's web view in Chromium, and reads the page as a person would.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { connected } from "../support/sandbox.js";
import { eventually, lightBrowser } from "../support/system.js";

/** Each look at the page costs both processes some milliseconds. */
const POLL_MS = 40;

let browser;
let oneContext;
const cleanUps = [];
after(async () => {
  await (await browser)?.close();
  for (const cleanUp of cleanUps) await cleanUp();
});

/** A window then costs a third: it has no toolbar, no preloaded popups, and no new process for itself or the next one. */
const CHEAPER = [
  "--kiosk",
  "--renderer-process-limit=1",
  "--disable-site-isolation-trials",
  "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,RenderDocument",
];

export function launch(...args) {
  return chromium.launch({ executablePath: lightBrowser(), args: [...CHEAPER, ...args] });
}

/** A sandbox, an MCP client, and the address of their web view. */
export async function served(t, env) {
  const box = await connected(t, env);
  const { stdout, stderr } = await box.cli(["web", "--port", "0"]);
  assert.match(stdout, /^http:\/\/127\.0\.0\.1:\d+\/[\w-]{22}\/\n$/, stderr);
  return { ...box, t, url: stdout.trim() };
}

/** Gives a function that is the same for all of a file's tests. Each one's sessions are stopped when it ends. */
export function servedOnce() {
  let common;
  return async (t) => {
    common ??= served({ after: (cleanUp) => cleanUps.push(cleanUp) });
    const box = await common;
    t.after(() => box.call({ action: "stop" }));
    return { ...box, t, onEnd: (cleanUp) => t.after(cleanUp) };
  };
}

/** The test fails if the page throws, breaks its content policy, or asks any other address for anything. */
export async function open(
  box,
  url,
  { viewport = { width: 1200, height: 800 }, colorScheme = "light", permissions } = {},
) {
  browser ??= launch();
  // Animations, drawn without a GPU, would take most of the time.
  oneContext ??= (await browser).newContext({ reducedMotion: "reduce" });
  const context = await oneContext;
  await context.clearPermissions();
  if (permissions) await context.grantPermissions(permissions);
  const page = await context.newPage();
  await Promise.all([page.setViewportSize(viewport), page.emulateMedia({ colorScheme })]);
  // The first page of a test starts with no stored choices.
  await page.addInitScript(() => {
    if (!sessionStorage.visited) localStorage.clear();
    sessionStorage.visited = true;
  });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(new URL(url).origin) || faults.push(request.url()));
  box.onEnd(() => Promise.all(context.pages().map((each) => each.close())));
  box.t.after(() => assert.deepEqual(faults, []));
  await page.goto(url);
  return page;
}

/** A relay to the web view that can stop passing anything on without closing, as a bad network does. */
export async function stallable(box) {
  const { port } = new URL(box.url);
  const sockets = new Set();
  let waiting;
  const server = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      // The server takes only its own port in Host and Origin.
      const own = (bytes) =>
        Buffer.from(bytes.toString("latin1").replaceAll(`1:${near.localPort}`, `1:${port}`), "latin1");
      from.on("data", (bytes) => (waiting ? waiting.push(() => to.write(own(bytes))) : to.write(own(bytes))));
      from.on("close", () => to.destroy()).on("error", () => {});
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  box.onEnd(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return {
    url: box.url.replace(`:${port}`, `:${server.address().port}`),
    stall() {
      waiting = [];
    },
    resume() {
      for (const pass of waiting) pass();
      waiting = undefined;
    },
  };
}

export async function rowsOf(page) {
  const rows = await page.locator(".xterm-rows > div").allTextContents();
  return rows.map((row) => row.replaceAll("\u00a0", " ").trimEnd());
}

export function shows(page, pattern) {
  return eventually(
    `the terminal shows ${pattern}`,
    async () => pattern.test((await rowsOf(page)).join("\n")) || sleep(POLL_MS, false),
  );
}

export function says(page, selector, pattern) {
  return page.locator(selector).filter({ hasText: pattern }).waitFor();
}
