// Drives the stock Firefox over WebDriver BiDi, which Playwright cannot. It has the few methods of a Playwright page
// that the tests use.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import WebSocket from "ws";
import { eventually } from "../support/system.js";

/** It can reach no host by name, and starts few processes and none of its own services. */
const PREFERENCES = {
  "network.dns.disabled": true,
  "network.connectivity-service.enabled": false,
  "dom.ipc.processPrelaunch.enabled": false,
  "browser.newtab.preload": false,
  "browser.newtabpage.enabled": false,
  "browser.preonboarding.enabled": false,
  "browser.ml.enable": false,
  "browser.translations.enable": false,
  "browser.urlbar.quicksuggest.enabled": false,
  "browser.tabs.remote.separatePrivilegedContentProcess": false,
  "browser.cache.disk.enable": false,
  "extensions.webextensions.remote": false,
  "fission.autostart": false,
  "network.process.enabled": false,
  "media.rdd-process.enabled": false,
  "media.utility-process.enabled": false,
  "places.history.enabled": false,
  "layout.frame_rate": 10,
  "ui.caretBlinkTime": 0,
  "ui.prefersReducedMotion": 1,
};
const ENTER = "\ue007";

export async function openInFirefox(box, url) {
  const profile = mkdtempSync(join(box.dir, "firefox-"));
  const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  writeFileSync(join(profile, "user.js"), lines.join(""));
  const args = ["--headless", "--remote-debugging-port=0", "--profile", profile, "about:blank"];
  const child = spawn("firefox-esr", args, { env: box.env, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  box.onEnd(() => child.kill() && exited);
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const [address] = await eventually("Firefox listens", () => /ws:\S+(?=\n)/.exec(log), 90_000);
  const socket = new WebSocket(`${address}/session`);
  await once(socket, "open");
  socket.on("error", () => {});

  const send = async (method, params) => {
    socket.send(JSON.stringify({ id: 1, method, params }));
    const { result, message } = JSON.parse((await once(socket, "message"))[0]);
    if (message) throw new Error(`${method}: ${message}`);
    return result;
  };
  await send("session.new", { capabilities: {} });
  const [{ context }] = (await send("browsingContext.getTree", {})).contexts;
  await send("browsingContext.navigate", { context, url, wait: "complete" });

  const perform = (type, actions) => send("input.performActions", { context, actions: [{ type, id: type, actions }] });
  const find = async (selector) => {
    const expression = `JSON.stringify([...document.querySelectorAll(${JSON.stringify(selector)})]
      .filter((node) => node.checkVisibility()).map((node) => [node.textContent, node.getBoundingClientRect()]))`;
    const { result } = await send("script.evaluate", { expression, target: { context }, awaitPromise: false });
    return JSON.parse(result.value);
  };
  const locator = (selector) => ({
    allTextContents: async () => (await find(selector)).map(([text]) => text),
    filter: ({ hasText }) => ({
      waitFor: () =>
        eventually(`${selector} has ${hasText}`, async () =>
          (await find(selector)).some(([text]) => text.includes(hasText)),
        ),
    }),
    async click() {
      const [, { x, y }] = await eventually(selector, async () => (await find(selector))[0]);
      const presses = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
      await perform("pointer", [{ type: "pointerMove", x: Math.round(x + 9), y: Math.round(y + 9) }, ...presses]);
    },
  });
  const press = (value) => ["keyDown", "keyUp"].map((type) => ({ type, value }));
  return { locator, keyboard: { type: (text) => perform("key", [...text.replaceAll("\n", ENTER)].flatMap(press)) } };
}
