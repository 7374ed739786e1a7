import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { MINORS } from "../../src/browser/launch/playwright.ts";
import { BUNDLE, ROOT, run, sandbox, statusOf } from "../support/sandbox.js";
import { eventually, isAlive, LIGHT_BROWSER, needs } from "../support/system.js";
import { browsing, PATIENT, sharedBrowser, skip } from "./support/browser.js";
import { heldRoute } from "./support/site.js";

/** The processes that name the sandbox on their command line, as each of the browser's does. */
function browserProcesses(home) {
  const commandOf = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8");
    } catch {
      return "";
    }
  };
  const all = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  const processes = all.map((pid) => ({ pid: Number(pid), command: commandOf(pid) }));
  return processes.filter(({ pid, command }) => command.includes(join(home, "browser")) && isAlive(pid));
}

const linuxOnly = { skip: skip ?? (process.platform !== "linux" && "reads /proc") };

describe("the prompt", { skip }, () => {
  test("start shows the page and ends at the prompt; lines sent together come back in one reply", async (t) => {
    const box = await browsing(t, { "/": `<button onclick="setTimeout(() => this.after('!'), 300)">Go</button>` });
    const browser = await box.open(box.site.url);
    assert.match(browser.first, /^http:.*\ne1 button "Go"\n.*help/);
    const reply = await box.type(browser.id, "click e1\rclick e9\rclick e1\reval 6*7\r", PATIENT);
    assert.match(reply, /"Go" !\n.*there is no e9.*"Go" !!\n.*42\n\[ready, status 1 from an earlier command\]$/s);
    assert.match(statusOf(await box.type(browser.id, "exit\r", PATIENT)), /exit 0/);
  });

  test("lines can be piped in, with no prompt or marks; with no display it is headless", async (t) => {
    const box = await browsing(t, { "/": "here" });
    const input = "eval 6*7\neval navigator.userAgent\nclick #none\n";
    const { stdout, code } = await box.cli(["browse", box.site.url], { input });
    assert.match(stdout, /^http:.*\nhere\n.*\n42\n.*HeadlessChrome.*\nerror: nothing matches.*\n$/);
    assert.equal(code, 1);
  });
});

describe("a command that does not end", { skip }, () => {
  const browser = sharedBrowser(LIGHT_BROWSER);

  test("C-c ends it and the lines behind it, and the browser goes on", async () => {
    const held = heldRoute("late");
    browser.site.routes["/held"] = held;
    await browser.visit("here");
    await browser.type(browser.id, "goto /held\reval document.title = 'ran'\r", { timeout: 0 });
    await held.requested;
    assert.match(await browser.press(browser.id, "C-c", PATIENT), /interrupted\n\[ready, status 130\]$/);
    assert.match(await browser.send("snapshot"), /^http:[^ ]*\/\nhere$/);
  });

  test("a page that hangs is reported, and its tab can be closed", async () => {
    await browser.visit(`<button onclick="setTimeout(() => { for (;;); }, 60)">Go</button>`);
    assert.match(await browser.send("click button"), /error: the page is not responding.*tabs close/);
    assert.match(await browser.send("tabs close"), /^about:blank/);
    assert.match(await browser.visit("alive"), /alive$/);
  });
});

describe("the browser's life", linuxOnly, () => {
  test("stop leaves no process and no temporary folder, even with a page that hangs", async (t) => {
    const box = await browsing(t);
    const temporary = join(box.dir, "tmp");
    mkdirSync(temporary);
    const browser = await box.open("", { env: { TMPDIR: temporary } });
    await box.type(browser.id, "eval for (;;);\r", { timeout: 0.5 });
    assert.ok(browserProcesses(box.home).length > 2);
    assert.match(await browser.stop(), /\[stopped\]$/);
    assert.deepEqual(browserProcesses(box.home), []);
    assert.deepEqual([...readdirSync(join(box.home, "browser", "runs")), ...readdirSync(temporary)], []);
  });

  test("a browser crash ends only its own session, with a line that says so", async (t) => {
    const box = await browsing(t);
    const browser = await box.open();
    const main = browserProcesses(box.home).find(
      ({ command }) => /--remote-debugging-pipe/.test(command) && !/--type=/.test(command),
    );
    const other = await box.open();
    process.kill(main.pid, "SIGKILL");
    const reply = await box.call({ action: "stream", id: browser.id, until: "never", ...PATIENT });
    assert.match(reply, /error: the browser closed or crashed\n\[exit 1/);
    assert.match(await other.visit("alive"), /alive$/);
  });

  test("a profile keeps a login and a logout across stop, and is refused while in use", async (t) => {
    const box = await browsing(
      t,
      {
        "/": (request, response) =>
          response.end(
            `<p>cookie ${request.headers.cookie}<p><script>document.write("token " + localStorage.token)</script>`,
          ),
        "/login": (_, response) =>
          response.setHeader("set-cookie", "id=7; HttpOnly").end("<script>localStorage.token = 'abc'</script>"),
        "/logout": (_, response) =>
          response.setHeader("set-cookie", "id=; Max-Age=0").end("<script>localStorage.clear()</script>"),
      },
      LIGHT_BROWSER,
    );
    const { url } = box.site;
    const first = await box.open(`--profile work ${url}/login`);
    assert.match(
      await box.start("terseterm browse --profile work", PATIENT),
      /^profile "work" is in use by process \d+;.*\n\[\w+ exit 1\]$/,
    );
    await first.stop();

    const stranger = await box.open(url);
    assert.match(stranger.first, /cookie undefined\ntoken undefined/);
    await stranger.stop();
    const second = await box.open(`--profile work ${url}`);
    assert.match(second.first, /cookie id=7\ntoken abc/);
    await second.send("goto /logout");
    await box.call({ action: "stop", id: second.id, signal: "KILL" });
    await eventually("the browser ended", () => browserProcesses(box.home).length === 0);

    assert.match((await box.open(`--profile work ${url}`)).first, /cookie undefined\ntoken undefined/);
    assert.equal(readdirSync(join(box.home, "browser", "runs")).length, 1);
  });

  test("it has a window where there is a display, unless --headless", needs("Xvfb"), async (t) => {
    const box = await browsing(t);
    const server = spawn("Xvfb", ["-displayfd", "1"], { stdio: ["ignore", "pipe", "ignore"] });
    t.after(() => server.kill());
    const DISPLAY = `:${String(await once(server.stdout, "data")).trim()}`;
    const agent = async (args, env) => {
      const browser = await box.open(args, { env });
      const text = await browser.send("eval navigator.userAgent");
      await browser.stop();
      return text;
    };
    assert.match(await agent("", { DISPLAY }), / Chrome\//);
    assert.match(await agent("--headless", { DISPLAY }), /HeadlessChrome/);
  });
});

describe("what it needs", { skip }, () => {
  test("without playwright-core, one line gives a command that puts it where it is found", async (t) => {
    const box = sandbox(t);
    const alone = box.write("npx/terseterm.mjs", "");
    copyFileSync(BUNDLE, alone);
    // Global packages are looked for beside node, and this machine may have some.
    const elsewhere = box.write("elsewhere.cjs", `process.execPath = ${JSON.stringify(join(box.dir, "bin/node"))};`);
    const browse = () =>
      run(process.execPath, ["-r", elsewhere, alone, "browse"], {
        cwd: dirname(alone),
        env: box.env,
        input: "eval 6*7\n",
      });
    const advice = `run: npm i --prefix ${box.home} playwright-core@1.${MINORS.newest}\n`;
    assert.deepEqual(await browse(), { stdout: "", stderr: `browse needs playwright-core; ${advice}`, code: 1 });

    box.write("npx/node_modules/playwright-core/package.json", '{ "version": "1.40.0" }');
    assert.match((await browse()).stderr, /^browse needs playwright-core 1\.59 to 1\.\d+, not 1\.40\.0; run: .*\n$/);

    symlinkSync(join(ROOT, "node_modules"), join(box.home, "node_modules"));
    assert.match((await browse()).stdout, /^42$/m);
  });

  test("the versions accepted are those that package.json declares, as an optional peer", () => {
    const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
    assert.equal(manifest.peerDependencies["playwright-core"], `>=1.${MINORS.oldest}.0 <1.${MINORS.newest + 1}.0`);
    assert.equal(manifest.peerDependenciesMeta["playwright-core"].optional, true);
  });

  test("without a browser, or with a wrong setting or name, one line says what to do", linuxOnly, async (t) => {
    const box = sandbox(t);
    const refusal = async (args, env) => {
      const { stderr, code } = await box.cli(["browse", ...args], { env });
      assert.equal(code, 1);
      return stderr;
    };
    assert.match(await refusal([], { PATH: box.dir }), /^browse needs Chrome, Chromium or Edge.*; run: .*chromium\n$/);
    assert.match(
      await refusal([], { TERSETERM_BROWSER: "/none" }),
      /^TERSETERM_BROWSER is \/none, which is not a program.*\n$/,
    );
    const broken = box.write("broken", "#!/bin/sh\necho missing library >&2\nexit 1\n", 0o755);
    assert.match(await refusal([], { TERSETERM_BROWSER: broken }), /^\S+broken did not start: .*\n$/);
    assert.match(await refusal(["--profile", "../x"]), /^a profile name is.*\n$/);
    assert.ok(!existsSync(join(box.home, "browser", "x")));
  });
});
