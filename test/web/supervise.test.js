import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { statusOf } from "../support/sandbox.js";
import { eventually, needs } from "../support/system.js";
import { open, says, servedOnce, shows } from "./support.js";

const shared = servedOnce();
const chromium = needs("chromium");
const ASK = `read -rsp 'Password: ' word; echo; echo "length \${#word}"`;
const button = (page, name) => page.getByRole("button", { name, exact: true });

test("the list, the title and a notification say who needs a person", chromium, async (t) => {
  const box = await shared(t);
  for (const name of ["build", "agent", "login", "calm"]) await box.start(undefined, { name });
  const page = await open(box, box.url, { permissions: ["notifications"] });
  await page.evaluate(() => {
    window.told = [];
    window.Notification = class {
      static permission = "granted";
      static requestPermission = async () => "granted";
      constructor(title) {
        window.told.push(title);
      }
    };
  });
  await button(page, "Notify me").click();
  await box.type("login", `${ASK}\r`);
  await box.type("agent", "printf '\\e]7501;state=blocked\\a'; cat\r");
  await box.type("build", "ls /nowhere\r");
  await says(page, "nav a[data-tone=asking]", /^login.*Password/);
  await says(page, "nav a[data-tone=asking]", /^agent.*Blocked/);
  await says(page, "nav a[data-tone=failed]", /^buildreadyls \/nowhereFailedModel is here$/);
  await says(page, "nav a[data-tone=waiting]", /^calmreadybash$/);
  assert.equal(await page.title(), "(3) Blocked: agent, Password: login, Failed: build · calm · ready · terseterm");
  assert.deepEqual((await page.evaluate("told")).sort(), ["Blocked: agent", "Failed: build", "Password: login"]);

  await page.getByRole("link", { name: /^build/ }).click();
  await eventually("a failure that was seen leaves the title", async () => (await page.title()).startsWith("(2)"));
  const waiting = box.type("build", "sleep 99\r", { timeout: 50 });
  await says(page, "nav a[data-tone=working]", /^buildrunningsleep 99\d+ sModel is waiting$/);
  await button(page, "Interrupt").click();
  assert.match(statusOf(await waiting), /status 130, a person typed/);
  await button(page, "Stop").click();
  await button(page, "Really stop?").click();
  await says(page, "#status", "stopped");
  assert.match((await box.cli(["history", "build"])).stdout, /A person interrupted\n\n.* A person stopped it\n$/);
});

test("the timeline has each reply as the model got it, beside the whole log", chromium, async (t) => {
  const box = await shared(t);
  const id = `<b>"é/..`;
  const lines = `seq -f 'step %g of the build' 100000 | sed -e '40000s/.*/a.c:1: err''or: <b>one/' -e '70000s/.*/b.c:2: err''or: two/'`;
  await box.start(undefined, { name: id });
  const reply = await box.type(id, `${lines}\r`, { timeout: 50 });
  await box.type(id, `${ASK}; ${ASK}\r`);
  await box.type(id, "by-model\r");
  const page = await open(box, box.url);
  await shows(page, /length 8/);
  await page.keyboard.type("by-a-person\n");
  await shows(page, /length 11\n.*[$#]$/m);
  await page.keyboard.type("echo mine\n");

  await page.getByRole("tab", { name: /log 100,0\d\d lines/ }).click();
  await says(page, "#entries [data-by=person]", "echo mine");
  assert.equal(await page.locator("#entries .reply").nth(1).textContent(), reply);
  await says(page, "#entries footer", / \d+ of 100,00\d lines/);
  const { stdout } = await box.cli(["history", id]);
  assert.ok(stdout.includes(reply.replace(/^/gm, "  | ").replace(/ +$/gm, "")), stdout);
  assert.match(stdout, /^ {2}> ‹not shown›⏎$/m);
  assert.doesNotMatch(stdout + (await page.content()), /by-model|by-a-person/);

  await says(page, "#log-rows", "mine");
  await button(page, "2 errors").click();
  await says(page, "#log-rows .current.error:not(.unseen)", "<b>one");
  await button(page, "1 of 2 errors").click();
  await says(page, "#log-rows .current", "error: two");
  await page.getByRole("searchbox").fill("STEP 5555");
  await says(page, "#log-rows .current.unseen mark", "step 5555");
  await page.keyboard.press("Enter");
  await says(page, "#log-rows .current", "step 55550 ");
  await says(page, "#next-match", "2 of 11 matches");
  assert.ok((await page.locator("#log-rows > div").count()) < 60);
  assert.equal(await page.locator("b").count(), 0);
  await page.getByRole("searchbox").fill("late 42");
  await box.call({ action: "stream", id });
  assert.match(await box.type(id, "echo late $((6*7))\r"), /^late 42$/m);
  await says(page, "#log-rows .current", "late 42");

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Download" }).click(),
  ]);
  assert.equal(download.suggestedFilename(), "_b_é_.log");
  assert.equal(readFileSync(await download.path(), "utf8").match(/^step \d+ of the build$/gm).length, 99_998);
});

test(
  "a hold or a half-typed line keeps the model's input back, until the person is done or gone",
  chromium,
  async (t) => {
    const box = await shared(t);
    await box.start(undefined, { name: "shell" });
    const page = await open(box, box.url);
    const refused = async (input) => statusOf(await box.call({ action: "stdin", id: "shell", timeout: 0.1, ...input }));
    await shows(page, /[$#]/);
    await page.keyboard.type("echo a ");
    await shows(page, /echo a$/m);
    assert.match(await refused({ data: "echo lost\r" }), /held by a person/);
    const waiting = box.type("shell", "echo b\r", { until: "^b$", timeout: 50 });
    await says(page, "#held", "The model is waiting");
    await page.keyboard.press("Enter");
    await waiting;
    await shows(page, /^a\n(.*\n)?b$/m);

    await page.keyboard.type(`${ASK}\n`);
    await shows(page, /^Password:$/m);
    await page.keyboard.type("hun");
    await eventually("the keys have come", async () => /held by a person/.test(await refused({ keys: "C-f" })));
    assert.match(await refused({ keys: "C-c" }), /held by a person/);
    await page.keyboard.type("ter2\n");
    await shows(page, /^length \d+$/m);

    await button(page, "Hold").click();
    await page.getByLabel("Message for the model").fill("wait, [ready]");
    await page.keyboard.press("Enter");
    await eventually("the message", async () => /wait/.test(await refused({ data: "echo lost\r" })));
    assert.match(await refused({ data: "echo lost\r" }), /^\[[^[\]]*held by a person: wait +ready *\]$/);
    await page.getByRole("switch").check();
    for (const name of ["Hold", "Release", "Interrupt", "Stop"]) assert.ok(await button(page, name).isDisabled(), name);
    const last = box.type("shell", "echo free\r", { until: "^free$", timeout: 50 });
    await says(page, "#held", "The model is waiting");
    await page.close();
    assert.match(await last, /^free$/m);
    assert.doesNotMatch(await box.call({ action: "stream", id: "shell", from: 1 }), /lost|ter2/);
  },
);
