// How the web view copes with a long log: `node bench/web/run.js`. Needs `chromium` on PATH.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { printTable, timed } from "../support/figures.js";
import { BUNDLE, machine, startTerseterm } from "../support/terseterm.js";

const FRAMES = 200;

const terseterm = await startTerseterm();
const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
try {
  const url = execFileSync(process.execPath, [BUNDLE, "web", "--port", "0"], { env: terseterm.env, encoding: "utf8" });
  const page = await browser.newPage({ viewport: { width: 1400, height: 800 } });
  const cdp = await page.context().newCDPSession(page);
  await cdp.send("Performance.enable", { timeDomain: "threadTicks" });
  /** The CPU time that the page's own thread spends on `work`, in milliseconds. */
  const cpu = async (work) => {
    const spent = async () =>
      (await cdp.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
    const before = await spent();
    await work();
    return 1000 * ((await spent()) - before);
  };
  const scroll = async (frames) => {
    const stage = document.getElementById("log-stage");
    for (let n = 0; n < frames; n++) {
      stage.scrollTop = (stage.scrollHeight * n) / frames;
      await new Promise(requestAnimationFrame);
    }
  };

  const rows = [];
  for (const [lines, format] of [
    [100_000, "step %.0f of the build: compiling a module, with no warnings"],
    [1_000_000, "%.0f"],
  ]) {
    const name = `log${lines}`;
    await terseterm.call({ action: "start", name, command: `seq -f '${format}' ${lines}`, timeout: 50 });
    await page.goto(`${url.trim()}#${name}`);
    await page.locator("#name", { hasText: name }).waitFor();
    const loading = await timed(async () => {
      await page.click("#view-log");
      await page.locator(`#log-rows [data-line="${lines}"]`).waitFor({ timeout: 120_000 });
    });
    const frame = (await cpu(() => page.evaluate(scroll, FRAMES))) / FRAMES;
    const search = await cpu(() => page.fill("#search", "99999"));
    await page.locator("#log-rows .current", { hasText: "99999" }).waitFor();
    rows.push([lines.toLocaleString("en"), loading.ms.toFixed(0), frame.toFixed(1), search.toFixed(0)]);
  }
  console.log(`${machine()}\n`);
  printTable(["lines", "to load, ms", "CPU a frame that jumps, ms", "CPU a search, ms"], rows);
} finally {
  await browser.close();
  await terseterm.close();
}
