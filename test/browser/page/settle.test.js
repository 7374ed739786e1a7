import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { WebSocketServer } from "ws";
import { LIGHT, sharedBrowser, skip } from "../support/browser.js";
import { heldRoute } from "../support/site.js";

const withButton = (script, rest = "") =>
  `<p id=out>before</p><button>Go</button><script>const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
   document.querySelector("button").onclick = async () => { ${script} }; ${rest}</script>`;

describe("a reply waits for the page", { skip }, () => {
  const browser = sharedBrowser(LIGHT);

  const reactions = {
    "a fetch": `await fetch("/data?delay=700")`,
    "a timer": "await sleep(900)",
    "timers and fetches in turn": `await sleep(300); await fetch("/data?delay=300"); await sleep(300); await fetch("/data")`,
    "an interval that ends":
      "let n = 0; await new Promise((done) => { const id = setInterval(() => ++n > 3 && done(clearInterval(id)), 200) })",
    "an animation": "await out.animate({ opacity: [1, 0.5] }, 600).finished",
    "a module": `await import("/module.js?delay=500")`,
  };
  for (const [name, script] of Object.entries(reactions)) {
    test(`to finish ${name}, each time`, async () => {
      browser.site.routes["/data"] = "{}";
      browser.site.routes["/module.js"] = (_, response) => response.setHeader("content-type", "text/javascript").end();
      await browser.visit(withButton(`${script}; out.append("!")`));
      assert.equal(await browser.send("click button"), "- before\n+ before!");
      assert.equal(await browser.send("click button"), "- before!\n+ before!!");
    });
  }

  test("to get a WebSocket's answer", async (t) => {
    const sockets = new WebSocketServer({ server: browser.site.server });
    t.after(() => {
      for (const client of sockets.clients) client.terminate();
      sockets.close();
    });
    sockets.on("connection", (socket) => socket.on("message", () => setTimeout(() => socket.send("after"), 400)));
    const connect = `const socket = new WebSocket("ws://" + location.host); socket.onmessage = ({ data }) => out.textContent = data`;
    await browser.visit(withButton(`socket.send("x")`, connect));
    assert.equal(await browser.send("click button"), "- before\n+ after");
  });

  test("to follow a redirect made by a timer, and to load what comes next", async () => {
    browser.site.routes["/next"] =
      `<script>fetch("/data?delay=300").then(() => document.body.append("arrived"))</script><body>`;
    await browser.visit(withButton(`await sleep(400); location = "/next?delay=300"`));
    assert.equal(await browser.send("click button"), "/next?delay=300\narrived");
  });

  test("and reports a message that came and went", async () => {
    await browser.visit(withButton(`out.textContent = "Saved"; await sleep(1200); out.textContent = "before"`));
    assert.equal(await browser.send("click button"), "[shown briefly: Saved]");
  });

  test("or says that a long timer is pending, which wait then sees out", async () => {
    await browser.visit(withButton(`await sleep(4000); await sleep(400); out.textContent = "after"`));
    assert.match(await browser.send("click button"), /^\[a timer is due in \ds: wait\]$/);
    assert.equal(await browser.send("wait"), "- before\n+ after");
  });

  test("or names the request that is outstanding", async () => {
    const held = heldRoute("after");
    browser.site.routes["/held"] = held;
    await browser.visit(withButton(`const text = await (await fetch("/held")).text(); out.textContent = text`));
    assert.equal(await browser.send("click button"), "[still loading /held: wait]");
    held.release();
    assert.equal(await browser.send("wait"), "- before\n+ after");
  });

  test("or the page that it is going to", async () => {
    const held = heldRoute("there");
    browser.site.routes["/held"] = held;
    await browser.visit("<a href=/held>Go</a>");
    assert.equal(await browser.send("click a"), "[still loading /held: wait]");
    held.release();
    assert.equal(await browser.send("wait"), "/held\nthere");
  });

  test("but not for a clock, a poll or a long poll that was there before", async () => {
    browser.site.routes["/never"] = () => {};
    const background = `fetch("/never"); setInterval(() => document.body.dataset.now = Date.now(), 40);
      (function poll() { setTimeout(poll, 300) })()`;
    await browser.visit(withButton(`out.textContent = "after"`, background));
    assert.equal(await browser.send("click button"), "- before\n+ after");
  });

  test("wait takes a text, a selector, --gone and a timeout", async () => {
    await browser.visit(withButton(`await sleep(2500); out.outerHTML = "<p class=done>It's done (1/1).</p>"`));
    await browser.send("click button");
    assert.equal(await browser.send("wait it's done (1/1)."), "- before\n+ It's done (1/1).");
    assert.equal(await browser.send("wait p.done"), "[no change]");
    assert.equal(await browser.send("wait #out --gone"), "[no change]");
    assert.equal(await browser.send("wait never --timeout=0.2"), "error: never did not appear after 0.2s");
    assert.equal(await browser.send("wait .done --gone --timeout=0.2"), "error: .done is still there after 0.2s");
  });
});
