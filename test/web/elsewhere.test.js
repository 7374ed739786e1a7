// The page's main path in another browser, and over ssh.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import { SSHD, startSshd } from "../../bench/support/sshd.js";
import { eventually, needs } from "../support/system.js";
import { openInFirefox } from "./firefox.js";
import { launch, says, servedOnce, shows } from "./support.js";

const shared = servedOnce();

async function supervise(box, page) {
  await shows(page, /[$#]/);
  await page.keyboard.type("seq 5000; ls /nowhere\n");
  await says(page, "nav a[data-tone=failed]", "ls /nowhere");
  await page.locator("#hold").click();
  await says(page, "#held", "On hold");
  assert.match(await box.type("shell", "echo no\r", { timeout: 0 }), /held by a person\]$/);
  await page.locator("#release").click();
  await says(page, "#hold:enabled", "Hold");
  const reply = await box.type("shell", "echo yes\r");
  assert.match(reply, /^yes$/m);
  await page.locator("#view-log").click();
  await says(page, "#entries li:last-child .reply", reply);
  await page.locator("#search").click();
  await page.keyboard.type("1234");
  await says(page, "#log-rows .current.unseen", "1234");
}

test("in Firefox", needs("firefox-esr"), async (t) => {
  const box = await shared(t);
  await box.start(undefined, { name: "shell" });
  await supervise(box, await openInFirefox(box, box.url));
});

test("through ssh -L", SSHD ? needs("chromium", "ssh") : needs("sshd"), async (t) => {
  const box = await shared(t);
  await box.start(undefined, { name: "shell" });
  const sshd = await startSshd(box.dir, { forwarding: true });
  t.after(() => sshd.stop());
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const near = probe.address().port;
  await once(probe.close(), "close");
  const far = new URL(box.url).port;
  const ssh = spawn("ssh", ["-N", "-L", `127.0.0.1:${near}:127.0.0.1:${far}`, ...sshd.args], { stdio: "ignore" });
  t.after(() => ssh.kill());
  await eventually("the tunnel", () => fetch(`http://127.0.0.1:${near}`, { method: "HEAD" }).catch(() => false));
  // Both ends are on one machine, so the browser is told that the tunnel has the server's port number.
  const args = [`--host-resolver-rules=MAP localhost:${far} 127.0.0.1:${near}`];
  const browser = await launch(...args);
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(box.url.replace("127.0.0.1", "localhost"));
  await supervise(box, page);
  ssh.kill();
  await says(page, "#connection", "Connection lost");
});
