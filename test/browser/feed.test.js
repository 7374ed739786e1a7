import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openFeed } from "../../src/feed/client.ts";
import { bodyOf, statusOf } from "../support/sandbox.js";
import { eventually, LIGHT_BROWSER } from "../support/system.js";
import { PATIENT, sharedBrowser, skip } from "./support/browser.js";
import { heldRoute } from "./support/site.js";

const USED = "[a person used the page: wait shows what changed]";
const at = (x, y) =>
  `style="position:absolute;box-sizing:border-box;left:${x}px;top:${y}px;width:100px;height:40px;border:0"`;

const shared =
  skip || sharedBrowser(LIGHT_BROWSER, { command: `printf %s "$TERSETERM_SESSION" >marker; exec terseterm browse` });

/** The file's browser on `routes["/"]`, and a new consumer of its feed. */
async function watching(t, routes) {
  const [box, browser] = [shared, shared];
  Object.assign(box.site.routes, routes);
  await browser.send(`goto ${box.site.url}`);
  const marker = readFileSync(join(box.dir, "marker"), "utf8");
  const events = [];
  const feed = await openFeed(box.home, marker, (event) => events.push(event));
  t.after(() => feed.close());
  const frame = (what, check) =>
    eventually(what, () => {
      const newest = events.findLast(({ type }) => type === "frame");
      return newest && check(newest) && newest;
    });
  const clicks = async (amount) => {
    const all = () => events.filter(({ type }) => type === "click");
    await eventually(`${amount} clicks`, () => all().length >= amount);
    return all().map(({ x, y, by }) => `${by} ${Math.round(x)},${Math.round(y)}`);
  };
  const click = (x, y, answers) =>
    ["down", "up"].map((action) => feed.send({ type: "pointer", action, x, y, answers }));
  const told = () => box.call({ action: "stream", id: browser.id, until: "a person used", ...PATIENT });
  return { ...box, browser, feed, events, frame, clicks, click, told };
}

test("each click is reported once, where it landed, with who made it", { skip }, async (t) => {
  const routes = { "/": "", "/inner": `<button id="inner" ${at(10, 10)}>inner</button>`, "/next": "<h1>Next</h1>" };
  const { browser, clicks, click, site, told } = await watching(t, routes);
  await browser.visit(`<button id="top" ${at(100, 100)}>top</button><a href="/next" ${at(0, 0)}>next</a>
    <iframe src="${site.url.replace("127.0.0.1", "localhost")}/inner" style="position:absolute;left:400px;top:300px;border:0"></iframe>`);
  await browser.send("click #top");
  await browser.send("click #inner");
  await browser.send(
    `eval document.querySelector("#top").dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }))`,
  );
  click(700, 50);
  await told();
  assert.doesNotMatch(await browser.send("click a"), /person/);
  assert.deepEqual(await clicks(4), ["model 150,120", "model 460,330", "person 700,50", "model 50,20"]);
});

test("a click that has to scroll comes after the picture of its target", { skip }, async (t) => {
  const { browser, events, frame, clicks } = await watching(t, {
    "/": `<title>Long</title><h1 style="height:1500px">Top</h1><div id="far" style="height:200px;background:red"></div>`,
  });
  await frame("the top", ({ title }) => title === "Long");
  await browser.send("click #far");
  await clicks(1);
  const pictures = events.filter(({ type }) => type === "frame");
  const scrolled = pictures.find(({ jpeg }) => jpeg !== pictures[0].jpeg);
  assert.ok(scrolled?.time <= events.find(({ type }) => type === "click").time);
});

test("a person's input reaches the page, and the model hears of it and of what changed", { skip }, async (t) => {
  const slow = heldRoute("Welcome");
  const box = await watching(t, {
    "/slow": slow,
    "/": `<form style="height:3000px" onsubmit="fetch('/slow').then((r) => r.text()).then((text) => out.textContent = text); return false">
      <input aria-label="Name" ${at(0, 100)}><input aria-label="Secret" type="password" ${at(0, 200)}><button ${at(0, 300)}>Go</button>
      <p id="out">Signed out</p></form>`,
  });
  const { browser, feed, click, told } = box;
  const press = (key, ...modifiers) => feed.send({ type: "key", key, modifiers });
  click(50, 120);
  for (const key of "old") press(key);
  press("a", process.platform === "darwin" ? "Meta" : "Control");
  press("NoSuchKey", "Control");
  for (const key of "Zoë +") press(key);
  feed.send({ type: "text", text: "漢" });
  press("Tab");
  for (const key of "hunter2") press(key);
  press("Enter");
  await slow.requested;
  assert.equal(bodyOf(await told()).replace(/\n> ?$/, ""), USED);

  // A command that shows nothing of the page itself, sent while the person's request is still under way.
  const replying = browser.send("console");
  slow.release();
  const reply = await replying;
  assert.match(reply, /textbox "Name": Zoë \+漢\n.*textbox "Secret": \*\*\*/);
  assert.match(reply, /Welcome/);
  assert.doesNotMatch(reply, /hunter2|person/);
  assert.equal(await browser.send("console"), "[no messages]");

  feed.send({ type: "wheel", x: 500, y: 500, dx: 0, dy: 400 });
  await told();
  await eventually("the scroll", async () => /^400$/m.test(await browser.send("eval scrollY")));
});

test("a person who acts during a command is named in its reply, and their new tab is followed", { skip }, async (t) => {
  const slow = heldRoute("done");
  const { browser, click, frame, call, told } = await watching(t, {
    "/": `<a href="/two" target="_blank" ${at(0, 100)}>two</a><button ${at(0, 200)} onclick="document.title='Pressed'">press</button>`,
    "/two": "<title>Two</title><h1>Second</h1>",
    "/slow": slow,
  });
  const replying = browser.send(`eval fetch("/slow").then((r) => r.text())`);
  await slow.requested;
  click(50, 220);
  await frame("the press", ({ title }) => title === "Pressed");
  slow.release();
  assert.ok((await replying).endsWith(USED));
  await browser.send("wait");

  click(50, 120);
  await frame("the person's tab", ({ title }) => title === "Two");
  await told();
  const isReady = async () => statusOf(await call({ action: "stream", id: browser.id })) === "[ready]";
  await eventually("the prompt is known as one again", isReady);
  assert.match(await browser.send("wait"), /^tab 2: "Two" \/two\nh1 Second$/);
  await browser.send("tabs close");
});

test("a button that is held when the person leaves is let go", { skip }, async (t) => {
  const { browser, feed, frame } = await watching(t, {
    "/": `<p id="out">up</p><script>onmousedown = () => document.title = out.textContent = "held"; onmouseup = () => out.textContent = "released"</script>`,
  });
  feed.send({ type: "pointer", action: "down", x: 300, y: 300 });
  await frame("the press", ({ title }) => title === "held");
  feed.close();
  assert.match(await browser.send("wait released"), /\+ released/);
});

test("a password stays masked however the page's Show button shows it", { skip }, async (t) => {
  const shows = {
    retypes: "field.type = 'text'",
    swaps: "field.replaceWith(Object.assign(document.createElement('input'), { value: field.value }))",
    prints: "out.textContent = 'It is ' + field.value; field.remove()",
  };
  const { browser, feed, click, frame } = await watching(t, { "/": "" });
  for (const [name, show] of Object.entries(shows)) {
    await browser.visit(`<input id="field" type="password" ${at(0, 100)}><p id="out">Forgot hunter?</p>
      <button ${at(0, 200)} onclick="${show}; document.title = '${name}'">Show</button>`);
    click(50, 120);
    feed.send({ type: "text", text: "hunter2" });
    click(50, 220);
    await frame("the press", ({ title }) => title === name);
    const reply = await browser.send("snapshot");
    assert.match(reply, /(:|It is) \*\*\*$/m, name);
    assert.doesNotMatch(reply, /hunter2/, name);
  }
});

test("a dialog that a person sets off waits for their answer, or for a command's", { skip }, async (t) => {
  const { browser, feed, click, frame } = await watching(t, {
    "/": `<button ${at(0, 100)} onclick="out.textContent = 'got ' + prompt('Name ' + ++n, 'x')">ask</button><p id="out"></p><script>n = 0</script>`,
  });
  const asked = async (text) => {
    click(50, 120, true);
    return (await frame(text, ({ question }) => question?.text === text)).question;
  };
  const { id, kind, value } = await asked("Name 1");
  assert.deepEqual([kind, value], ["prompt", "x"]);
  const waiting = browser.send("wait");
  feed.send({ type: "answer", id: id + 1, accept: false });
  feed.send({ type: "answer", id, accept: true, text: "Ada" });
  assert.match(await waiting, /got Ada.*\[prompt "Name 1" accepted by a person\]/s);

  await asked("Name 2");
  assert.match(await browser.send("wait --accept=Bob"), /got Bob.*\[prompt "Name 2" accepted\]/s);
  await frame("no question", ({ question }) => !question);
  assert.match(await browser.send("click button"), /got null.*"Name 3" dismissed; to accept/s);

  await asked("Name 4");
  feed.close();
  assert.match(await browser.send("wait"), /"Name 4" dismissed/);
});

test("frames follow the page and the current tab, and end with the browser", { skip }, async (t) => {
  const { browser, feed, frame, site, home } = await watching(t, {
    "/": `<title>One</title><h1>First</h1><a href="/two" target="_blank">two</a>`,
    "/two": "<title>Two</title><h1>Second</h1>",
  });
  const first = await frame("the first page", ({ title }) => title === "One");
  assert.deepEqual([first.width, first.height, first.url], [1280, 720, `${site.url}/`]);

  await browser.send("click a");
  await frame("the new tab", ({ title, url, jpeg }) => title === "Two" && url.endsWith("/two") && jpeg !== first.jpeg);
  await browser.send("tabs close");
  await frame("the first tab again", ({ title }) => title === "One");
  await browser.send(`eval document.title = "Renamed"; history.pushState(0, "", "/moved")`);
  const before = await frame("new labels", ({ title, url }) => title === "Renamed" && url.endsWith("/moved"));
  await browser.send(`eval document.body.style.background = "red"`);
  await frame("a repaint", ({ jpeg }) => jpeg !== before.jpeg);

  await browser.stop();
  await feed.closed;
  assert.deepEqual(
    readdirSync(home).filter((name) => name.startsWith("feed")),
    [],
  );
});
