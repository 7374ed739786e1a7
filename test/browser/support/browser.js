// `terseterm browse` in a session, reached through the real MCP client.
// TEST_PLAYWRIGHT_PREFIX names a folder where `npm i --prefix` put another playwright-core to run the tests with.

import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { after, before } from "node:test";
import { bodyOf, connected, statusOf } from "../../support/sandbox.js";
import { LIGHT_BROWSER, needs } from "../../support/system.js";
import { serveSite } from "./site.js";

export const { skip } = needs("chromium");

/** A busy machine may need longer than the default; a reply still has to end at the prompt. */
export const PATIENT = { timeout: 50 };

/** A sandbox with an MCP client and a site. */
export async function browsing(t, routes, env) {
  const box = await connected(t, env);
  const site = await serveSite(routes);
  box.onEnd(() => site.close());
  const prefix = process.env.TEST_PLAYWRIGHT_PREFIX;
  if (prefix) {
    mkdirSync(box.home, { recursive: true, mode: 0o700 });
    symlinkSync(resolve(prefix, "node_modules"), join(box.home, "node_modules"));
  }
  return {
    ...box,
    site,
    /** `send` gives a line's reply without its status line, and leaves the command's status in `status`. */
    async open(args = "", more = {}) {
      const first = await box.start(`terseterm browse ${args}`, { ...PATIENT, ...more });
      const id = first.match(/\[(\w+) ready[^\n]*$/)?.[1];
      assert.ok(id, first);
      const browser = {
        id,
        first,
        async send(line) {
          const reply = await box.type(id, `${line}\r`, PATIENT);
          const [state, status = 0] = statusOf(reply).match(/^\[ready(?:, status (\d+))?\]$/) ?? [];
          assert.ok(state, reply);
          browser.status = Number(status);
          return bodyOf(reply);
        },
        visit(html) {
          site.routes["/"] = html;
          return browser.send(`goto ${site.url}/`);
        },
        stop: () => box.call({ action: "stop", id }),
      };
      return browser;
    },
  };
}

/**
 * For tests of what a reply says. Probing Chromium's hundred threads would be a third of their CPU time, so the tests
 * of the prompt, the feed and the live page show that replies end with the probe. `TERSETERM_PROBE=on` gives it to all.
 */
export const LIGHT = { TERSETERM_PROBE: process.env.TERSETERM_PROBE ?? "off", ...LIGHT_BROWSER };

/** One browser for all the tests of a suite. */
export function sharedBrowser(env, start = {}) {
  const cleanUps = [];
  const shared = {};
  before(async () => {
    const box = await browsing({ after: (cleanUp) => cleanUps.push(cleanUp) }, {}, env);
    const browser = await box.open("", start);
    Object.assign(shared, box, browser);
    Object.defineProperty(shared, "status", { get: () => browser.status });
  });
  after(async () => {
    for (const cleanUp of cleanUps) await cleanUp();
  });
  return shared;
}

export function refOf(text, label) {
  const ref = text.match(new RegExp(`(e\\d+) \\w+ "${label}"`))?.[1];
  assert.ok(ref, `no control "${label}" in:\n${text}`);
  return ref;
}

export const anonymous = (text) => text.replace(/\be\d+\b/g, "e#");

/** A page's lines below its title, with the refs' numbers left out. */
export const body = (text) => anonymous(text).split("\n").slice(1);
