// Opens a sandbox's web view in Chromium, and reads the page as a person would.

import assert from "node:assert/strict";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { which } from "../../src/os/shell/which.ts";
import { connected } from "../support/sandbox.js";
import { eventually } from "../support/system.js";

let browser;
after(async () => (await browser)?.close());

/** A sandbox, an MCP client, and the address of their web view. */
export async function served(t, env) {
  const box = await connected(t, env);
  const { stdout, stderr } = await box.cli(["web", "--port", "0"]);
  assert.match(stdout, /^http:\/\/127\.0\.0\.1:\d+\/[\w-]{22}\/\n$/, stderr);
  return { ...box, t, url: stdout.trim() };
}

/** The test fails if the page throws, breaks its content policy, or asks any other address for anything. */
export async function open(box, url, options) {
  browser ??= chromium.launch({ executablePath: which("chromium", process.env) });
  const context = await (await browser).newContext({ viewport: { width: 1200, height: 800 }, ...options });
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(new URL(url).origin) || faults.push(request.url()));
  box.onEnd(() => context.close());
  box.t.after(() => assert.deepEqual(faults, []));
  await page.goto(url);
  return page;
}

export async function rowsOf(page) {
  const rows = await page.locator(".xterm-rows > div").allTextContents();
  return rows.map((row) => row.replaceAll("\u00a0", " ").trimEnd());
}

export function shows(page, pattern) {
  return eventually(`the terminal shows ${pattern}`, async () => pattern.test((await rowsOf(page)).join("\n")));
}

export function says(page, selector, pattern) {
  return page.locator(selector).filter({ hasText: pattern }).waitFor();
}
