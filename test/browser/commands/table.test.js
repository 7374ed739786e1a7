import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { anonymous, body, LIGHT, refOf, sharedBrowser, skip } from "../support/browser.js";
import { serveSite } from "../support/site.js";

describe("commands", { skip }, () => {
  const browser = sharedBrowser(LIGHT);

  test("goto, back, forward and reload", async () => {
    let loads = 0;
    browser.site.routes["/two"] = (_, response) => response.end(`load ${++loads}`);
    await browser.visit("one");
    assert.equal(await browser.send("goto /two"), "/two\nload 1");
    assert.equal(await browser.send("reload"), "/two\nload 2");
    assert.equal(await browser.send("back"), "/\none");
    assert.match(await browser.send("forward"), /^\/two\nload/);
    writeFileSync(join(browser.dir, "local.html"), "<h1>On disk</h1>");
    assert.match(await browser.send("goto local.html"), /^file:.*\nh1 On disk$/);
  });

  test("goto says why a page did not load", async () => {
    const closed = await serveSite();
    closed.close();
    assert.match(
      await browser.send(`goto ${closed.url.slice("http://".length)}`),
      /ERR_CONNECTION_REFUSED.*\nerror: the page did not load$/,
    );
    assert.equal(browser.status, 1);
    assert.match(await browser.send(`goto ${browser.site.url}/missing`), /not found\n\[404 GET .*\/missing\]$/);
  });

  test("type replaces a value with the text as written", async () => {
    const page =
      await browser.visit(`<form onsubmit="out.textContent = 'sent ' + q.value; return false"><input id=q aria-label=Find value=old></form>
      <p id=out>unsent</p><textarea name="a b"></textarea><input type=date id=day><input id=k onkeydown="this.dataset.keys += event.key" data-keys>`);
    assert.equal(await browser.send(`type ${refOf(page, "Find")} it's "so" --new \\n é`), "");
    assert.equal(await browser.send("eval q.value"), `it's "so" --new \\n é`);
    assert.match(await browser.send("type #q tea --enter"), /\+ sent tea$/);
    assert.equal(anonymous(await browser.send('type #q ""')), '~ e# textbox "Find"');
    await browser.send('type [name="a b"] " one\\ntwo --enter"');
    assert.equal(await browser.send("eval document.querySelector('textarea').value"), " one\ntwo --enter");
    await browser.send("type #k abc --keys");
    assert.equal(await browser.send("eval k.dataset.keys"), "abc");
    assert.equal(await browser.send("type #day tomorrow"), "error: #day takes a date value such as 2030-12-31");
    assert.equal(await browser.send("type #out x"), "error: #out is not a text field");
  });

  test("type shows the field when the page made something else of the text", async () => {
    await browser.visit(
      `<input aria-label=Code maxlength=3><textarea aria-label=Name oninput="this.disabled = true"></textarea>`,
    );
    assert.equal(anonymous(await browser.send("type input abcdef")), '~ e# textbox "Code": abc');
    assert.equal(anonymous(await browser.send("type textarea Ada")), '~ e# textbox "Name" disabled: Ada');
  });

  test("a form that the browser refuses says why", async () => {
    await browser.visit("<form><label>Name <input required></label><button>Send</button></form>");
    assert.match(await browser.send("click button"), /^\[invalid Name: Please fill/);
  });

  test("select takes labels or values, and lists them after a miss", async () => {
    await browser.visit(`<select id=one><option>Peru<option value=nz>New Zealand</select>
      <select id=many multiple><option>a<option>b<option>c</select>`);
    assert.match(await browser.send("select #one New Zealand"), /^~ e\d+ combobox: New Zealand \(/);
    assert.match(await browser.send("select #one peru"), /: Peru \(/);
    assert.match(await browser.send("select #one nz"), /: New Zealand \(/);
    assert.equal(await browser.send("select #one Mars"), "error: no option Mars among: Peru | New Zealand");
    assert.match(await browser.send("select #many a c"), /"a" selected.*"c" selected/s);
  });

  test("press sends keys in either spelling, says where the focus went, and sends none after a bad name", async () => {
    await browser.visit("<input aria-label=A value=abc><input aria-label=B>");
    assert.equal(anonymous(await browser.send("press Tab")), '[focus: e# textbox "A": abc]');
    assert.match(await browser.send("press End Left*2 x"), /: axbc$/);
    assert.match(await browser.send("press C-a y Ctrl+a z"), /: z$/);
    assert.match(await browser.send("press q Nope"), /^error: unknown key Nope/);
  });

  test("click reaches a styled checkbox through its label", async () => {
    const page = await browser.visit(`<label style="position:relative"><input type=checkbox style="opacity:0">
      <span style="position:absolute;inset:0"></span>Dark mode</label>`);
    assert.match(await browser.send(`click ${refOf(page, "Dark mode")}`), /"Dark mode" checked$/);
  });

  test("hover, double click and right click", async () => {
    await browser.visit(`<style>body { margin: 300px } p { display: none } b:hover + p { display: block }</style><b>Menu</b><p>tip</p>
      <h2 ondblclick="this.append(' twice')" oncontextmenu="this.append(' menu'); return false">Got</h2>`);
    assert.match(await browser.send("hover b"), /\+ tip$/);
    await browser.send("hover h2");
    assert.match(await browser.send("click h2 --double"), /\+ h2 Got twice$/);
    assert.match(await browser.send("click h2 --right"), /\+ h2 Got twice menu$/);
  });

  test("scroll moves the page, or the box that scrolls in its place", async () => {
    const more = `<div style="height:3000px">top</div><p id=end>end</p><script>new IntersectionObserver(([seen]) =>
      seen.isIntersecting && (end.textContent = "loaded more")).observe(end)</script>`;
    await browser.visit(`<!doctype html>${more}`);
    assert.match(await browser.send("scroll"), /^\[scrolled to 2\d%\]$/);
    assert.equal(await browser.send("scroll #end"), "- end\n+ loaded more");
    await browser.visit(`<!doctype html><div style="height:300px;overflow:auto">${more}</div>`);
    assert.equal(await browser.send("scroll bottom"), "- end\n+ loaded more\n[scrolled to 100%]");
    assert.equal(await browser.send("scroll #end top"), "[scrolled to 0%]");
  });

  test("upload fills a file input, or the chooser that a button opens", async () => {
    writeFileSync(join(browser.dir, "my notes.txt"), "from disk");
    await browser.visit(`<input id=file type=file hidden onchange="this.files[0].text().then((text) => { out.append(text); this.value = '' })">
      <button onclick="file.click()">Attach</button><p id=out>got </p>`);
    assert.equal(await browser.send('upload #file "my notes.txt"'), "- got\n+ got from disk\n[attached my notes.txt]");
    assert.match(await browser.send('upload button "my notes.txt"'), /from diskfrom disk/);
    assert.match(await browser.send("click button"), /file chooser opened: use upload/);
    assert.equal(await browser.send("upload #file nothing.txt"), "error: no file nothing.txt");
  });

  test("screenshot writes the view, the whole page or an element", async () => {
    await browser.visit(`<body style="margin:0"><div style="width:200px;height:2000px;background:red">x</div>`);
    const size = async (rest) => {
      const path = (await browser.send(`screenshot shots/a.png ${rest}`)).replace("saved ", "");
      const png = readFileSync(path);
      return [png.readUInt32BE(16), png.readUInt32BE(20)];
    };
    assert.deepEqual(await size(""), [1280, 720]);
    assert.deepEqual(await size("--full"), [1280, 2000]);
    assert.deepEqual(await size("div"), [200, 2000]);
  });

  test("a target that can't be used says why", async () => {
    await browser.visit(`<button id=off disabled>A</button><button id=under style="position:fixed;top:90px">B</button>
      <div id=veil style="position:fixed;inset:80px 0 0"></div>`);
    assert.match(await browser.send("click button"), /^error: 2 elements match button/);
    assert.match(await browser.send("click #none"), /^error: nothing matches #none/);
    assert.equal(await browser.send("click a[["), "error: not a ref or a CSS selector: a[[");
    assert.equal(await browser.send("click #off"), "error: element is not enabled");
    assert.match(await browser.send("click #under"), /^error: covered by <div id="veil"/);
    assert.match(await browser.send("click"), /^error: usage: click TARGET/);
  });

  test("help lists every command, as does a wrong one", async () => {
    const help = await browser.send("help");
    const wrong = await browser.send("constructor");
    assert.equal(browser.status, 2);
    for (const name of "goto back click type select press hover scroll wait upload snapshot screenshot tabs console".split(
      " ",
    )) {
      assert.match(help, new RegExp(`^${name}\\b`, "m"));
      assert.ok(wrong.includes(` ${name} `), name);
    }
    assert.deepEqual(body(wrong), []);
  });
});
