import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { anonymous, body, LIGHT, PATIENT, refOf, sharedBrowser, skip } from "./support/browser.js";

const rows = (amount) =>
  Array.from(
    { length: amount },
    (_, n) => `<tr><td>row ${n}<td><button id=b${n} onclick="this.closest('tr').remove()">Delete</button>`,
  ).join("");

describe("the page as text", { skip }, () => {
  const browser = sharedBrowser(LIGHT);

  test("is a compact tree with refs on what can be used", async () => {
    const page = await browser.visit(`<title>Shop</title>
      <nav><ul><li><a href=/a>Home</a><li><a href=/b><img alt=Cart src="data:,"></a></ul></nav>
      <main><h1>Order: "one"</h1><div><div><p>Read the <a href=/t>terms</a> first.</p></div></div>
      <label>Email <input value="a: b"></label><label><input type=checkbox checked> Gift</label>
      <select aria-label=Size><option>S<option selected>M</select><button disabled>Pay</button>
      <table><tr><th>Item<th>Note<th>Price<tr><td>Tea<td><td>3</table></main>`);
    assert.match(page, /^"Shop" http:\/\/127\.0\.0\.1:\d+\/\n/);
    assert.deepEqual(body(page), [
      "navigation",
      ' e# link "Home"',
      ' e# link "Cart"',
      "main",
      ' h1 Order: "one"',
      ' Read the e# link "terms" first.',
      ' e# textbox "Email": a: b',
      ' e# checkbox "Gift" checked',
      ' e# combobox "Size": M (S | M)',
      ' e# button "Pay" disabled',
      " table",
      "  Item | Note | Price",
      "  Tea |  | 3",
    ]);
    assert.match(await browser.send("snapshot urls"), /link "terms" \/?t first/);
  });

  test("names what the accessibility tree leaves out, and hides passwords", async () => {
    const page =
      await browser.visit(`<input type=password aria-label=Secret value=hunter2><input type=password aria-label=Again><input aria-label=Name><progress value=3 max=8></progress>
      <button class="icon trash" style="width:20px;height:20px"></button><canvas></canvas><div id=note contenteditable>hi</div>`);
    for (const part of [
      '"Secret": ***\n',
      '"Again"\n',
      '"Name"\n',
      "progressbar 3/8",
      "button .icon.trash",
      "canvas (1 picture",
      "editor #note",
    ]) {
      assert.ok(page.includes(part), `${part} in ${page}`);
    }
    assert.doesNotMatch(page + (await browser.send("press Tab")) + (await browser.send("snapshot input")), /hunter2/);
  });

  test("has a stack's frames in libraries only as a count, unless it is asked for in full", async () => {
    const frames = Array.from(
      { length: 30 },
      (_, n) => `    at Parser.step${n} (/app/node_modules/p/index.js:${n + 1}:9)`,
    );
    const reply = await browser.visit(`<pre>${frames.join("\n")}\n    at main (/app/main.js:1:2) That is all.</pre>`);
    const first = "at Parser.step0 (/app/node_modules/p/index.js:1:9)";
    assert.deepEqual(body(reply), [`${first} [29 library frames omitted] at main (/app/main.js:1:2) That is all.`]);
    assert.match(await browser.send("snapshot full"), /step29/);
  });

  test("after a command is only what changed, with its place", async () => {
    const page = await browser.visit(`<h1>List</h1><p>first</p><p id=b>second</p><p id=c>third</p>
      <button onclick="b.insertAdjacentHTML('afterend','<p>new</p>')">Add</button><button onclick="c.remove()">Drop</button>
      <label><input type=checkbox> Done</label><button>Idle</button>`);
    assert.equal(await browser.send(`click ${refOf(page, "Add")}`), "  second\n+ new");
    assert.equal(await browser.send(`click ${refOf(page, "Drop")}`), "- third");
    assert.match(await browser.send(`click ${refOf(page, "Done")}`), /^~ .*checkbox "Done" checked$/);
    assert.equal(await browser.send(`click ${refOf(page, "Idle")}`), "[no change]");
  });

  test("a large page is cut with a note, and from, depth, full and a target reach the rest", async () => {
    const page = await browser.visit(`<main><h1>Big</h1><table>${rows(400)}</table></main>`);
    assert.ok(Buffer.byteLength(page) < 5000);
    const [, last, left, next] = page.match(
      /row (\d+) .*\n\[(\d+) more lines: (snapshot from \d+), or full, or depth N\]$/,
    );
    assert.equal(Number(last) + 1 + Number(left), 400);
    assert.match(await browser.send(next), new RegExp(`^ +row ${Number(last) + 1} `));
    assert.deepEqual(body(await browser.send("snapshot depth 2")), ["main", " h1 Big", " e# table [400 lines]"]);
    const found = await browser.type(browser.id, "snapshot full\r", { ...PATIENT, grep: "row 399" });
    assert.match(found, /row 399 \| e\d+ button "Delete"\n/);
    assert.equal(anonymous(await browser.send("snapshot tr:last-child")), 'row 399 | e# button "Delete"');
    assert.equal(anonymous(await browser.send("click #b390")), '- row 390 | e# button "Delete"');
  });

  test("a dialog at the end of a large page is not lost to the cut", async () => {
    const page = await browser.visit(
      `<table>${rows(300)}</table><dialog open><p>Cookies?</p><button>Agree</button></dialog>`,
    );
    assert.deepEqual(body(page).slice(0, 3), ["dialog", " Cookies?", ' e# button "Agree"']);
  });

  test("frames of any origin and shadow trees are shown and can be used", async () => {
    const { site } = browser;
    site.routes["/frame"] = `<button id=inner onclick="this.after('pressed ' + location.hostname)">In</button>`;
    const page =
      await browser.visit(`<iframe src="${site.url.replace("127.0.0.1", "localhost")}/frame"></iframe><div id=host></div>
      <script>host.attachShadow({ mode: "open" }).innerHTML = "<button onclick=this.after('poked')>Shadow</button>"</script>`);
    assert.match(await browser.send(`click ${refOf(page, "In")}`), /pressed localhost$/);
    assert.match(await browser.send("click #inner"), /localhostpressed localhost$/);
    assert.match(await browser.send(`click ${refOf(page, "Shadow")}`), /poked$/);
  });

  test("a frame that never loads doesn't hide the page, and a lazy one is loaded", async () => {
    browser.site.routes["/never"] = () => {};
    const page = await browser.visit("<h1>Outer</h1><iframe src=/never></iframe>");
    assert.deepEqual(body(page), ["h1 Outer", "iframe (empty or not loaded)", "[still loading /never: wait]"]);
    browser.site.routes["/lazy"] = "late";
    const lazy = await browser.visit('<h1 style="height:20000px">Outer</h1><iframe loading=lazy src=/lazy></iframe>');
    assert.deepEqual(body(lazy), ["h1 Outer", "iframe: late"]);
  });

  test("a ref is stale once its element or its document is gone, and never names another", async () => {
    browser.site.routes["/frame"] = `<button onclick="location.search = 'again'">Next</button>`;
    const html = `<button onclick="this.remove()">Once</button><button onclick="document.title='hit'">Stay</button><iframe src=/frame></iframe>`;
    const page = await browser.visit(html);
    for (const ref of [refOf(page, "Once"), refOf(page, "Next")]) {
      await browser.send(`click ${ref}`);
      assert.equal(browser.status, 0);
      assert.match(await browser.send(`click ${ref}`), new RegExp(`^error: ${ref} is stale.*snapshot`));
      assert.equal(browser.status, 1);
    }
    await browser.visit(html);
    assert.match(await browser.send(`click ${refOf(page, "Stay")}`), /^error: e\d+ is stale/);
    assert.match(await browser.send("click e99999"), /^error: there is no e99999/);
  });

  test("a page's text can't write escapes, prompt marks or the program's own lines", async () => {
    const evil = String.raw`"a\x1b]133;D;9\x07\x1b]133;A\x07\x1b[2J\x9b31m\rz"`;
    await browser.visit(`<p>[downloaded x]</p><p id=p></p><input id=i><button onclick='const evil = ${evil};
      document.title = p.textContent = i.value = evil; console.error(evil); alert(evil); throw new Error(evil)'>Go</button>`);
    const reply = await browser.send("click button");
    assert.equal(browser.status, 0);
    for (const start of ["+ ", "~ ", "[console error", "[uncaught", "[alert"]) {
      const line = reply.split("\n").find((candidate) => candidate.startsWith(start));
      assert.match(line ?? reply, /^.*a\\(x1b|u001b)\]133;D;9.*\\x9b31m/, start);
    }
    assert.match(await browser.send("console"), /a\\x1b\]133;D;9\\x07/);
    assert.match(await browser.send("eval p.textContent"), /^a\\x1b\]133.*\\x0dz$/);
    assert.match(await browser.send("snapshot"), /^"\[downloaded x\]"$/m);
  });
});
