import assert from "node:assert/strict";
import { test } from "node:test";
import { serveSite } from "../browser/support/site.js";
import { eventually, LIGHT_BROWSER, needs } from "../support/system.js";
import { open, says, served, shows } from "./support.js";

const TITLE = "<img src=x> Shop";
const SITE = `<title>${TITLE}</title><body style="margin:0;height:3000px;background:#00f">
  <input aria-label="Note" style="position:absolute;left:900px;top:500px;width:60px;height:30px">
  <button style="position:absolute;left:100px;top:600px;width:60px;height:30px"
    onclick="document.body.style.background = '#f00'; out.textContent = 'Clicks ' + ++window.n">Add</button>
  <select aria-label="Size" style="position:absolute;left:300px;top:100px;width:80px;height:30px"
    onchange="out.textContent = confirm('<b>Take ' + value) ? 'took ' + value : 'left'"><option>S<option disabled>M<option>L</select>
  <p id="out"></p><script>n = 0</script>`;

/** The strongest colour at the middle of the picture. */
const colourOf = (page) =>
  page.locator("#frame").evaluate((image) => {
    const context = new OffscreenCanvas(3, 3).getContext("2d");
    context.drawImage(image, 0, 0, 3, 3);
    const [red, green, blue] = context.getImageData(1, 1, 1, 1).data;
    return green > 99 ? "other" : red > 200 ? "red" : blue > 200 ? "blue" : "none";
  });

test("a browser's page is shown live, and a person can use it", needs("chromium"), async (t) => {
  const box = await served(t, LIGHT_BROWSER);
  const site = await serveSite({ "/": SITE });
  box.onEnd(() => site.close());
  const send = (line) => box.type("shell", `${line}\r`, { timeout: 50 });
  await box.start(undefined, { name: "shell" });
  const page = await open(box, box.url);
  await shows(page, /[$#]/);
  assert.ok(await page.locator("#picture").isHidden());

  await box.type("shell", `terseterm browse ${site.url}\r`, { until: "click REF", timeout: 50 });
  await says(page, "#page-url", site.url);
  await says(page, "#page-title", TITLE);
  await eventually("a blue page", async () => (await colourOf(page)) === "blue");
  const picture = await page.locator("#frame").boundingBox();
  assert.ok(picture.width < 1000, "the picture is scaled, so positions have to be converted");
  const click = (x, y) =>
    page.mouse.click(picture.x + (x * picture.width) / 1280, picture.y + (y * picture.height) / 720);

  await page.locator("#surface").evaluate((surface) => {
    window.rings = [];
    const see = (ring) => window.rings.push(`${ring.dataset.by} ${Number.parseInt(ring.style.left, 10)}%`);
    const observer = new MutationObserver((records) =>
      records.flatMap((record) => [...record.addedNodes]).forEach(see),
    );
    observer.observe(surface, { childList: true });
  });
  await page.getByRole("switch").check();
  await click(130, 615);
  await says(page, "#notice", "Read-only");
  await page.getByRole("switch").uncheck();
  assert.match(await send("click button"), /^(?!.*person).*Clicks 1/s);
  await eventually("a red page", async () => (await colourOf(page)) === "red");

  await click(130, 615);
  await click(930, 515);
  await page.keyboard.type("Hi tyop");
  for (let n = 0; n < 4; n++) await page.keyboard.press("Backspace");
  await page.keyboard.insertText("世界");
  await page.mouse.wheel(0, 200);
  await shows(page, /a person used the page/);
  let replies = "";
  await eventually("the scroll", async () => {
    replies += `${await send("eval scrollY")}\n`;
    return /^200$/m.test(replies);
  });
  for (const news of [/a person used the page/, /Clicks 2/, /"Note": Hi 世界/, /a person typed\]/])
    assert.match(replies, news);
  assert.deepEqual(await page.evaluate("rings"), ["model 10%", "person 10%", "person 72%"]);

  await send(`eval scrollTo(0, 0)`);
  await click(340, 115);
  assert.ok(await page.getByRole("option", { name: "M" }).isDisabled());
  await page.getByRole("option", { name: "L" }).click();
  await says(page, "#question", "<b>Take L");
  await page.keyboard.press("Enter");
  await page.locator("#question").waitFor({ state: "hidden" });
  assert.match(await send("wait"), /took L.*accepted by a person/s);

  // A page that is opened now gives its keys to the field that shows the focus.
  await send("type input x");
  await page.reload();
  await says(page, "#picture .keys:visible", "Keys go here");
  await page.keyboard.type("yz");
  await shows(page, /a person used the page.*\n>\n*$/);
  assert.match(await send("wait"), /"Note": xyz$/m);

  await send("exit");
  await page.locator("#picture").waitFor({ state: "hidden" });
});
