import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bodyOf, statusOf, WAITING } from "../support/sandbox.js";
import { eventually, needs } from "../support/system.js";
import { open, rowsOf, says, served, servedOnce, shows } from "./support.js";

const shared = servedOnce();
const chromium = needs("chromium");
const sizeOf = async (box, id) => /\d+x\d+/.exec(statusOf(await box.call({ action: "stdout", id })))[0];

test("the list follows sessions, and looking reads nothing on the model's behalf", chromium, async (t) => {
  const box = await shared(t);
  const page = await open(box, box.url);
  await says(page, "#empty", "No sessions yet");
  await box.start(undefined, { name: "shell" });
  await says(page, "nav a", /^shellready/);
  await box.type("shell", "mkfifo go; cat go; echo la''ter\r", { timeout: 0 });
  await says(page, "nav a", /^shellrunning/);
  await box.start("echo last words; echo >go; exit 3", { name: "job" });
  await says(page, "nav a[data-tone=failed]", /^jobexit 3/);
  await shows(page, /^later$/m);
  const reply = await box.call({ action: "stream", id: "shell" });
  assert.match(reply, /^later$/m);
  assert.doesNotMatch(reply, /person/);

  await page.getByRole("link", { name: /^job/ }).click();
  await shows(page, /^last words\n+$/);
  await page.keyboard.type("x");
  await says(page, "#notice", "has ended");
  await box.start("echo second life; cat", { name: "job" });
  await shows(page, /^second life\n+$/);
  await page.goto(`${box.url}#gone`);
  await says(page, "#empty", "No session “gone”");
});

test("opened in the middle of vim, it shows the screen and takes over", needs("chromium", "vim"), async (t) => {
  const box = await shared(t);
  box.write("notes.txt", "alpha\n漢字 wide 🙂\ngamma\n");
  await box.start("echo before; vim -N -u NONE -i NONE -n notes.txt; echo after; cat", { name: "vim" });
  await box.type("vim", ":set number\r");
  const page = await open(box, box.url);
  await shows(page, /^ {2}1 alpha\n {2}2 漢字 wide 🙂\n {2}3 gamma\n(~\n){20}:set number$/);

  for (const key of ["ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
  await page.keyboard.type("A ray");
  await page.keyboard.press("Control+c");
  await shows(page, /3 gamma ray/);
  await page.keyboard.type(":wq\n");
  await shows(page, /^before\nafter\n+$/);
  assert.equal(readFileSync(join(box.dir, "notes.txt"), "utf8"), "alpha\n漢字 wide 🙂\ngamma ray\n");
});

test("the model is told that a person typed, and never the password", needs("chromium", "python3"), async (t) => {
  const box = await shared(t);
  await box.start(`python3 -c 'import getpass; print("length", len(getpass.getpass())); input("> ")'`, {
    name: "login",
  });
  const page = await open(box, box.url);
  await shows(page, /Password:/);
  await says(page, "#notes", "hidden input");
  await page.keyboard.type("hunter2\n");
  await shows(page, /length 7/);
  const reply = await box.call({ action: "stream", id: "login", timeout: 50 });
  assert.match(bodyOf(reply), /length 7\n>$/);
  assert.equal(statusOf(reply), `[${WAITING}, a person typed]`);
  assert.doesNotMatch(reply + (await page.content()), /hunter2/);
  assert.doesNotMatch(await box.call({ action: "stream", id: "login" }), /person/);
});

test("read-only sends nothing and outlasts a reload; the model's typing is shown", chromium, async (t) => {
  const box = await shared(t);
  await box.start("echo go; cat", { name: "cat" });
  const page = await open(box, box.url);
  await page.getByRole("switch", { name: "Read-only" }).check();
  await page.reload();
  await shows(page, /go/);
  await page.keyboard.type("blocked\n");
  await says(page, "#notice", "Read-only is on");
  assert.ok(await page.getByRole("button", { name: "Fit" }).isDisabled());

  // Watched from inside the page: the sign is brief.
  await page.evaluate(() => {
    const sign = document.getElementById("typing");
    window.signs = [];
    new MutationObserver(() => window.signs.push(sign.checkVisibility())).observe(sign, { attributes: true });
  });
  assert.equal(await box.type("cat", "model\r"), `model\n[${WAITING}]`);
  await eventually("the sign comes and goes", () => page.evaluate("signs[0] && signs.at(-1) === false"));
  await page.evaluate("signs.length = 0");

  await page.getByRole("switch").uncheck();
  await page.locator(".xterm").click();
  await page.keyboard.type("allowed\n");
  await shows(page, /^go\nmodel\nmodel\nallowed\nallowed\n+$/);
  assert.deepEqual(await page.evaluate("signs"), []);
  await page.keyboard.press("Control+F6");
  assert.match(await page.locator(":focus").textContent(), /^cat/);
});

test("it reconnects to the present screen, and says when its address has expired", chromium, async (t) => {
  const box = await served(t);
  await box.start("echo go; cat", { name: "cat" });
  const page = await open(box, box.url);
  let links = [];
  let down = false;
  await page.routeWebSocket(/./, (link) => (down ? link.close() : links.push(link, link.connectToServer())));
  await page.reload();
  await shows(page, /go/);

  down = true;
  await Promise.all(links.map((link) => link.close()));
  links = [];
  await says(page, "#connection", "Reconnecting");
  await page.keyboard.type("lost\n");
  await says(page, "#notice", "not sent");
  await box.type("cat", "meanwhile\r");
  down = false;
  await shows(page, /^go\nmeanwhile\nmeanwhile\n+$/);
  await page.locator("#connection").waitFor({ state: "hidden" });
  await page.keyboard.type("back\n");
  await shows(page, /^go\nmeanwhile\nmeanwhile\nback\nback\n+$/);

  await box.cli(["web", "--stop"]);
  await box.cli(["web", "--port", new URL(box.url).port]);
  await says(page, "#connection", "expired");
});

test("it answers no query, and reports neither the focus nor a passing pointer", chromium, async (t) => {
  const box = await shared(t);
  const queries = String.raw`\e[c\e[>c\e[5n\e[6n\e[?6n\e[?1$p\e[4$p\e[>q\e[18t\e[14t\eZ\eP$qm\e\\\e]11;?\a\e]4;1;?\a\e]10;?;?\a\e]52;c;?\a`;
  const modes = String.raw`\e[?1004h\e[?1003h\e[?1006h`;
  const script = (file) =>
    `echo go; read go; stty raw -echo; printf '${queries}${modes}asked'; read -rd @ got; printf %s "$got" >${file}`;
  await box.start(script("alone"), { name: "alone" });
  await box.type("alone", "\r", { until: "asked" });
  assert.match(await box.type("alone", "@", { until: "never" }), /exit 0/);

  await box.start(script("watched"), { name: "watched" });
  const page = await open(box, `${box.url}#watched`);
  await shows(page, /go/);
  await box.type("watched", "\r", { until: "asked" });
  await shows(page, /asked/);
  await page.mouse.move(500, 300);
  await page.mouse.move(600, 350, { steps: 5 });
  await page.getByRole("switch").focus();
  await page.locator(".xterm textarea").focus();
  await page.keyboard.type("@");
  await says(page, "#status", "exit 0");
  const [alone, watched] = ["alone", "watched"].map((name) => readFileSync(join(box.dir, name), "utf8"));
  assert.match(alone, /\x1b\[\d+;\d+R/);
  assert.equal(watched, alone);
});

test("only the Fit button resizes a session, and a narrow window shows all of it", chromium, async (t) => {
  const box = await shared(t);
  await box.start("printf '%079d|' 0; cat", { name: "wide" });
  const page = await open(box, box.url);
  await shows(page, /0{79}\|/);
  const fits = () =>
    page.evaluate(() =>
      [document.documentElement, document.getElementById("terminal-stage")].every(
        (box) => box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight,
      ),
    );
  await page.setViewportSize({ width: 400, height: 700 });
  await eventually("nothing overflows", fits);
  assert.equal(await sizeOf(box, "wide"), "80x24");

  await box.call({ action: "resize", id: "wide", cols: 60, rows: 10 });
  await eventually("ten rows", async () => (await rowsOf(page)).length === 10);
  await page.getByRole("button", { name: "Fit" }).click();
  await eventually("a new size", async () => (await rowsOf(page)).length > 20);
  assert.match(await sizeOf(box, "wide"), /^[34]\dx[23]\d$/);
  await eventually("nothing overflows", fits);
});

test("in a low window the type stays readable and the cursor in view", chromium, async (t) => {
  const box = await shared(t);
  await box.start("seq 5; read go; seq 100; cat");
  const page = await open(box, box.url, { viewport: { width: 1000, height: 330 } });
  await shows(page, /^5$/m);
  await page.keyboard.press("Enter");
  await shows(page, /^100$/m);
  await eventually("the last row is in view", async () => {
    const [stage, row] = await Promise.all(
      ["#terminal-stage", ".xterm-rows > div:last-child"].map((part) => page.locator(part).boundingBox()),
    );
    return row.height >= 11 && row.y + row.height <= stage.y + stage.height + 1;
  });
});

test("names, commands, folders and titles stay text", chromium, async (t) => {
  const box = await shared(t);
  const markup = "<img src=x onerror=document.title=1><b>";
  const cwd = join(box.write(`${markup}/file`, ""), "..");
  const command = `echo go; read go; printf '\\e]0;%s\\a' '${markup}'; cat`;
  await box.start(command, { name: "__proto__", cwd });
  const page = await open(box, `${box.url}#${encodeURIComponent(markup)}`);
  await says(page, "#empty-title", markup);
  await page.getByRole("link", { name: "__proto__" }).click();
  await shows(page, /go/);
  await box.type("__proto__", "\r");
  await says(page, "#title", markup);
  assert.equal(await page.locator("#command").textContent(), command);
  assert.equal(await page.locator("nav [aria-current] code").textContent(), command);
  assert.equal(await page.locator("#cwd").textContent(), cwd);
  assert.equal(await page.locator("img[src=x], b").count(), 0);
});

test("the theme follows the system until the person chooses", chromium, async (t) => {
  const box = await shared(t);
  await box.start("echo go; cat");
  const page = await open(box, box.url, { colorScheme: "dark" });
  const red = (selector, property) =>
    page.locator(selector).evaluate((node, name) => Number(/\d+/.exec(getComputedStyle(node)[name])), property);
  const is = (theme) =>
    eventually(theme, async () => {
      const contrast = (await red(".xterm-rows", "color")) - (await red("#terminal", "backgroundColor"));
      return theme === "dark" ? contrast > 150 : contrast < -150;
    });
  await is("dark");
  await page.emulateMedia({ colorScheme: "light" });
  await is("light");
  await page.getByRole("button", { name: "Dark theme" }).click();
  await page.reload();
  await is("dark");
});

test("after a flood it shows the end, and Ctrl+C gets through one", chromium, async (t) => {
  const box = await shared(t);
  await box.start(undefined, { name: "shell" });
  const page = await open(box, box.url);
  await shows(page, /[$#]/);
  await page.keyboard.type("yes flood\n");
  await shows(page, /^(flood\n){20}/);
  await page.keyboard.press("Control+c");
  await says(page, "#notes", "status 130");
  await page.keyboard.type("seq 500000\n");
  await shows(page, /499999\n500000\n.*[$#]$/);
});
