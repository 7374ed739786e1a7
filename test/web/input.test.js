import assert from "node:assert/strict";
import { test } from "node:test";
import { statusOf } from "../support/sandbox.js";
import { eventually, needs } from "../support/system.js";
import { open, rowsOf, says, servedOnce, shows, stallable } from "./support.js";

const shared = servedOnce();
const chromium = needs("chromium");

test("keys reach the program after any click on the page, and Ctrl+V pastes", chromium, async (t) => {
  const box = await shared(t);
  await box.start("stty -echo -icanon -isig; echo go; cat -v", { name: "keys" });
  const page = await open(box, box.url, { permissions: ["clipboard-read", "clipboard-write"] });
  await shows(page, /go/);
  const row = page.getByRole("link", { name: /^keys/ });
  const toggle = page.getByRole("switch");
  const steps = [() => row.dblclick(), () => row.click(), () => toggle.dblclick(), () => row.focus()];
  for (const [n, step] of steps.entries()) {
    await step();
    await page.keyboard.press("Control+c");
    await step();
    await page.keyboard.type(String(n));
  }
  await page.evaluate(() => navigator.clipboard.writeText("pasted"));
  await page.keyboard.press("ControlOrMeta+v");
  await shows(page, /^go\n\^C0\^C1\^C2\^C3pasted\n+$/);

  const other = await page.context().newPage();
  await other.goto(box.url);
  await other.getByRole("switch").check();
  await eventually("both tabs are read-only", () => toggle.isChecked());
  await page.keyboard.type("x");
  await says(page, "#notice", "Read-only is on");
});

test("a stalled connection gets a banner, and its keys never arrive", chromium, async (t) => {
  const box = await shared(t);
  await box.start("echo go; cat", { name: "cat" });
  const relay = await stallable(box);
  const page = await open(box, relay.url);
  await shows(page, /go/);
  relay.stall();
  await page.keyboard.type("late\n");
  await says(page, "#connection", "Connection lost");
  await eventually("keys are refused", async () => {
    await page.keyboard.type("x");
    return page.locator("#notice").filter({ hasText: "not sent" }).isVisible();
  });
  // The banner can come up to a beat before the first key is too late.
  await page.waitForTimeout(1000);
  relay.resume();
  await says(page, "#notice", "was dropped");
  await page.locator("#connection").waitFor({ state: "hidden" });
  await page.keyboard.type("back\n");
  await shows(page, /^go\nback\nback\n+$/);
});

test("a resize keeps the scrollback, and a fit ends with a second click or with the page", chromium, async (t) => {
  const box = await shared(t);
  await box.start("seq 100; cat", { name: "fit" });
  const page = await open(box, box.url);
  const size = async () => /\d+x\d+/.exec(statusOf(await box.call({ action: "stdout", id: "fit" })))[0];
  const scrollsBack = async () => {
    await page.locator(".xterm").hover();
    await eventually("the first line", async () => {
      // A turn of any length scrolls a few rows, and each look at the page costs a frame.
      await Promise.all(Array.from({ length: 10 }, () => page.mouse.wheel(0, -5000)));
      return (await rowsOf(page))[0] === "1";
    });
  };
  await box.call({ action: "resize", id: "fit", cols: 60, rows: 10 });
  await eventually("ten rows", async () => (await rowsOf(page)).length === 10);
  await scrollsBack();
  const fit = page.getByRole("button", { name: "Fit" });
  for (const undo of [() => fit.click(), () => page.close()]) {
    await fit.click();
    await eventually("more rows", async () => (await rowsOf(page)).length > 20);
    await scrollsBack();
    await undo();
    await eventually("its own size", async () => (await size()) === "60x10");
  }
});

test("the wheel types nothing into a full-screen program that has not asked for it", chromium, async (t) => {
  const box = await shared(t);
  await box.start("stty raw -echo; printf '\\e[?1049hgo'; cat -v", { name: "full" });
  const page = await open(box, box.url);
  await shows(page, /go/);
  await page.locator(".xterm").hover();
  await page.mouse.wheel(0, 300);
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.keyboard.type("!");
  await shows(page, /^go!\n+$/);
});

test("a phone's width, black on a dark theme and a long command are all readable", chromium, async (t) => {
  const box = await shared(t);
  await box.start(`printf '\\e[30mblack\\e[m\\n%079d|' 0; cat # ${"long ".repeat(100)}`);
  const page = await open(box, box.url, { viewport: { width: 390, height: 750 }, colorScheme: "dark" });
  await shows(page, /0{79}\|/);
  const styleOf = (text) =>
    page.locator(".xterm-rows span", { hasText: text }).evaluate((span) => {
      const { fontSize, color } = getComputedStyle(span);
      return {
        size: Number.parseFloat(fontSize),
        red: Number(/\d+/.exec(color)),
        right: span.getBoundingClientRect().right,
      };
    });
  const { size, right } = await styleOf("|");
  assert.ok(size >= 12 && right < 390, `${size} px, to ${right}`);
  assert.ok((await styleOf("black")).red > 100);
  assert.ok(await page.locator("#cwd").evaluate((cwd) => cwd.scrollWidth <= cwd.clientWidth));
});
