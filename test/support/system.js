// What tests need to know of the machine: which programs it has, and which processes are alive.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { which } from "../../src/os/shell/which.ts";

/** Test options that skip, with the reason, unless all these programs are installed. */
export function needs(...programs) {
  const missing = programs.filter((name) => !isInstalled(name));
  return missing.length > 0 ? { skip: `needs ${missing.join(", ")}` } : {};
}

const installed = new Map();

function isInstalled(name) {
  // pyenv has a shim for each Python that it knows of, which fails unless that one is selected.
  const runs = () => !name.startsWith("python") || spawnSync(name, ["--version"]).status === 0;
  if (!installed.has(name)) installed.set(name, which(name, process.env) && runs());
  return installed.get(name);
}

/**
 * For tests of what a page does, not of the browser's life. Chromium's headless shell is the same engine without the
 * windows, for half the CPU time. TEST_BROWSER names another.
 */
export const lightBrowser = () =>
  which(process.env.TEST_BROWSER ?? "chromium-headless-shell", process.env) ?? which("chromium", process.env);

/** The setting that has `terseterm browse` run it. */
export const LIGHT_BROWSER = { TERSETERM_BROWSER: lightBrowser() };

/** A zombie is not alive: where nothing reaps orphans, the dead stay listed. */
export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** Resolves with `check`'s first truthy value. For conditions that give no event, such as another process's death. */
export async function eventually(what, check, giveUpMs = 30_000) {
  // Some checks start a process or ask a browser, so a long wait looks less often.
  for (const start = Date.now(); Date.now() - start < giveUpMs; await sleep(pauseAfter(Date.now() - start))) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`never happened: ${what}`);
}

const pauseAfter = (waitedMs) => Math.min(10 + waitedMs / 5, 200);

/** A shell command that waits until the test has made a file. */
export const gate = (name) => `until [ -e ${name} ]; do sleep 0.04; done`;
