import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { LIGHT, refOf, sharedBrowser, skip } from "./support/browser.js";

describe("what happens beside the page", { skip }, () => {
  const browser = sharedBrowser(LIGHT);

  test("a click that opens a tab follows it, and closing it returns", async () => {
    browser.site.routes["/popup"] =
      `<title>Popup</title><button onclick="opener.out.textContent = 'signed in'; window.close()">Allow</button>`;
    await browser.visit(`<p id=out>signed out</p><button onclick="window.open('/popup?delay=600')">Open</button>`);
    const popup = await browser.send("click button");
    assert.match(popup, /^tab 2: "Popup" \/popup\?delay=600\ne\d+ button "Allow"$/);
    assert.equal(await browser.send(`click ${refOf(popup, "Allow")}`), "/\n- signed out\n+ signed in\n[tab 2 closed]");
  });

  test("tabs lists, opens, switches and closes; refs stay with their tab", async () => {
    browser.site.routes["/other"] = "<title>Other</title>there";
    const page = await browser.visit(`<a href=/other target=_blank>Link</a>`);
    assert.equal(await browser.send("click a"), 'tab 3: "Other" /other\nthere');
    assert.match(await browser.send(`click ${refOf(page, "Link")}`), /is stale/);
    assert.match(await browser.send("tabs open /other"), /^tab 4: "Other"/);
    assert.match(await browser.send("tabs"), /^1 http.*\n3 "Other" http.*\n4\* "Other" http.*$/);
    assert.equal(await browser.send("tabs switch 1"), "tab 1: /\n[as last shown]");
    assert.equal(await browser.send(`hover ${refOf(page, "Link")}`), "[no change]");
    assert.equal(await browser.send("tabs close 3"), "[tab 3 closed]");
    assert.equal(await browser.send("tabs 3"), "error: no tab 3; open: 1 4");
    await browser.send("tabs 4");
    assert.equal(await browser.send("tabs close"), "/\n[as last shown]\n[tab 4 closed]");
  });

  test("a dialog gets the command's answer, or is dismissed and reported", async () => {
    await browser.visit(`<p id=out>none</p><button id=c onclick="out.textContent = confirm('Sure?')">C</button>
      <button id=p onclick="out.textContent = prompt('Name?')">P</button><button id=a onclick="alert('Hi')">A</button>`);
    assert.equal(await browser.send("click #c --accept"), '- none\n+ true\n[confirm "Sure?" accepted]');
    assert.match(await browser.send("click #c"), /\+ false\n\[confirm "Sure\?" dismissed; .*--accept\]$/);
    assert.match(await browser.send('click #p --accept="Ada L"'), /\+ Ada L\n/);
    assert.equal(await browser.send("click #a"), '[alert "Hi"]');
  });

  test("a page that asks before it is left stays, unless the command accepts", async () => {
    await browser.visit(`<button onclick="onbeforeunload = (event) => event.preventDefault()">Edit</button>`);
    await browser.send("click button");
    assert.match(await browser.send("goto /other"), /^\[beforeunload .* dismissed/);
    assert.match(await browser.send("goto /other --accept"), /^"Other" \/other\nthere\n.*accepted/);
  });

  test("downloads are saved and named, never over another or outside their folder", async () => {
    let served = 0;
    browser.site.routes["/file"] = (_, response) =>
      response.setHeader("content-disposition", 'attachment; filename="../../report.csv"').end(`copy ${++served}`);
    await browser.visit(`<a href="/file?delay=300">Get</a>`);
    const paths = [];
    for (const line of ["click a", "goto /file"])
      paths.push((await browser.send(line)).match(/^\[downloaded (.*report.*\.csv), 6 bytes\]$/)[1]);
    assert.deepEqual(
      paths.map((path) => readFileSync(path, "utf8")),
      ["copy 1", "copy 2"],
    );
    assert.equal(dirname(paths[0]), join(browser.home, "browser", "downloads"));
  });

  test("page errors are brief, and console has the rest once", async () => {
    await browser.send("console");
    await browser.visit(`<button id=one onclick="console.log('fine'); fetch('/gone', { method: 'POST' }); missing()">A</button>
      <button id=many onclick="for (let n = 0; n < 400; n++) console.error('broken part number ' + n)">B</button>`);
    assert.equal(
      await browser.send("click #one"),
      "[uncaught ReferenceError: missing is not defined at :1]\n[404 POST /gone]",
    );
    assert.match(
      await browser.send("console"),
      /^log: fine\nuncaught ReferenceError.*\n {2}at .*onclick.*\n404 POST \/gone$/,
    );
    assert.equal(await browser.send("console"), "[no messages]");
    assert.match(await browser.send("click #many"), /^(\[console error: .*\]\n){3}\[397 more errors: console\]$/);
    const [, last] = (await browser.send("console")).match(/(\d+)\n\[\d+ more: console\]$/);
    assert.match(await browser.send("console"), new RegExp(`^error: broken part number ${Number(last) + 1}\n`));
  });

  test("a crashed tab is reported and replaced", async () => {
    assert.match(await browser.send("goto chrome://crash"), /\[tab \d+ crashed/);
    assert.match(await browser.visit("alive"), /alive$/);
  });
});
